package money_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const longLogin = `{%q: {"type": "api_key", "key": "unused", "env": {"PI_CACHE_RETENTION": "long"}}}`

// The model reads 15K again after the compaction and writes a summary of 1.5K, as the figures assume.
func TestEachFigureIsWhatTheProviderBills(t *testing.T) {
	e2e.In(t, map[string]pi.Options{
		"the usual retention":      {},
		"a long one, from a login": {AgentFiles: map[string]string{"auth.json": fmt.Sprintf(longLogin, "anthropic")}},
	}, func(t *testing.T, options pi.Options) {
		converse := func(c *e2e.Conversation, middle func()) {
			c.Read("a", 9, 11_000)
			c.Read("b", 20, 1000)
			middle()
			for range 10 {
				c.Prompt(c.Server.Filler(500))
			}
		}
		plain := setup{pi: options}.start(t)
		converse(plain, func() { plain.Read("c", 1, 10) })

		c := setup{config: lateEconomy, pi: options}.start(t)
		prices := pricesOf(t, c.Server, options.AgentFiles != nil)
		// missed is what requests have paid for tokens that the cache would have had.
		missed := func(tokens int) float64 { return float64(tokens) * (prices.CacheWrite - prices.CacheRead) / 1e6 }
		var undo string
		converse(c, func() {
			status, old := c.Slash("/auto-compact").Text, 0
			var base int
			_, beyond, _ := strings.Cut(status, "(beyond ")
			_, err := fmt.Sscanf(beyond, "%dK", &base)
			require.NoError(t, err)
			for _, r := range c.Server.Log() {
				old += max(r.Billed.CacheRead-base*1000, 0)
			}
			assertBilled(t, float64(old)*prices.CacheRead/1e6, "has cost", status)

			summary := bill(prices, c.SummarizeNow())
			c.Read("c", 1, 15_000)
			first, second := c.Server.Log().Compactions().Last().Billed, c.Server.Log().Last().Billed
			assertBilled(t, summary+missed(first.CacheWrite), `\n1 .*`, c.Slash("/auto-compact history").Text)
			assertBilled(t, summary+missed(first.CacheWrite)+float64(second.CacheWrite)*prices.CacheWrite/1e6, "compacting costs", status)
			undo = c.Slash("/auto-compact undo").Text
		})

		agent := c.Server.Log().Agent()
		rewrite := missed(agent[len(agent)-10].Billed.CacheWrite)
		assertBilled(t, rewrite, "costs about", undo)
		assertBilled(t, rewrite, `\n2 .*`, c.Slash("/auto-compact history").Text)
		savings := c.Slash("/auto-compact savings").Text
		assertBilled(t, bill(prices, c.Server.Log()), "Spent", savings)
		assertBilled(t, bill(prices, plain.Server.Log()), "Estimates +plain Pi", savings)
		assert.Regexp(t, `Spent .* 1\n`, savings, "an undo is no compaction")
		assert.NotContains(t, savings, "Pi recorded")
	})
}

func TestWithoutACompactionSavingsShowsNoDifference(t *testing.T) {
	t.Parallel()
	c := setup{config: `{"strategy": "ahead"}`, pi: pi.Options{ProjectFiles: map[string]string{"AGENTS.md": strings.Repeat("Be kind. ", 9000)}}}.start(t)
	for i := range 4 {
		c.NewSession()
		c.Read(fmt.Sprint("short", i), 1, 500)
	}
	require.Greater(t, c.Server.Log().Agent()[2].Usage.Cached(), 0.9, "the conversations share their system prompt")

	// Pi warms this one through a pause and after its end, but not while it is closed.
	c.Read("long", 10, 11_000)
	clock.Pause(c.Pi, 10*time.Minute)
	c.Prompt("Go on.")
	file := c.SessionFile()
	c.NewSession()
	clock.Pause(c.Pi, 20*time.Minute)
	c.Resume(file)
	c.Prompt("Go on.")
	clock.Pause(c.Pi, 30*time.Minute)
	require.Len(t, warmings(c.Server.Log()), 2+6)

	text := c.Slash("/auto-compact savings all").Text
	assert.Regexp(t, `Spent +\S+ +1\.00× +0\n`, text)
	assert.InDelta(t, bill(pricesOf(t, c.Server, false), c.Server.Log()), dollarsAfter(t, "Estimates +plain Pi", text), 0.01)
}

func TestEveryAttemptAtASummaryIsInTheHistory(t *testing.T) {
	t.Parallel()
	breaks := provider.Amend(provider.Faithful, func(r *provider.Reply) { r.Breaks = true })
	small := provider.FromCatalogue("anthropic/claude-sonnet-5-5").WithWindow(64_000)
	c := setup{config: `{"strategy": "ahead"}`, server: provider.Config{
		Models: []provider.Model{small}, Summarizer: provider.Sequence(breaks, breaks, provider.Faithful),
	}}.start(t)
	for range 6 {
		c.Prompt(c.Server.Filler(15_000))
	}
	c.SetModel(small.ID)
	c.Prompt("Still there?")

	require.Equal(t, []string{"fold"}, c.Origins(), c.Server.Log())
	require.Len(t, c.Server.Log().With(provider.Failed), 2)
	reported := 0.0
	for _, usage := range c.Branch().Of("usage").Where("kind", "auto-compact") {
		reported += usage.Get("usage.cost.total").Float()
	}
	require.Len(t, c.Branch().Of("usage").Where("kind", "auto-compact"), len(c.Server.Log().Summaries()))
	assert.InEpsilon(t, reported, c.Branch().Of("compaction").Last().Get("details.autoCompact.committed.cost").Float(), 1e-9)
}

func TestASummaryThatIsCutOffIsNotShownAsFree(t *testing.T) {
	type ending struct {
		config string
		script provider.Script
	}
	e2e.In(t, map[string]ending{
		"from the cache":         {`{"strategy": "ahead"}`, provider.Never},
		"by Pi's summarizer":     {`{"strategy": "ahead", "reuseCache": false}`, provider.Never},
		"once it has been begun": {`{"strategy": "ahead", "reuseCache": false}`, provider.Stalled(provider.NewGate(), provider.Faithful)},
	}, func(t *testing.T, ending ending) {
		c := setup{config: ending.config, server: provider.Config{Summarizer: ending.script}}.start(t)
		for _, tokens := range []int{340_000, 15_000, 15_000} {
			c.Prompt(c.Server.Filler(tokens))
		}
		c.Slash("/auto-compact now")
		summary := c.Server.AwaitSummary(1)
		c.Pi = c.Restart()

		assertBilled(t, bill(pricesOf(t, c.Server, false), provider.Log{summary}), `conversation closed\)`, c.Slash("/auto-compact history").Text)
	})
}

func TestTheDollarsOfASubscriptionAreCalledListPrices(t *testing.T) {
	const login = `{%q: {"type": "oauth", "access": "unused", "refresh": "unused", "expires": 99999999999999}}`
	type account struct {
		model        provider.Model
		subscription bool
	}
	e2e.In(t, map[string]account{
		"Claude's plan":                {opus, true},
		"a login that pays for tokens": {provider.FromCatalogue("openrouter/anthropic/claude-opus-5.5"), false},
	}, func(t *testing.T, a account) {
		c := setup{config: economy, model: a.model, pi: pi.Options{AgentFiles: map[string]string{"auth.json": fmt.Sprintf(login, a.model.Provider)}}}.start(t)
		status := c.Slash("/auto-compact").Text
		require.Contains(t, status, "compacting costs")
		assert.Equal(t, a.subscription, strings.Contains(status, "These are list prices"), status)
	})
}

func TestRadiusSaysInEachAnswerWhetherThePlanHasPaid(t *testing.T) {
	e2e.In(t, map[string]string{"plan": "plan", "pay as you go": "payg"}, func(t *testing.T, pool string) {
		c := setup{config: economy, server: provider.Config{Headers: map[string]string{"X-Radius-Credit-Pool": pool}}}.start(t)
		c.Prompt("Hello.")
		assert.Equal(t, pool == "plan", strings.Contains(c.Slash("/auto-compact").Text, "These are list prices"))
	})
}

func TestWithoutPricesSavingsGivesTokens(t *testing.T) {
	t.Parallel()
	const free = `{"providers": {"acme": {"baseUrl": %q, "api": "openai-completions", "apiKey": "unused", "models": [{"id": "model"}]}}}`
	home := setup{config: "{}", model: provider.Model{Cache: true}, pi: pi.Options{Settings: map[string]any{"defaultProvider": "acme"}}}.home(t)
	home.WriteAgentFile("models.json", fmt.Sprintf(free, home.Options.Provider.URL()))
	c := e2e.Open(t, home)
	c.Read("a", 4, 5000)

	sent := c.Server.Log().Usage()
	figures := fmt.Sprintf(` +%.1fK +%.1fK +0\n`, float64(sent.Prompt())/1000+1e-9, float64(sent.Input)/1000+1e-9)
	assert.Regexp(t, "Sent"+figures+"Estimates +plain Pi"+figures, c.Slash("/auto-compact savings").Text)
	assert.Contains(t, c.Slash("/auto-compact set strategy economy").Text, "It changes nothing on acme/model, since Pi has no prices for it.")
}
