// Package promises_test holds the built package to its promises, inside the
// real Pi. Unless a test says otherwise the window is 128K, so ahead summarizes
// at 44K and commits above 64K, and Pi itself compacts above 111,616.
package promises_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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

// world is a conversation in Pi, and the provider behind it.
type world struct {
	*pi.Pi
	t      *testing.T
	server *provider.Server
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
	home, server := s.home(t)
	return &world{Pi: home.Start(), t: t, server: server}
}

// in runs a test in parallel for each case.
func in[Case any](t *testing.T, cases map[string]Case, test func(*testing.T, Case)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

var (
	versions = map[string]pi.Options{"1.10": {}, "0.85": {Version: pi.Oldest}}
	hosts    = map[string]pi.Options{"1.10": {}, "0.85": {Version: pi.Oldest}, "bun": {Runtime: pi.Bun}}
)

func with(options pi.Options, extensions map[string]string) pi.Options {
	options.Extensions = extensions
	return options
}

// work has the agent read files in one run, and requires its answer.
func (w *world) work(name string, reads int) {
	w.t.Helper()
	require.Equal(w.t, provider.Answer(name), w.Prompt(provider.Task(name, reads, readTokens)).Text, w.server.Log())
}

func (w *world) say(text string) {
	w.t.Helper()
	reply := w.Prompt(text)
	require.Equal(w.t, provider.Acknowledgement, reply.Text, "%s\n%s", reply.Error, w.server.Log())
}

// prepare works until a checkpoint is ready, under the threshold.
func (w *world) prepare() {
	w.t.Helper()
	w.work("a", toSummary)
	w.AwaitFooter(0, "summary ready")
}

// hold works until a summary is in flight, under the threshold. The summarizer must hold it.
func (w *world) hold() provider.Request {
	w.t.Helper()
	w.work("a", toSummary)
	return w.server.AwaitSummary(1)
}

// origins lists who made each compaction on the branch: one of our origins, or "pi".
func (w *world) origins() []string {
	origins := w.Branch().Of("compaction").Strings("details.autoCompact.committed.by")
	for i, by := range origins {
		if by == "" {
			origins[i] = "pi"
		}
	}
	return origins
}

func (w *world) status() string { return w.Slash("/auto-compact status").Text }

func (w *world) headline() string {
	line, _, _ := strings.Cut(w.Slash("/auto-compact-status").Text, "\n")
	return line
}

func (w *world) warnings() (texts []string) {
	for _, notice := range w.Notices() {
		if notice.Level != "info" {
			texts = append(texts, notice.Text)
		}
	}
	return texts
}

func (w *world) assertOneWarning(text string) {
	w.t.Helper()
	if warnings := w.warnings(); assert.Len(w.t, warnings, 1) {
		assert.Contains(w.t, warnings[0], text)
	}
}

func (w *world) assertAborted(request provider.Request) {
	w.t.Helper()
	assert.Equal(w.t, provider.Aborted, w.server.AwaitEnd(request).Outcome)
}

// assertWhole checks what must hold of every conversation that stays on one branch.
func (w *world) assertWhole() {
	w.t.Helper()
	log := w.server.Log()
	assert.Empty(w.t, log.Lost(), "messages neither kept nor summarized")
	assert.Empty(w.t, log.Rewrites(), "requests that would miss the prompt cache")
	assert.Empty(w.t, log.With(provider.Invalid), "malformed requests")
	assert.Empty(w.t, w.ExtensionErrors())
}

// entryWith finds the first message on the branch that holds text.
func (w *world) entryWith(text string) string {
	w.t.Helper()
	for _, entry := range w.Branch().Of("message") {
		if strings.Contains(entry.JSON, text) {
			return entry.Get("id").Str
		}
	}
	require.FailNow(w.t, "no entry holds "+text)
	return ""
}

func heldSummaries() (*provider.Gate, provider.Config) {
	gate := provider.NewGate()
	return gate, provider.Config{Summarizer: provider.Held(gate, provider.Faithful)}
}

// firstNever leaves the first summary unanswered, and writes the others.
func firstNever() provider.Config {
	return provider.Config{Summarizer: provider.Sequence(provider.Never, provider.Faithful)}
}
