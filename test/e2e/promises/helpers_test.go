// Package promises_test holds the built package to its promises, inside the
// real Pi. Unless a test says otherwise the window is 128K, so ahead summarizes
// at 44K and commits above 64K, and Pi itself compacts above 111,616.
package promises_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	readTokens = 5000
	// Reads that take a new conversation past the summary's start, the threshold, and Pi's trigger.
	toSummary, toThreshold, toTrigger = 10, 14, 24

	settle = `{"strategy": "settle"}`
	ladder = `{"strategy": "ladder"}`
)

var strategies = map[string]string{"ahead": "{}", "settle": settle, "ladder": ladder}

// world is a conversation, with the steps that these tests take in it.
type world struct {
	e2e.Conversation
}

type setup struct {
	provider provider.Config
	pi       pi.Options
	config   string
	plain    bool
}

func (s setup) home(t *testing.T) (*pi.Home, *provider.Server) {
	server := provider.Start(t, s.provider)
	s.pi.Provider = server
	if !s.plain && s.pi.Extension == "" {
		s.pi.Extension = pi.Root(t)
	}
	home := pi.NewHome(t, s.pi)
	if s.config != "" {
		home.WriteAgentFile("auto-compact.json", s.config)
	}
	return home, server
}

func (s setup) start(t *testing.T) *world {
	home, _ := s.home(t)
	return &world{Conversation: e2e.Open(t, home)}
}

var (
	versions = map[string]pi.Options{"1.11": {}, "0.85": {Version: pi.Oldest}}
	hosts    = map[string]pi.Options{"1.11": {}, "0.85": {Version: pi.Oldest}, "bun": {Runtime: pi.Bun}}
)

func with(options pi.Options, extensions map[string]string) pi.Options {
	options.Extensions = extensions
	return options
}

// work has the agent read files in one run, and requires its answer.
func (w *world) work(name string, reads int) {
	w.T.Helper()
	require.Equal(w.T, provider.Answer(name), w.Prompt(provider.Task(name, reads, readTokens)).Text, w.Server.Log())
}

func (w *world) say(text string) {
	w.T.Helper()
	reply := w.Prompt(text)
	require.Equal(w.T, provider.Acknowledgement, reply.Text, "%s\n%s", reply.Error, w.Server.Log())
}

// prepare works until a checkpoint is ready, under the threshold.
func (w *world) prepare() {
	w.T.Helper()
	w.work("a", toSummary)
	w.AwaitPrepared(0)
}

// hold works until a summary is in flight, under the threshold. The summarizer must hold it.
func (w *world) hold() provider.Request {
	w.T.Helper()
	w.work("a", toSummary)
	return w.Server.AwaitSummary(1)
}

func (w *world) status() string { return w.Slash("/auto-compact status").Text }

func (w *world) headline() string {
	line, _, _ := strings.Cut(w.Slash("/auto-compact-status").Text, "\n")
	return line
}

func (w *world) assertOneWarning(text string) {
	w.T.Helper()
	if warnings := w.Warnings(); assert.Len(w.T, warnings, 1) {
		assert.Contains(w.T, warnings[0], text)
	}
}

func (w *world) assertAborted(request provider.Request) {
	w.T.Helper()
	assert.Equal(w.T, provider.Aborted, w.Server.AwaitEnd(request).Outcome)
}

// assertWhole checks what must hold of every conversation that stays on one branch.
func (w *world) assertWhole() {
	w.T.Helper()
	log := w.Server.Log()
	assert.Empty(w.T, log.Lost(), "messages neither kept nor summarized")
	assert.Empty(w.T, log.Rewrites(), "requests that would miss the prompt cache")
	assert.Empty(w.T, log.With(provider.Invalid), "malformed requests")
	assert.Empty(w.T, w.ExtensionErrors())
}

func heldSummaries() (*provider.Gate, provider.Config) {
	gate := provider.NewGate()
	return gate, provider.Config{Summarizer: provider.Held(gate, provider.Faithful)}
}

// firstNever leaves the first summary unanswered, and writes the others.
func firstNever() provider.Config {
	return provider.Config{Summarizer: provider.Sequence(provider.Never, provider.Faithful)}
}
