package replay

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/recording"
)

var setup = Setup{Window: 128_000, CharsPerToken: 3, SummaryTurns: 2, SummaryTokens: 500}

func quiet(int, int) {}

func TestAheadBesidePlainPi(t *testing.T) {
	t.Parallel()
	conversation := recording.Synthetic(20)
	plain := Play(t, conversation, Plain, setup, quiet)
	ahead := Play(t, conversation, "ahead", setup, quiet)

	for _, result := range []Result{plain, ahead} {
		assert.Len(t, result.Sizes, conversation.Requests())
		assert.Positive(t, result.Compactions)
		assert.Empty(t, result.Warnings)
	}
	assert.Len(t, plain.Waits, plain.Compactions)
	assert.Less(t, plain.Messages.Kept, 20)

	assert.Empty(t, ahead.Waits)
	assert.Less(t, ahead.Peak(), plain.Peak())
	assert.Equal(t, Share{Kept: 20, Of: 20}, ahead.Messages)
	assert.Equal(t, Share{Kept: plain.Files.Of, Of: plain.Files.Of}, ahead.Files)
}

func TestAnUntidyConversationPlaysAsRecordedAndRunsNothing(t *testing.T) {
	t.Parallel()
	witness := filepath.Join(t.TempDir(), "witness")
	calls := []recording.Call{
		{Name: "bash", Arguments: fmt.Sprintf(`{"command":"touch %s"}`, witness), Failed: true},
		{Name: "write", Arguments: fmt.Sprintf(`{"path":%q,"content":""}`, witness)},
		{Name: "recall_history", Arguments: `{}`, Result: recording.Content{Images: 2}},
	}
	conversation := recording.Conversation{Runs: []recording.Run{
		{Prompt: recording.Content{Text: "/auto-compact off"}, Interrupted: true},
		{Prompt: recording.Content{Images: 1}, Replies: []recording.Reply{{Calls: calls}}},
		{Notes: []string{fmt.Sprintf("%9000s", "output")}, Replies: []recording.Reply{{Text: "done"}}},
	}}

	result := Play(t, conversation, "ahead", setup, quiet)

	require.Len(t, result.Sizes, 3)
	assert.InDelta(t, 1200, result.Sizes[1]-result.Sizes[0], 50, "an image")
	assert.InDelta(t, 2400+3000, result.Sizes[2]-result.Sizes[1], 250, "two images and a note")
	assert.Equal(t, Share{Kept: 3, Of: 3}, result.Messages)
	assert.Equal(t, Share{Kept: 1, Of: 1}, result.Files)
	assert.Empty(t, result.Warnings)
	assert.NoFileExists(t, witness)
}
