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

// openStored opens what a release wrote. If a test of it fails, migrate in the code: never change the file.
func openStored(t *testing.T, file string) (*world, *provider.Server) {
	stored, err := os.ReadFile(file)
	require.NoError(t, err)
	home, server := setup{
		provider: provider.Config{Summarizer: provider.Never},
		pi:       pi.Options{ProjectFiles: map[string]string{"stored.jsonl": string(stored)}},
	}.home(t)
	return &world{Conversation: e2e.Open(t, home, "--session", "stored.jsonl")}, server
}

// Checks promise "Across releases" in docs/promises.md.
func TestAConversationStoredInFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-1.jsonl")

	status := w.status()
	assert.Contains(t, status, "off for this conversation")
	assert.Contains(t, status, "Summary   ready")
	assert.Contains(t, status, "Verbatim  2 of 2 messages, 1 pin")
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

// The file has a redo, another extension's summary, the undo of that, and an edit that Pi has not stored yet.
func TestAConversationStoredInFormat2OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-2.jsonl")

	assert.Regexp(t, `(?s)failed.*Bad Request.* now .* redo .* undo .* edit `, w.Slash("/auto-compact history").Text)
	assert.Contains(t, w.status(), "after your undo")

	w.say("First.")
	first := server.Log().Last()
	for _, carried := range []string{
		"The port is 8443.", "Answer in French. 日本語も", "Bill ACCT-[hidden].", "no, keep it until March", "[ ] Migrate the users",
	} {
		assert.Contains(t, first.Compaction(), carried)
	}
	for _, hidden := range []string{"ACCT-9921", "off the record", "The neighbour's summary."} {
		assert.NotContains(t, first.Text(), hidden)
	}
	assert.Empty(t, first.Missing("MARK-rule", "MARK-a-1", "MARK-b-5"))

	w.say("Second.")
	assert.True(t, server.Log().Last().Extends(first))
	assert.Equal(t, []string{"now", "redo", "pi", "undo", "edit"}, w.Origins())
	w.work("c", 5)
	assert.Contains(t, w.status(), "another extension")
	assert.Empty(t, server.Log().Summaries())
	assert.Empty(t, w.Warnings())
}

// The file has a summary with all modified files, one with only the newest, and a pin that came along to a fork.
func TestAConversationWithTheFileListsOfFormat4OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-4-files.jsonl")

	assert.Equal(t, "1. Answer in French.", w.Slash("/auto-compact pins").Text)
	w.say("First.")
	assert.Regexp(t, `(?s)/f11.go\n.*Files modified earlier are not listed.*Never use tabs.*summary 1, user 1 to user 2`, server.Log().Last().Compaction())
	assert.NotContains(t, server.Log().Last().Compaction(), "does not list", "the record adds nothing to a list that was cut")

	w.Slash("/auto-compact undo")
	w.say("Second.")
	assert.Contains(t, server.Log().Last().Compaction(), "<modified-files>\noldest.go\n日本語/b.go\n</modified-files>")
	assert.NotContains(t, server.Log().Last().Compaction(), "does not list")
	assert.Empty(t, w.Warnings())
}

// The file has masks in a prompt, a pin, a call and two summaries, a prompt that was left out, and two forgotten texts.
func TestAConversationStoredInFormat3OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-3.jsonl")

	w.Slash("/auto-compact undo")
	w.say("First.")
	first := server.Log().Last()
	for _, kept := range []string{
		"Bill [hidden] with [hidden].", "Close [hidden] in March.", "😀 Never use tabs. Bill [hidden] monthly.",
		"Push with [hidden] today.", "user 3\n[hidden]\n", "[hidden].txt",
	} {
		assert.Contains(t, first.Compaction(), kept)
	}
	for _, hidden := range []string{"9921", "Zebedee", "off the record", "ghp_", "Elm Road"} {
		assert.NotContains(t, first.Text(), hidden)
	}
	assert.Empty(t, w.Warnings())
}

func TestAConversationWithTheLimitsOfFormat4OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-4-limits.jsonl")

	assert.Contains(t, w.Slash("/auto-compact status").Text, "100K tokens, 2 images")
	server.SetAgent(provider.Sequence(provider.Always(provider.CallTool("recall_history", map[string]string{"id": "ea38f101"})), provider.Worker()))
	w.Prompt("Look at the first again.")
	assert.Equal(t, 1, server.Log()[0].Images())
	assert.Equal(t, 2, server.Log().Last().Images())
	assert.Empty(t, w.Warnings())
}

// The file has a summary that was cut off, a compaction, its undo, and a redo that Pi has not stored yet.
func TestAConversationWithTheRedoOfFormat4OpensWhole(t *testing.T) {
	t.Parallel()
	w, server := openStored(t, "testdata/format-4-redo.jsonl")

	assert.Regexp(t, `(?s)discarded \(turned off\) +~\$0\.15.* now .* undo .* redo `, w.Slash("/auto-compact history").Text)
	w.say("First.")
	assert.Contains(t, server.Log().Last().Compaction(), "MARK-a-1", "the summary is back")
	assert.Contains(t, server.Log().Last().Text(), "Three.")
	assert.Empty(t, server.Log().Summaries())
	assert.Empty(t, w.Warnings())
}
