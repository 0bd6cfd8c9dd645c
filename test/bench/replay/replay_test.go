package replay

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/recording"
)

var model = price.Model{
	Window: 128_000, CacheLifetime: 5 * time.Minute, StatesLifetime: true,
	Prices: price.List{Rates: price.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
}

var setup = Setup{Model: model, CharsPerToken: 3, SummaryTurns: 2, SummaryTokens: 500}

func quiet(int, int) {}

func TestAheadBesidePlainPi(t *testing.T) {
	t.Parallel()
	conversation := recording.Synthetic(20)
	plain := Play(t, conversation, Plain, setup, quiet)
	ahead := Play(t, conversation, "ahead", setup, quiet)
	best := Hindsight(plain, setup)

	for _, result := range []Result{plain, ahead} {
		assert.Len(t, result.Sizes, conversation.Requests())
		assert.Positive(t, result.Compactions)
		assert.Empty(t, result.Warnings)
		assert.Less(t, best.Dollars, result.Cost.Total())
	}
	assert.Len(t, plain.Waits, plain.Compactions)
	assert.Less(t, plain.Messages.Kept, 20)

	assert.Empty(t, ahead.Waits)
	assert.Less(t, ahead.Peak(), plain.Peak())
	assert.Equal(t, Share{Kept: 20, Of: 20}, ahead.Messages)
	assert.Equal(t, Share{Kept: plain.Files.Of, Of: plain.Files.Of}, ahead.Files)
}

// talk has a first prompt of 100K tokens, then a short one after each pause. Each is answered after one call.
func talk(pauses ...time.Duration) recording.Conversation {
	replies := []recording.Reply{{Calls: []recording.Call{{Name: "read", Arguments: "{}"}}}, {Text: "done"}}
	runs := []recording.Run{{Prompt: recording.Content{Text: strings.Repeat("ab ", 100_000)}, Sent: time.Unix(0, 0), Replies: replies}}
	for i, pause := range pauses {
		runs = append(runs, recording.Run{Sent: runs[i].Sent.Add(pause), Replies: replies})
	}
	return recording.Conversation{Runs: runs}
}

func TestPausesArePaidFor(t *testing.T) {
	t.Parallel()
	const write, read = 0.5, 0.02 // for 100K tokens
	for name, test := range map[string]struct {
		change           func(*Setup)
		written, warming float64
	}{
		"Pi warms for half an hour": {func(*Setup) {}, 2 * write, (2 + 6) * read},
		"warming is off":            {func(s *Setup) { s.NoWarming = true }, 3 * write, 0},
		"a step, and free writes": {func(s *Setup) {
			s.Model.StatesLifetime, s.Model.CacheLifetime, s.Model.Prices.CacheWrite = false, 15*time.Minute, 0
			s.Model.Prices.Tiers = []price.Tier{{Above: 50_000, Rates: price.Rates{Input: 8, CacheRead: 0.4}}}
		}, 2 * 0.8, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			paused := setup
			paused.Pauses = true
			test.change(&paused)

			result := Play(t, talk(4*time.Minute, 10*time.Minute, time.Hour), Plain, paused, quiet)

			assert.InDelta(t, test.written, result.Cost.Written, 0.03)
			assert.InDelta(t, test.warming, result.Cost.Warming, 0.005)
			assert.InDelta(t, result.Shown, result.Cost.Total(), 1e-9, "Pi's own count")
			// Nothing here can be compacted, so hindsight's replay must come to the same.
			assert.InDelta(t, result.Cost.Total(), Hindsight(result, paused).Dollars, 0.01)
		})
	}
}

func TestASummaryEndsInAPauseAndTheModelReadsAgain(t *testing.T) {
	t.Parallel()
	conversation := recording.Synthetic(11)
	for i := range conversation.Runs {
		conversation.Runs[i].Sent = time.Unix(0, 0).AddDate(0, 0, i+1)
	}
	slow := setup
	slow.Pauses, slow.SummaryTurns, slow.Reread = true, 1000, 15_000

	result := Play(t, conversation, "ahead", slow, quiet)

	require.Equal(t, 1, result.Compactions)
	assert.Empty(t, result.Warnings)
	assert.Empty(t, result.Waits)
	compacted := slices.IndexFunc(result.bill, func(r branch.Request) bool { return r.Compacted })
	assert.Greater(t, result.Sizes[compacted+2]-result.Sizes[compacted], 15_000)
	assert.Less(t, result.Sizes[compacted+4]-result.Sizes[compacted], 30_000, "it reads only once")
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
