package money_test

import (
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestLookingCostsNothingAndGivesBothPrices(t *testing.T) {
	e2e.In(t, map[string]bool{"the user goes on": false, "the user compacts first": true}, func(t *testing.T, compacts bool) {
		c := setup{config: `{"enabled": false}`}.start(t)
		c.Read("a", 16, 11_000)
		c.Read("b", 20, 1000)
		answered := c.Branch().Last().Get("id").Str
		c.Prompt("The last prompt.")
		file, requests := c.SessionFile(), len(c.Server.Log())
		c.NewSession()
		c.Home.WriteAgentFile("compact-ahead.json", `{"strategy": "economy", "compactAt": {"tokens": 150000}}`)
		clock.Pause(c.Pi, time.Hour)

		var line string
		for _, look := range []func(){
			func() { c.Resume(file) },
			func() { c.Fork(c.EntryWith("The last prompt.")) },
			func() { c.Resume(file); c.Tree(answered) },
		} {
			position := c.Position()
			look()
			line = c.AwaitMatch(position, "both prices", func(event pi.Record) bool {
				return strings.HasSuffix(event.Get("message").Str, "after /auto-compact now.")
			}).Get("message").Str
			clock.Pause(c.Pi, time.Hour)
		}
		require.Len(t, c.Server.Log(), requests, "looking has cost something")

		quote := "costs about"
		if compacts {
			quote = ", or"
			c.SummarizeNow()
		}
		c.Server.SetSummarizer(provider.Never) // One that the prompt starts is not the prompt's price.
		c.Prompt("Go on.")
		assertBilled(t, bill(pricesOf(t, c.Server, false), c.Server.Log()[requests:].With(provider.Answered)), quote, line)
	})
}

func TestNearPisLimitOpeningStartsASummaryAndSaysSo(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"latest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		c := setup{config: `{"enabled": false}`, model: provider.Claude, pi: pi.Options{Version: version}}.start(t)
		c.Read("a", 10, 10_000)
		c.Home.WriteAgentFile("compact-ahead.json", "{}")
		c.Pi = c.Restart()

		c.AwaitNotice("summarizing now, as this conversation is near Pi's limit")
		c.Server.AwaitEnd(c.Server.AwaitSummary(1))
		c.AwaitRest()
		c.Prompt("Go on.")
		assert.Len(t, c.Origins(), 1)
		assert.Len(t, c.Server.Log().Summaries(), 1)
	})
}

const finishing = "Auto-compact: finishing a summary for the next run.\n"

// script has a conversation of 200K, that is compacted from 60K on.
func script(t *testing.T) (*pi.Home, *provider.Server) {
	server := provider.Start(t, provider.Config{Models: []provider.Model{opus}, Summarizer: provider.Never})
	home := pi.NewHome(t, pi.Options{Provider: server, AgentFiles: map[string]string{
		"compact-ahead.json": `{"strategy": "ahead", "compactAt": {"tokens": 60000}}`,
	}})
	require.Zero(t, home.Print(provider.Task("a", 40, 5000)).ExitCode)
	home.Options.Extension = pi.Root(t)
	return home, server
}

// loseASummary has a run end once its summary is under way.
func loseASummary(t *testing.T, home *pi.Home, server *provider.Server, mode ...string) {
	gate := provider.NewGate()
	server.SetAgent(provider.Held(gate, provider.Say("Done.")))
	server.SetSummarizer(func(r provider.Request) provider.Reply { gate.Open(); return provider.Never(r) })
	assert.Empty(t, home.Run(append(mode, "--continue", "A short question.")...).Stderr)
	require.Equal(t, provider.Aborted, server.AwaitEnd(server.AwaitSummary(1)).Outcome)
}

func TestAScriptOfShortRunsCompactsAndCostsLess(t *testing.T) {
	e2e.In(t, map[string][]string{"print": {"-p"}, "JSON": {"--mode", "json"}}, func(t *testing.T, mode []string) {
		home, server := script(t)
		loseASummary(t, home, server, mode...)
		server.SetSummarizer(provider.Faithful)

		second := home.Run(append(mode, "--continue", "Another.")...)
		assert.Contains(t, second.Stdout, "Done.")
		assert.Equal(t, finishing, second.Stderr)
		summary := server.Log().Summaries().Last()
		assert.Equal(t, provider.Answered, summary.Outcome)
		assert.True(t, summary.FromCache)

		for range 2 {
			assert.Empty(t, home.Run(append(mode, "--continue", "One more.")...).Stderr)
		}
		log, prices := server.Log(), pricesOf(t, server, false)
		require.Len(t, log.Compactions(), 1)
		assert.Len(t, log.Summaries(), 2)
		assert.Empty(t, log.Lost())

		// Twelve more runs like the last make sixteen. Plain Pi would pay for each as for the second, or a little more.
		agent := log.Agent()
		ours := bill(prices, log[agent[len(agent)-5].Index+1:]) + 12*bill(prices, agent[len(agent)-1:])
		plain := 16 * bill(prices, agent[len(agent)-3:len(agent)-2])
		t.Logf("$%.2f, and plain Pi $%.2f", ours, plain)
		assert.Less(t, ours, plain)
	})
}

func TestASignalEndsTheWaitAtAnExit(t *testing.T) {
	t.Parallel()
	home, server := script(t)
	loseASummary(t, home, server, "-p")

	line := home.CommandLine("--continue", "-p", "Another.")
	run := exec.CommandContext(t.Context(), line[0], line[1:]...)
	run.Dir, run.Env = home.ProjectDir, home.Env()
	stdout, err := run.StdoutPipe()
	require.NoError(t, err)
	run.Stderr = run.Stdout
	require.NoError(t, run.Start())
	said := make([]byte, len("Done.\n"+finishing))
	_, err = io.ReadFull(stdout, said)
	require.NoError(t, err)
	assert.Equal(t, "Done.\n"+finishing, string(said), "the answer is out before the wait")
	summary := server.AwaitSummary(2)

	require.NoError(t, run.Process.Signal(syscall.SIGTERM))

	assert.Equal(t, provider.Aborted, server.AwaitEnd(summary).Outcome)
	_ = run.Wait() // Pi's own exit races with its handler's.
}

func TestTriesResumeOnceTheContextHasGrown(t *testing.T) {
	t.Parallel()
	c := setup{config: `{"strategy": "ahead", "compactAt": {"tokens": 50000}}`, server: provider.Config{Summarizer: provider.Status(429)}}.start(t)
	say := func(tokens int) {
		clock.Pause(c.Pi, time.Minute)
		c.Prompt(c.Server.Filler(tokens))
		c.AwaitRest()
	}
	for _, tokens := range []int{10_000, 40_000, 10, 10} {
		say(tokens)
	}
	require.Regexp(t, `given up until 7\dK`, c.Slash("/auto-compact").Text)
	c.Server.SetSummarizer(provider.Faithful)
	tries := len(c.Server.Log().Summaries())

	say(15_000)
	assert.Len(t, c.Server.Log().Summaries(), tries)
	say(6000)
	say(10)

	assert.Equal(t, []string{"ahead"}, c.Origins())
	assert.True(t, c.Server.Log().Summaries().Last().FromCache)
}
