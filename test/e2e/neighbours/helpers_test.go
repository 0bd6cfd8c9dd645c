// Package neighbours_test runs the built package in the real Pi, beside other extensions and
// clients. The window is 128K, so ahead summarizes at 44K and compacts above 64K.
package neighbours_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	window     = 128_000
	readTokens = 5000
	// Reads that take a new conversation past the summary's start, and on past the threshold.
	toSummary, onToThreshold = 10, 4
)

var versions = map[string]pi.Version{"1.11": pi.Latest, "0.85": pi.Oldest}

// setup names the extensions in testdata that load before ours and after it.
type setup struct {
	before, after []string
	version       pi.Version
	provider      provider.Config
	settings      map[string]any
	config        string
}

// orders has a case for each side of us on which an extension can load, and one for the oldest Pi.
func orders(name string) map[string]setup {
	names := []string{name}
	return map[string]setup{"before us": {before: names}, "after us": {after: names}, "on 0.85": {after: names, version: pi.Oldest}}
}

func (s setup) home(t *testing.T) *pi.Home {
	options := pi.Options{Provider: provider.Start(t, s.provider), Version: s.version, Settings: s.settings}
	load := func(names []string) {
		for _, name := range names {
			path, err := filepath.Abs(filepath.Join("testdata", name+".js"))
			require.NoError(t, err)
			options.Args = append(options.Args, "-e", path)
		}
	}
	load(s.before)
	options.Args = append(options.Args, "-e", pi.Root(t))
	load(s.after)
	home := pi.NewHome(t, options)
	if s.config != "" {
		home.WriteAgentFile("auto-compact.json", s.config)
	}
	return home
}

func (s setup) start(t *testing.T) *world { return &world{e2e.Open(t, s.home(t))} }

type world struct{ e2e.Conversation }

func (w *world) work(name string, reads int) {
	w.T.Helper()
	reply := w.Prompt(provider.Task(name, reads, readTokens))
	require.Equal(w.T, provider.Answer(name), reply.Text, "%s\n%s", reply.Error, w.Server.Log())
}

func (w *world) say(text string) {
	w.T.Helper()
	reply := w.Prompt(text)
	require.Equal(w.T, provider.Acknowledgement, reply.Text, "%s\n%s", reply.Error, w.Server.Log())
}

// prepare works until a summary is ready, under the threshold.
func (w *world) prepare() {
	w.T.Helper()
	w.work("a", toSummary)
	w.AwaitPrepared(0)
}

// prepareDue leaves Pi idle over the threshold, with a summary that came after the run.
func (w *world) prepareDue() {
	w.T.Helper()
	gate := provider.NewGate()
	w.Server.SetSummarizer(provider.Held(gate, provider.Faithful))
	w.work("a", toSummary+onToThreshold)
	gate.Open()
	w.AwaitPrepared(0)
}

// heard lists what extensions have reported under a label.
func (w *world) heard(label string) (reports []string) {
	for _, notice := range w.Notices() {
		if report, ok := strings.CutPrefix(notice.Text, label+": "); ok {
			reports = append(reports, report)
		}
	}
	return reports
}

func (w *world) assertOneWarning(text string) {
	w.T.Helper()
	if warnings := w.Warnings(); assert.Len(w.T, warnings, 1) {
		assert.Contains(w.T, warnings[0], text)
	}
}

func (w *world) assertWhole() {
	w.T.Helper()
	log := w.Server.Log()
	assert.Empty(w.T, log.Lost(), "messages neither kept nor summarized")
	assert.Empty(w.T, log.Rewrites(), "requests that would miss the prompt cache")
	assert.Empty(w.T, log.With(provider.Invalid), "malformed requests")
	assert.Empty(w.T, w.ExtensionErrors())
}

func (w *world) editAgentFile(name, from, to string) {
	w.T.Helper()
	text, err := os.ReadFile(filepath.Join(w.Home.AgentDir, name))
	require.NoError(w.T, err)
	require.Contains(w.T, string(text), from)
	w.Home.WriteAgentFile(name, strings.ReplaceAll(string(text), from, to))
}
