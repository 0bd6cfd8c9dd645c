// Package features_test shows each feature of the built package inside the real Pi.
//
// Unless a test says otherwise the summarizer keeps nothing, the window is 64K
// and Pi retains 4K. So ahead summarizes at 28K and commits above 32K, and Pi
// itself compacts above 47,616.
package features_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	window, keep = 64_000, 4000
	readTokens   = 3000
	// Sizes that are past the summary's start, the threshold and Pi's trigger.
	pastStart, pastThreshold, pastTrigger = 30_000, 38_000, 52_000

	configFile = "auto-compact.json"
	doomPiFile = ".pi/.doom/config.yaml"
	rule       = "Never touch the vendor directory, not even to fix a typo."
)

type object = map[string]any

var versions = map[string]pi.Version{"1.11": pi.Latest, "0.85": pi.Oldest}

type setup struct {
	version    pi.Version
	models     []provider.Model
	summarizer provider.Script
	// config is auto-compact.json, and doomPi is DoomPi's global config.yaml.
	config, doomPi string
	pi             pi.Options
	// plain leaves the package out.
	plain bool
}

func (s setup) start(t *testing.T) *world {
	models := slices.Clone(s.models)
	if models == nil {
		models = []provider.Model{{}}
	}
	for i := range models {
		models[i].Window = cmp.Or(models[i].Window, window)
	}
	if s.summarizer == nil {
		s.summarizer = provider.KeepNothing
	}
	server := provider.Start(t, provider.Config{Models: models, Summarizer: s.summarizer})

	options := s.pi
	options.Provider, options.Version = server, s.version
	if !s.plain {
		options.Extension = pi.Root(t)
	}
	if options.Settings == nil {
		options.Settings = object{"compaction": object{"keepRecentTokens": keep}}
	}
	if s.doomPi != "" {
		options.HomeFiles = map[string]string{doomPiFile: s.doomPi}
	}
	home := pi.NewHome(t, options)
	if s.config != "" {
		home.WriteAgentFile(configFile, s.config)
	}
	return &world{Conversation: e2e.Open(t, home)}
}

// world is a conversation, with the steps that these tests take in it.
type world struct {
	e2e.Conversation
	// tasks and turns count what the test has asked for.
	tasks, turns int
}

func (w *world) configure(config string) { w.Home.WriteAgentFile(configFile, config) }

// restart starts Pi again on the same conversation, with further arguments.
func (w *world) restart(args ...string) {
	w.T.Helper()
	w.Home.Options.Args = append(w.Home.Options.Args, args...)
	w.Pi = w.Restart()
}

// run sends a prompt that takes that many turns. It returns once no summary is
// in flight, so that what follows does not depend on the machine's speed.
func (w *world) run(prompt string, turns int, answer string) {
	w.T.Helper()
	w.turns += turns
	reply := w.Prompt(prompt)
	require.Equal(w.T, answer, reply.Text, "%s\n%s", reply.Error, w.Server.Log())
	w.awaitSummary()
}

// awaitSummary waits for the end of any summary in flight, which the footer shows.
func (w *world) awaitSummary() {
	w.T.Helper()
	busy := func(footers []string) bool { return strings.HasSuffix(footers[len(footers)-1], "summarizing") }
	events := w.Events()
	if footers := events.Footers(); len(footers) > 0 && busy(footers) {
		w.AwaitMatch(len(events), "the summary to end", func(event pi.Record) bool {
			footers := pi.Records{event}.Footers()
			return len(footers) > 0 && !busy(footers)
		})
	}
}

func (w *world) say(text string) {
	w.T.Helper()
	w.run(text, 1, provider.Acknowledgement)
}

// work has the agent read that many tokens in one run, and returns the name of the task.
func (w *world) work(tokens int) string {
	w.T.Helper()
	w.tasks++
	name, reads := fmt.Sprint("task", w.tasks), (tokens+readTokens-1)/readTokens
	w.run(provider.Task(name, reads, tokens/reads), reads+1, provider.Answer(name))
	return name
}

// growTo works until the context is a little over a size, from that of the last request.
func (w *world) growTo(size int) {
	w.T.Helper()
	if len(w.Server.Log()) == 0 {
		w.say("Hello.")
	}
	w.work(size - w.request().Tokens)
}

// script runs one prompt in which the agent gives these replies, and then acknowledges.
func (w *world) script(replies ...provider.Reply) {
	w.T.Helper()
	scripts := make([]provider.Script, 0, len(replies)+1)
	for _, reply := range replies {
		scripts = append(scripts, provider.Always(reply))
	}
	scripts = append(scripts, provider.Say(provider.Acknowledgement))
	w.Server.SetAgent(provider.Sequence(scripts[0], scripts[1:]...))
	w.run("Go ahead.", len(scripts), provider.Acknowledgement)
	w.Server.SetAgent(provider.Worker())
}

// overflow has the provider refuse a prompt as too long, once. The error shows no smaller window.
func (w *world) overflow() {
	w.T.Helper()
	w.script(provider.Reply{Status: 400, Text: "prompt is too long: 1000001 tokens > 1000000 maximum"})
}

// compact pushes all that was said out of the retained window, and runs /compact.
func (w *world) compact() {
	w.T.Helper()
	w.work(2 * keep)
	response := w.Compact("")
	require.True(w.T, response.Success, response.Error)
}

// summarizeNow does the same with /auto-compact now, and returns its request. The next prompt commits it.
func (w *world) summarizeNow() provider.Request {
	w.T.Helper()
	w.work(2 * keep)
	require.Contains(w.T, w.command("now"), "Summarizing in the background")
	w.awaitSummary()
	return w.Server.Log().Summaries().Last()
}

// request is the agent's last.
func (w *world) request() provider.Request { return w.Server.Log().Agent().Last() }

var recordPattern = regexp.MustCompile(`(?s)<carried-record \w+>.*</carried-record \w+>`)

func recordOf(request provider.Request) string { return recordPattern.FindString(request.Compaction()) }

// nextRecord sends a prompt, and returns the record that went with it.
func (w *world) nextRecord() string {
	w.T.Helper()
	w.say("Go on.")
	return recordOf(w.request())
}

// command runs a subcommand of /auto-compact, and returns its answer.
func (w *world) command(line string) string {
	w.T.Helper()
	return w.Slash("/auto-compact " + line).Text
}

// status is the rest of the status line that begins with label, with the indented lines under it.
func (w *world) status(label string) string {
	w.T.Helper()
	status := w.command("status")
	for line := range strings.Lines(strings.ReplaceAll(status, "\n          ", " ")) {
		if rest, ok := strings.CutPrefix(line, label); ok {
			return strings.TrimSpace(rest)
		}
	}
	require.FailNow(w.T, "the status has no line "+label, status)
	return ""
}

func (w *world) headline() string { return w.status("Auto-compact:") }

// assertOneWarning checks that there was one warning since a position, and that it holds all the parts.
func (w *world) assertOneWarning(position int, parts ...string) {
	w.T.Helper()
	if warnings := w.WarningsSince(position); assert.Len(w.T, warnings, 1, parts) {
		assertHolds(w.T, warnings[0], parts...)
	}
}

// assertUneventful checks what must hold of a conversation on one branch in which nothing failed.
func (w *world) assertUneventful() {
	w.T.Helper()
	log := w.Server.Log()
	assert.Len(w.T, log.Agent(), w.turns, "turns that nobody asked for")
	assert.Empty(w.T, log.Rewrites(), "requests that would miss the prompt cache")
	assert.Empty(w.T, log.With(provider.Invalid), "malformed requests")
	assert.Empty(w.T, w.ExtensionErrors())
	assert.Empty(w.T, w.Warnings())
}

func assertHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Contains(t, text, part)
	}
}

func assertLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.NotContains(t, text, part)
	}
}

func assertOnce(t *testing.T, request provider.Request, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Equal(t, 1, strings.Count(request.Text(), part), "times that %q is in %v\n%s", part, request, request.Compaction())
	}
}

// find returns what the group in pattern matches in text.
func find(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	require.NotNil(t, match, "%s is not in:\n%.2000s", pattern, text)
	return match[1]
}

func findNumber(t *testing.T, pattern, text string) float64 {
	t.Helper()
	number, err := strconv.ParseFloat(find(t, pattern, text), 64)
	require.NoError(t, err)
	return number
}
