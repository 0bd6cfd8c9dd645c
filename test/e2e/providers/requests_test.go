package providers_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestASummaryIsSentWithTheTokenOfTheMoment(t *testing.T) {
	t.Parallel()
	var token atomic.Value
	server := provider.Start(t, provider.Config{Token: func() string { return token.Load().(string) }})
	home := pi.NewHome(t, pi.Options{Provider: server, Extension: pi.Root(t), Settings: object{"compaction": object{"keepRecentTokens": 4000}}})
	issue := func(next string) {
		token.Store(next)
		home.WriteAgentFile("token", next)
	}
	models, err := os.ReadFile(filepath.Join(home.AgentDir, "models.json"))
	require.NoError(t, err)
	key := `"authHeader":true,"apiKey":"!cat ` + filepath.Join(home.AgentDir, "token") + `"`
	home.WriteAgentFile("models.json", strings.Replace(string(models), `"apiKey":"unused"`, key, 1))

	issue("first")
	c := e2e.Open(t, home)
	c.Read("a", 4, 3000)
	issue("second")
	assert.Equal(t, provider.Answered, c.SummarizeNow().Last().Outcome)
}

func TestASummaryNamesItsSenderAsPiWould(t *testing.T) {
	type sender struct {
		provider, header, unasked, asked string
	}
	e2e.In(t, map[string]sender{
		"Copilot":    {"github-copilot", "X-Initiator", "agent", "user"},
		"OpenRouter": {"openrouter", "HTTP-Referer", "https://pi.dev", "https://pi.dev"},
		"OpenCode":   {"opencode", "X-Opencode-Client", "pi", "pi"},
	}, func(t *testing.T, s sender) {
		c := e2e.StartWith(t, `{"compactAt": 20000}`, provider.Config{Models: []provider.Model{{Provider: s.provider, Cache: true}}}, pi.Options{})
		c.Read("a", 7, 3000)
		require.NotEmpty(t, c.Server.Log().Summaries())
		unasked := c.Server.Log().Summaries()[0].Header
		assert.Equal(t, s.unasked, unasked.Get(s.header))
		assert.Equal(t, c.Server.Log()[0].Header.Get("User-Agent"), unasked.Get("User-Agent"))
		c.Read("b", 2, 3000)
		assert.Equal(t, s.asked, c.SummarizeNow().Last().Header.Get(s.header))
	})
}

func thinkingOn(model string) provider.Config {
	return provider.Config{
		Models: []provider.Model{provider.FromCatalogue(model).WithWindow(128_000)},
		Agent:  provider.Thinking("What next?", provider.Worker()),
	}
}

// Checks promise 9 in docs/promises.md.
func TestARunFinishesAfterThinkingWasTurnedOff(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{}`, thinkingOn("anthropic/claude-haiku-5-5"), pi.Options{})
	c.Read("a", 4, 3000)
	c.SummarizeNow()
	c.Do(pi.Command{"type": "set_thinking_level", "level": "off"})
	c.Server.SetAgent(provider.Worker())
	requireCompacted(c)
	assert.NotContains(t, c.Server.Log().Last().Fields["thinking"], "drop_block")
}

func TestASummaryIsNotAskedOfACacheThatMustMiss(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{}`, thinkingOn("anthropic/claude-haiku-4-5"), pi.Options{})
	c.Read("a", 30, 500)
	assert.False(t, c.SummarizeNow().Last().FromCache)
	assert.Contains(t, c.Slash("/auto-compact status").Text, "drops its thinking")

	c.Read("b", 30, 500)
	c.Prompt("One short question.")
	summary := c.SummarizeNow().Last()
	assert.True(t, summary.FromCache)
	assert.Greater(t, summary.Usage.Cached(), 0.8)
}

func TestANumberInAnErrorIsNotTakenForItsStatus(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{"enabled": false}`,
		provider.Config{Summarizer: provider.Always(provider.Reply{Status: 400, Text: "No quota for 240135 tokens."})},
		pi.Options{Settings: object{"compaction": object{"keepRecentTokens": 4000, "reserveTokens": 100_000}}})
	c.Read("a", 4, 6000)
	// Only a summary that goes before any request can be put off for a 401. Opening a conversation near Pi's limit starts one.
	c.Home.WriteAgentFile("auto-compact.json", `{"compactAt": 16000}`)
	c.Pi = c.Restart()
	c.AwaitNotice("240135 tokens")
}
