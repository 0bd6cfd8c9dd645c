// Package screen_test looks at the built package in Pi's terminal interface, under tmux.
package screen_test

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

//go:embed stage.ts
var stage string

const fullscreen, regular = "fullscreen", "regular"

type setup struct {
	version       pi.Version
	mode          string
	columns, rows int
	config        string
	extensions    map[string]string
}

// world is a conversation on a terminal.
type world struct {
	*pi.Terminal
	setup
	t      *testing.T
	server *provider.Server
	// said lists the marks of the prompts and answers so far.
	said              []string
	runs, compactions int
}

func (s setup) start(t *testing.T) *world {
	s.columns, s.rows = cmp.Or(s.columns, 80), cmp.Or(s.rows, 24)
	extensions := map[string]string{"stage.ts": stage}
	maps.Copy(extensions, s.extensions)
	server := provider.Start(t, provider.Config{Models: []provider.Model{{Window: 400_000}}, Summarizer: provider.KeepNothing})
	home := pi.NewHome(t, pi.Options{
		Provider: server, Version: s.version, Extension: pi.Root(t), Extensions: extensions,
		Settings:   map[string]any{"tuiMode": s.mode, "theme": "dark", "compaction": map[string]any{"keepRecentTokens": 1000}},
		AgentFiles: map[string]string{"compact-ahead.json": cmp.Or(s.config, "{}")},
	})
	return &world{Terminal: home.Terminal(s.columns, s.rows), setup: s, t: t, server: server}
}

func (w *world) begin(name string, reads, tokens int) {
	w.Submit(provider.Task(name, reads, tokens))
	w.said = append(w.said, provider.Mark(name)+":", provider.Mark(name+"-done"))
	w.runs++
}

func (w *world) awaitCounts() {
	w.t.Helper()
	w.AwaitText(fmt.Sprintf("[%d runs, %d compactions]", w.runs, w.compactions))
}

// work has the agent read files of that many tokens.
func (w *world) work(name string, reads, tokens int) {
	w.t.Helper()
	w.begin(name, reads, tokens)
	w.awaitCounts()
}

// hold starts a run, whose first reply waits for the gate.
func (w *world) hold(name string) *provider.Gate {
	gate, sent := provider.NewGate(), len(w.server.Log().Agent())
	w.server.SetAgent(provider.Held(gate, provider.Worker()))
	w.begin(name, 2, 1200)
	w.server.AwaitAgent(sent + 1)
	return gate
}

// holdCompact starts /compact, whose summary waits for the gate.
func (w *world) holdCompact() *provider.Gate {
	gate, sent := provider.NewGate(), len(w.server.Log().Summaries())
	w.server.SetSummarizer(provider.Held(gate, provider.KeepNothing))
	w.Submit("/compact")
	w.server.AwaitSummary(sent + 1)
	return gate
}

func (w *world) compact() {
	w.t.Helper()
	w.land(w.holdCompact())
}

// land opens a gate that a compaction follows, while the user types. It returns once Pi has drawn the result.
func (w *world) land(gate *provider.Gate) {
	w.t.Helper()
	w.Type("Next")
	gate.Open()
	w.compactions++
	w.awaitCounts()
	w.Type(", please")
	w.AwaitText("Next, please")
	w.Press("C-u")
	w.Await("an empty editor", w.Screen, func(screen string) bool { return !strings.Contains(screen, "Next, please") })
}

func (w *world) toTheTop() {
	w.Press(map[pi.Version]string{pi.Latest: "C-Home", pi.Oldest: "Home"}[w.version])
}

// scrollUp goes to the first prompt, in fullscreen.
func (w *world) scrollUp() {
	w.t.Helper()
	w.toTheTop()
	w.AwaitText("Pi can explain")
	for screen := w.Screen(); !strings.Contains(screen, w.said[0]); screen = w.Screen() {
		w.Press("PageDown")
		w.Await("the next page", w.Screen, func(next string) bool { return top(next) != top(screen) })
	}
}

func (w *world) scrollDown() {
	w.t.Helper()
	w.Press(map[pi.Version]string{pi.Latest: "C-End", pi.Oldest: "End"}[w.version])
	w.AwaitText("[compaction]")
}

// top is the rows that only the transcript reaches, without the scrollbar.
func top(screen string) string {
	rows := strings.Split(screen, "\n")[:12]
	for i, row := range rows {
		rows[i] = strings.TrimRight(row, " │┃█")
	}
	return strings.Join(rows, "\n")
}

// readThrough is land for a user who has scrolled up, and must keep their place.
func (w *world) readThrough(gate *provider.Gate) {
	w.t.Helper()
	if w.mode == regular {
		w.land(gate)
		assert.Contains(w.t, w.Scrollback(), pi.ShellLine, "Pi has wiped the scrollback")
		return
	}
	w.scrollUp()
	w.Type("!") // Once this shows, the page is drawn in full.
	place := top(w.Await("the key", w.Screen, func(screen string) bool { return regexp.MustCompile(`(?m)^ ?!\s*$`).MatchString(screen) }))
	w.Press("BSpace")
	w.land(gate)
	assert.Equal(w.t, place, top(w.Screen()))
	w.scrollDown()
}

var messageMark = regexp.MustCompile(`MARK-\w+(:|-done)`)

// awaitMessages waits until the prompts and answers in sight are just these.
func (w *world) awaitMessages(marks ...string) string {
	w.t.Helper()
	return w.Await(fmt.Sprint(marks), w.Scrollback, func(text string) bool { return slices.Equal(messageMark.FindAllString(text, -1), marks) })
}
