package features_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// edit opens the editor, and closes it on what change makes of the text. It returns the answer.
func (w *world) edit(change func(string) *string) string {
	w.T.Helper()
	position := w.Position()
	pending := w.Begin("/auto-compact edit")
	editor := w.AwaitMatch(position, "the editor", func(r pi.Record) bool { return r.Get("method").Str == "editor" })
	w.Answer(editor, change(editor.Get("prefill").Str))
	pending.Response()
	notices := w.EventsSince(position).Notices()
	return notices[len(notices)-1].Text
}

// duringARun acts while the first of a run's three requests is in flight, and returns them.
func (w *world) duringARun(act func()) provider.Log {
	w.T.Helper()
	gate := provider.NewGate()
	w.Server.SetAgent(provider.Held(gate, provider.Worker()))
	sent := len(w.Server.Log().Agent())
	run := w.Begin(provider.Task("run", 2, 500))
	w.Server.AwaitAgent(sent + 1)
	act()
	gate.Open()
	assert.Equal(w.T, provider.Answer("run"), run.Settled().Text)
	return w.Server.Log().Agent()[sent:]
}

func TestUndoHoldsFromTheNextRequestAndOutlivesThePackage(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	first := w.work(6000)
	w.compact()
	second := w.work(6000)
	w.compact()
	w.say("Later.")
	assertLacks(t, strings.Join(w.request().Verbatim(), " "), provider.Mark(second+"-1"))

	assert.Contains(t, w.command("undo"), "Undone.")
	w.restart()
	w.say("After one undo.")
	assertHolds(t, w.request().Text(), provider.Mark(second+"-1"), "Later.")
	assertLacks(t, w.request().Text(), provider.Mark(first+"-1"))
	overlaid := w.request()
	w.say("Stored by now.")
	assert.True(t, w.request().Extends(overlaid), "Pi's own context is the same bytes")

	assert.Contains(t, w.command("undo"), "Undone.")
	w.say("After two.")
	assert.Contains(t, w.command("undo"), "There is no compaction to undo.")
	assert.Equal(t, []string{"pi", "pi", "undo", "undo"}, w.Origins())
	assertHolds(t, w.command("history"), "undo")

	w.Fork(w.EntryWith("After two."))
	w.say("In a fork, before Pi has stored the second undo.")
	assertHolds(t, w.request().Text(), provider.Mark(first+"-1"))

	w.Home.Options.Extension = ""
	w.restart()
	w.say("Without the package.")
	assertHolds(t, w.request().Text(), provider.Mark(first+"-1"), provider.Mark(second+"-1"), "Later.")
	assert.Empty(t, w.Warnings())
}

func TestUndoDuringARunHoldsFromItsNextRequest(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	first := w.work(6000)
	w.compact()

	requests := w.duringARun(func() { assert.Contains(t, w.command("undo"), "Undone.") })
	assertLacks(t, requests[0].Text(), provider.Mark(first+"-1"))
	assertHolds(t, requests[1].Text(), provider.Mark(first+"-1"))
	assert.True(t, requests[2].Extends(requests[1]))
}

func TestRedoAndEditReplaceTheSummary(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	first := w.work(6000)
	w.compact()
	w.say("Later.")

	w.Server.SetSummarizer(provider.Faithful)
	assert.Contains(t, w.command("redo the parser"), "Writing the summary again")
	w.AwaitNotice("has been written again")
	assertHolds(t, w.Server.Log().Summaries().Last().Text(), "the parser")
	assertHolds(t, w.command("show raw"), provider.Mark(first+"-1"), "<carried-record")

	entries := len(w.Entries())
	assert.Equal(t, "The summary is unchanged.", w.edit(func(string) *string { return nil }))
	assert.Equal(t, "The summary is unchanged.", w.edit(func(string) *string { return new(" \n") }))
	assert.Len(t, w.Entries(), entries)

	const correction = "The port is 8443, not 80."
	assert.Contains(t, w.edit(func(text string) *string { return new(text + "\n" + correction) }), "Saved.")
	w.say("Go on.")
	assertHolds(t, w.request().Compaction(), provider.Mark(first+"-1"), correction, "<carried-record")
	assert.Equal(t, []string{"pi", "edit"}, w.Origins())

	w.summarizeNow()
	assertHolds(t, w.Server.Log().Summaries().Last().Text(), correction)
	assert.Empty(t, w.Warnings())
}

func TestRedoAndEditHoldDuringARunAndOutliveThePackage(t *testing.T) {
	const correction = "The port is 8443, not 80."
	e2e.In(t, map[string]func(*world){
		"edit": func(w *world) { w.edit(func(string) *string { return new(correction) }) },
		"redo": func(w *world) {
			w.Server.SetSummarizer(provider.Prefixed(correction, provider.KeepNothing))
			w.command("redo")
			w.AwaitNotice("has been written again")
		},
	}, func(t *testing.T, change func(*world)) {
		w := setup{}.start(t)
		w.work(6000)
		w.compact()

		requests := w.duringARun(func() { change(w) })
		assertLacks(t, requests[0].Compaction(), correction)
		assertHolds(t, requests[1].Compaction(), correction)

		for _, next := range []func(){
			func() { w.restart() },
			func() { w.Fork(w.EntryWith("Go on.")) },
			func() { w.Home.Options.Extension = ""; w.restart() },
		} {
			next()
			w.say("Go on.")
			assertHolds(t, w.request().Compaction(), correction)
			assert.Empty(t, w.Warnings())
		}
	})
}

func TestAChangeThatPiCompactsOverIsReported(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.compact()
	w.work(2 * keep)
	w.command("undo")
	position := w.Position()
	require.True(t, w.Compact("").Success)
	w.say("Go on.")
	w.assertOneWarning(position, "your undo no longer holds")
	assert.Equal(t, []string{"pi", "pi"}, w.Origins())
}

func TestRedoTakesBackAnUndoAndBuysNothing(t *testing.T) {
	e2e.In(t, map[string]int{"at once": 0, "once Pi has stored the undo": 2}, func(t *testing.T, prompts int) {
		w := setup{summarizer: provider.Faithful}.start(t)
		first := w.work(6000)
		w.compact()
		w.say("Later.")
		compacted, summaries := w.request(), len(w.Server.Log().Summaries())

		w.command("undo")
		for range prompts {
			w.say("Undone.")
		}
		assert.Contains(t, w.command("redo"), "The compaction is back.")
		assert.Equal(t, "compact from 32K", w.footer())
		for _, next := range []func(){func() { w.restart() }, func() {}} { // Before Pi has stored it, and after.
			next()
			w.say("Redone.")
			assert.True(t, w.request().Extends(compacted))
			assertLacks(t, strings.Join(w.request().Verbatim(), " "), provider.Mark(first+"-1"))
		}
		assert.Len(t, w.Server.Log().Summaries(), summaries)

		assert.Contains(t, w.command("undo"), "Undone.")
		assert.Empty(t, w.Warnings())
	})
}

func TestCompactWorksAfterAChangeAndOneReply(t *testing.T) {
	e2e.In(t, map[string]func(*world){
		"undo": func(w *world) { w.command("undo") },
		"edit": func(w *world) { w.edit(func(string) *string { return new("The port is 8443.") }) },
	}, func(t *testing.T, change func(*world)) {
		w := setup{}.start(t)
		w.compact()
		w.work(3 * keep)
		change(w)
		w.say("One reply.")
		require.Len(t, w.Origins(), 2)
		response := w.Compact("")
		assert.True(t, response.Success, response.Error)
	})
}

func TestAnUndoHasOneSizeAndItsWholePrice(t *testing.T) {
	t.Parallel()
	w := setup{models: []provider.Model{provider.Claude.WithWindow(400_000)}}.start(t)
	w.run(provider.Task("a", 10, 10_000), 11, provider.Answer("a"))
	w.compact()
	w.say("Later.")

	answer := w.command("undo")
	size, quoted := find(t, `about (\d+K) tokens`, answer), find(t, `costs about (\$[\d.]+)\.`, answer)
	assert.Contains(t, w.status("Last"), "→ ~"+size)
	assert.Regexp(t, `undo .* ~`+size+` +- +`+regexp.QuoteMeta(quoted)+`$`, w.command("history"))

	// The second request reads the same context from the cache, so the difference is what the undo has cost.
	w.say("Undone.")
	w.say("Undone.")
	var costs []float64
	for _, entry := range w.Branch().Of("message").Where("message.role", "assistant") {
		costs = append(costs, entry.Get("message.usage.cost.total").Float())
	}
	for _, shown := range []string{quoted, find(t, `undo .* (\$[\d.]+)$`, w.command("history"))} {
		dollars, err := strconv.ParseFloat(shown[1:], 64)
		require.NoError(t, err)
		assert.InEpsilon(t, costs[len(costs)-2]-costs[len(costs)-1], dollars, 0.05)
	}
}
