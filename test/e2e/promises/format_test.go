package promises_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// The file is what the first release wrote. If this fails, migrate in the code: never change the file.
func TestAConversationStoredInFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	stored, err := os.ReadFile("testdata/format-1.jsonl")
	require.NoError(t, err)
	home, server := setup{
		provider: provider.Config{Summarizer: provider.Never},
		pi:       pi.Options{ProjectFiles: map[string]string{"stored.jsonl": string(stored)}},
	}.home(t)
	w := &world{Conversation: e2e.Open(t, home, "--session", "stored.jsonl")}

	status := w.status()
	assert.Contains(t, status, "off for this conversation")
	assert.Contains(t, status, "Summary   ready")
	assert.Contains(t, status, "Carried   2 of 2 messages, 1 pin")
	assert.Equal(t, "1. Answer in French. 日本語も\n2. Keep the API.", w.Slash("/auto-compact pins").Text)
	history := w.Slash("/auto-compact history").Text
	assert.Regexp(t, `discarded \(failed\) +<\$0\.01`, history)
	assert.Regexp(t, `now +2\.8K +1\.2K +- +<\$0\.01`, history)

	w.say("First.")
	first := server.Log().Last()
	for _, carried := range []string{"Answer in French. 日本語も", "Never use tabs.", "src/a-1.txt", "plans/release.md", "Task 7 is in progress", "no roster"} {
		assert.Contains(t, first.Compaction(), carried)
	}
	assert.NotContains(t, first.Compaction(), "Keep the API.", "pinned after that compaction")
	_, offered := first.Tool("recall_history")
	assert.True(t, offered, "it was withdrawn by a setting that is now gone")

	w.say("Second.")
	assert.Equal(t, []string{"now", "now"}, w.Origins(), "the stored checkpoint is committed")
	assert.Contains(t, server.Log().Last().Compaction(), "Keep the API.")
	assert.Empty(t, server.Log().Last().Missing("MARK-rule", "MARK-a-1", "MARK-b-3"))
	assert.Empty(t, server.Log().Summaries())
	assert.Empty(t, w.Warnings())
}
