package promises_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// Checks promise 1 in docs/promises.md.
func TestPrintModeWritesOnlyTheAnswer(t *testing.T) {
	e2e.In(t, map[string]setup{
		"ahead": {}, "settle": {config: settle}, "ladder": {config: ladder},
		"ahead on Bun":   {pi: pi.Options{Runtime: pi.Bun}},
		"ahead on 0.85":  {pi: pi.Options{Version: pi.Oldest}},
		"settle on 0.85": {pi: pi.Options{Version: pi.Oldest}, config: settle},
	}, func(t *testing.T, s setup) {
		home, server := s.home(t)
		result := home.Print(provider.Task("one", toTrigger+6, readTokens), provider.Task("two", toSummary, readTokens))
		assert.Equal(t, pi.Result{Stdout: provider.Answer("two") + "\n"}, result)
		assert.NotEmpty(t, server.Log().Compactions())
		assert.Empty(t, server.Log().Lost())
	})
}

func TestPrintModeDoesNotWaitForASummary(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		home, server := setup{provider: firstNever(), pi: options}.home(t)
		assert.Equal(t, pi.Result{Stdout: provider.Answer("a") + "\n"}, home.Print(provider.Task("a", toThreshold, readTokens)))
		assert.Equal(t, provider.Aborted, server.AwaitEnd(server.AwaitSummary(1)).Outcome)
	})
}

// Checks promise 7 in docs/promises.md.
func TestWithoutAUIAWarningGoesToStderrOnce(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		home, server := setup{pi: options, config: `{"stratgy": "settle"}`}.home(t)
		result := home.JSON(provider.Task("one", toThreshold+4, readTokens), provider.Task("two", 2, readTokens))

		assert.Zero(t, result.ExitCode)
		assert.NotEmpty(t, server.Log().Compactions())
		assert.Empty(t, result.Events().Of(""), "every line is one of Pi's events")
		assert.NotContains(t, result.Stdout, "stratgy")
		assert.Contains(t, result.Stderr, "stratgy")
		assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
	})
}

func TestWithoutAUIACommandWaitsForItsSummary(t *testing.T) {
	e2e.In(t, map[string][]string{"print": {"-p"}, "JSON": {"--mode", "json"}}, func(t *testing.T, mode []string) {
		home, server := setup{}.home(t)
		run := func(prompt string) provider.Request {
			result := home.Run(append(mode, "--continue", prompt)...)
			assert.Zero(t, result.ExitCode, result.Stderr)
			return server.Log().Agent().Last()
		}
		run(provider.Task("a", 4, 8000))
		for _, command := range []string{"now", "redo"} {
			server.SetSummarizer(provider.Prefixed("Written for "+command, provider.Faithful))
			run("/auto-compact " + command)
			assert.Contains(t, run("Go on.").Compaction(), "Written for "+command)
		}

		server.SetSummarizer(provider.Blank)
		assert.Contains(t, home.Run(append(mode, "--continue", "/auto-compact redo")...).Stderr, "could not prepare a summary")
	})
}
