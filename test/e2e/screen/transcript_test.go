package screen_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// tall is a height at which a whole transcript is in view.
const tall = 900

func TestTheReaderKeepsTheirPlaceThroughEveryKindOfCompaction(t *testing.T) {
	e2e.In(t, map[string]setup{
		"newest fullscreen": {version: pi.Latest, mode: fullscreen},
		"newest regular":    {version: pi.Latest, mode: regular, columns: 120, rows: 40},
		"oldest fullscreen": {version: pi.Oldest, mode: fullscreen, columns: 120, rows: 40},
		"oldest regular":    {version: pi.Oldest, mode: regular},
	}, func(t *testing.T, s setup) {
		w := s.start(t)
		w.work("a", 32, 60)
		for _, name := range []string{"b", "c"} {
			gate := w.hold(name)
			w.Submit("/auto-compact now")
			w.AwaitText("compact next [ready]")
			w.readThrough(gate)
		}
		w.work("d", 2, 1200)
		w.readThrough(w.holdCompact())
		if s.version == pi.Latest {
			w.changeTheCompaction()
		}
		if s.mode == fullscreen {
			w.search()
		}

		w.Resize(100, tall)
		text := w.awaitMessages(w.said...)
		assert.Equal(t, w.compactions, strings.Count(text, "[compaction]"))
		assert.NotContains(t, text, "messages compacted", "Pi's notice of what is gone")
		assert.Contains(t, text, "Kept verbatim")

		w.changeTheTheme()
		assert.NotContains(t, text, provider.Mark("a-1"))
		w.Press("C-o")
		if s.mode == fullscreen {
			w.AwaitText(provider.Mark("d-2")) // Until Pi has drawn the files' text, there is nothing to scroll.
			w.toTheTop()
		}
		w.Await("the first file's text", w.Scrollback, func(text string) bool { return strings.Contains(text, provider.Mark("a-1")) })
	})
}

func (w *world) changeTheCompaction() {
	w.Submit("/auto-compact undo")
	w.AwaitText("Undone.")
	w.readThrough(w.hold("undone"))

	w.Submit("/auto-compact redo the parser")
	w.AwaitText("has been written again")
	w.readThrough(w.hold("redone"))

	w.Submit("/auto-compact edit")
	w.AwaitText("Edit the summary")
	w.Submit(" The port is 8443.")
	w.AwaitText("Saved.")
	w.readThrough(w.hold("edited"))
}

func (w *world) search() {
	const ctrlShiftF = "\x1b[102;6u"
	w.Type(ctrlShiftF + "a-2.tx")
	w.AwaitText("a-2.txt")
	w.Press("Escape")
	w.Await("the search to close", w.Screen, func(screen string) bool { return !strings.Contains(screen, "1/1") })
	w.scrollDown()
}

// changeTheTheme requires the first prompt to take the new colours, as the last one does.
func (w *world) changeTheTheme() {
	colours := func(text string) (backgrounds []string) {
		for _, prompt := range regexp.MustCompile(`\[48;([\d;]+)m[^\[]*(\[38;[\d;]+m)?MARK-\w+:`).FindAllStringSubmatch(text, -1) {
			backgrounds = append(backgrounds, prompt[1])
		}
		return slices.Compact(backgrounds)
	}
	before := colours(w.Styled())
	w.Submit("/to-light")
	w.Await("one new colour", w.Styled, func(text string) bool { return len(colours(text)) == 1 && !slices.Equal(colours(text), before) })
}

func TestPiShowsItsUsualScreenAfterLeavingTheConversation(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"newest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		w := setup{version: version, mode: fullscreen, rows: 150}.start(t)
		// Pi keeps the last read of a task, and its answer.
		workAndCompact := func(name string, shown ...string) {
			w.work(name, 2, 1200)
			w.compact()
			w.awaitMessages(append(shown, "MARK-"+name+":", "MARK-"+name+"-done")...)
		}
		workAndCompact("a")
		w.Submit("/reload")
		w.AwaitText("Reloaded")
		w.awaitMessages("MARK-a-done")

		for _, leave := range []string{"/to-tree", "/to-fork"} {
			workAndCompact("b", "MARK-a-done")
			w.Submit(leave)
			w.AwaitText(map[string]string{"/to-tree": "Navigated to", "/to-fork": "Forked to"}[leave])
			w.Press("C-u") // A fork puts the prompt back in the editor.
			w.awaitMessages("MARK-a-done")
			w.runs, w.compactions = 1, 1
		}
		workAndCompact("c", "MARK-a-done")
		w.Submit("/new")
		w.awaitMessages()
	})
}

func TestTheOldestRowsGoOnlyWhenNobodyReadsThem(t *testing.T) {
	e2e.In(t, map[string]string{fullscreen: fullscreen, regular: regular}, func(t *testing.T, mode string) {
		const note = "/tree and /export"
		w := setup{version: pi.Latest, mode: mode}.start(t)
		rowsPerReply := map[string]int{fullscreen: 300, regular: 120}[mode]
		w.server.SetAgent(provider.Prefixed("```\n"+strings.Repeat("x\n", rowsPerReply)+"```", provider.Worker()))
		w.work("a", 40, 100)
		w.readThrough(w.holdCompact())

		if w.mode == fullscreen {
			w.scrollUp()
			w.work("b", 1, 1200)
			w.compact()
			assert.Contains(t, w.Screen(), w.said[0], "neither Enter nor a second compaction drops them")
			w.scrollDown()
		}
		assert.NotContains(t, w.Scrollback(), note)
		w.Press("Enter")
		if w.mode == fullscreen {
			w.toTheTop()
			w.Resize(80, 60)
		}
		text := w.Await("the note", w.Scrollback, func(text string) bool { return strings.Contains(text, note) })
		assert.NotContains(t, text, w.said[0])
	})
}

// Enough rows stay here for them to be handed to Pi as a few, which it must never rewrite in place.
func TestManyRowsStayWholeInRegularMode(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"newest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		w := setup{version: version, mode: regular}.start(t)
		w.server.SetAgent(provider.Prefixed("```\n"+strings.Repeat("x\n", 30)+"```", provider.Worker()))
		w.work("a", 20, 100)
		w.work("b", 2, 1200)
		w.compact()
		whole := func() {
			t.Helper()
			w.Await("each row, once", w.Scrollback, func(text string) bool {
				return len(regexp.MustCompile(`(?m)^ +x *$`).FindAllString(text, -1)) == 30*len(w.server.Log().Agent())
			})
			w.awaitMessages(w.said...)
		}

		for i, change := range []func(){
			func() {},
			func() { w.Press("C-o") },
			func() { w.Press("C-o") },
			func() { w.Resize(80, tall) },
			func() { w.Resize(60, 24) },
			w.compact,
		} {
			change()
			whole()
			w.work(fmt.Sprint("c", i), 1, 1200)
			whole()
		}
		assert.NotContains(t, w.Scrollback(), pi.ShellLine, "the rows have been drawn anew")
	})
}

func TestPiClearsTheScreenAsUsualIfWeCannotKeepIt(t *testing.T) {
	const otherLayout = `import { Container } from "@earendil-works/pi-tui";
export default (pi) => pi.on("session_start", (_, ctx) => ctx.ui.setWidget("layout", (tui) => {
  tui.children[0].children.unshift(new Container());
  return new Container();
}));`
	const fault = `import { CompactionSummaryMessageComponent as Box } from "@earendil-works/pi-coding-agent";
export default () => void Object.defineProperty(Box, Symbol.hasInstance, { value() { throw new Error("a fault"); } });`
	e2e.In(t, map[string]setup{
		"turned off":     {config: `{"keepTranscript": false}`},
		"unknown layout": {extensions: map[string]string{"layout.ts": otherLayout}},
		"an error":       {extensions: map[string]string{"fault.ts": fault}},
	}, func(t *testing.T, s setup) {
		s.mode, s.rows = fullscreen, 80
		w := s.start(t)
		w.work("a", 2, 1200)
		w.compact()
		assert.NotContains(t, w.awaitMessages("MARK-a-done"), "internal error")
	})
}

func TestShowDrawsTheSummaryAsMarkdownAndTheUsersWordsAsTyped(t *testing.T) {
	t.Parallel()
	const typed = "Keep **these** `marks`."
	w := setup{mode: fullscreen, rows: 120}.start(t)
	w.Submit("/auto-compact pin " + typed)
	w.AwaitText("Pinned")
	w.work("a", 2, 1200)
	w.compact()
	for _, command := range []string{"show", "show raw"} {
		w.Submit("/auto-compact " + command)
		_, page, _ := strings.Cut(w.AwaitText("q close"), "What the model sees")
		assert.Contains(t, page, "Goal")
		assert.Contains(t, page, typed)
		for _, mark := range []string{"## Goal", "<carried-record"} {
			assert.Equal(t, command == "show raw", strings.Contains(page, mark), "%s: %s", command, page)
		}
		w.Type("q")
		w.Await("the pager to close", w.Screen, func(screen string) bool { return !strings.Contains(screen, "q close") })
	}
}
