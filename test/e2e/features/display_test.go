package features_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func (w *world) footer() string {
	w.T.Helper()
	footers := w.Footers()
	require.NotEmpty(w.T, footers)
	return footers[len(footers)-1]
}

// show runs a command that must answer with one notice of plain text, and change nothing.
func (w *world) show(line string) string {
	w.T.Helper()
	entries, requests, position := w.Entries(), len(w.Server.Log()), w.Position()
	notice := w.Slash(line)
	assert.Len(w.T, w.EventsSince(position).Notices(), 1, line)
	assert.Equal(w.T, "info", notice.Level, line)
	assert.False(w.T, strings.ContainsFunc(notice.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }), "%q", notice.Text)
	assert.Len(w.T, w.Entries(), len(entries), line)
	assert.Len(w.T, w.Server.Log(), requests, line)
	return notice.Text
}

func assertFits(t *testing.T, columns int, lines ...string) {
	t.Helper()
	for _, line := range lines {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), columns, line)
	}
}

func TestWhatTheUserSeesThroughACycle(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.AwaitFooter(0, "compact from 32K")
	w.say(rule)
	w.command("pin Answer in French.")
	assert.Regexp(t, `^Auto-compact: \d\.\dK of 64\.0K \(\d\.\d%\) \| threshold 32\.0K \(50\.0%, standard tier\) \| below threshold, armed
Strategy  auto: summarizes at 28\.0K, compacts above 32\.0K
Summary   none yet \(scripted/model\)
Verbatim  1 pin$`, w.show("/auto-compact-status"))

	w.growTo(pastStart)
	assert.Regexp(t, `^ready, 2\d\.\dK → \d+ tokens \(scripted/model\)$`, w.status("Summary"))
	w.work(5 * readTokens)
	status := w.show("/auto-compact")
	assert.Equal(t, status, w.show("/auto-compact-status"))
	assert.Equal(t, status, w.show("/auto-compact status"))
	assert.Regexp(t, `
Verbatim  2 of 2 messages, 1 pin \(\d+ of 2\.6K tokens\)
Last      \d turns ago, 3\d\.\dK → \d\.\dK, no wait$`, status)
	assertFits(t, 80, strings.Split(status, "\n")[1:]...)

	assert.Equal(t, []string{
		"compact from 32K",
		"compact from 32K · summarizing",
		"compact from 32K",
		"Kept verbatim: 2 of 2 of your messages, 1 pin. No wait. · compact from 32K",
		"compact from 32K",
	}, w.Footers())
	for _, notice := range w.Notices() {
		assert.NotContains(t, notice.Text, "Kept verbatim", "an editor would paste it into the reply")
	}

	w.configure(`{"footer": false}`)
	w.say("Go on.")
	assert.Empty(t, w.footer())
	w.assertUneventful()
}

func (w *world) receipts() (texts []string) {
	for _, footer := range w.Footers() {
		if receipt, _, _ := strings.Cut(footer, " · "); strings.HasPrefix(receipt, "Kept verbatim:") {
			texts = append(texts, receipt)
		}
	}
	return slices.Compact(texts)
}

func TestPreviewShowsWhatWillBeSent(t *testing.T) {
	t.Parallel()
	const red = "\x1b[31m"
	w := setup{summarizer: provider.Amend(provider.KeepNothing, func(reply *provider.Reply) { reply.Text += red + "The end." })}.start(t)
	assert.Contains(t, w.show("/auto-compact preview"), "Nothing to preview yet")
	w.say("The log says " + red + "FAILED.")
	w.work(3 * keep)
	assertHolds(t, w.show("/auto-compact preview"), "No summary is prepared.", "The log says FAILED.")

	w.growTo(pastStart)
	assertLacks(t, w.show("/auto-compact preview"), "carried-record", "Unmarked")
	preview := w.show("/auto-compact preview raw")
	assertHolds(t, preview, "## Goal", "The end.")
	w.work(keep)
	sent := strings.ReplaceAll(w.nextRecord(), red, "")
	require.NotEmpty(t, sent)
	assert.Equal(t, sent, recordPattern.FindString(preview))
}

func TestHistoryListsEachCompactionAndDiscardedSummary(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	assert.Contains(t, w.show("/auto-compact history"), "No history yet")
	w.growTo(pastStart)
	w.work(keep)
	w.say("Go on.")
	w.growTo(pastStart)
	require.True(t, w.Compact("").Success)
	w.say("Go on.")
	w.work(2 * keep)
	w.overflow()

	history := w.show("/auto-compact history")
	assert.Regexp(t, `^3\dK ┤[ ▁-█]+
    │[ ▁-█]+
    │[ ▁-█]+
  0 └─+1─+2─+3─*
#  when   by        before   after  waited   cost
1  \d\d:\d\d  ahead      3\d\.\dK +\d+\.\dK       - +<?\$0\.\d+
-  \d\d:\d\d  discarded \(compacted without it\) +<?\$0\.\d+
2  \d\d:\d\d  /compact   3\d\.\dK +\d+\.\dK +\S+s +<?\$0\.\d+
3  \d\d:\d\d  overflow   1\d\.\dK +\d+\.\dK +\S+s +<?\$0\.\d+$`, history)
	assertFits(t, 80, strings.Split(history, "\n")...)
	if receipts := w.receipts(); assert.Len(t, receipts, 3, "one for each compaction") {
		assert.Contains(t, receipts[1], "Waited ")
	}

	w.restart()
	assert.Equal(t, history, w.show("/auto-compact history"))
	w.say("Go on.")
	assert.Empty(t, w.receipts())
}

func TestEachCommandInTheHelpAnswersWithOneNotice(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		assert.LessOrEqual(t, strings.Count(w.show("/auto-compact help"), "\n"), 15)
		help := w.show("/auto-compact help all")
		assertFits(t, 80, strings.Split(help, "\n")...)
		var names []string
		for line := range strings.Lines(help) {
			name := find(t, `^/auto-compact (\w+)`, line)
			names = append(names, name)
			position := w.Position()
			assert.NotContains(t, w.command(name), "There is no /auto-compact")
			assert.Len(t, w.EventsSince(position).Notices(), 1, name)
		}
		assert.ElementsMatch(t, strings.Fields("status now show undo redo edit pin unpin pins forget preview history set settings unset savings on off help"), names)
		assert.Equal(t, pi.Notice{Level: "warning", Text: "There is no /auto-compact udno. Did you mean /auto-compact undo?"}, w.Slash("/auto-compact udno"))
		assert.Empty(t, w.Server.Log())
	})
}
