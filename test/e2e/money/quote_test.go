package money_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// caching has a cent for each thousand tokens of input, and a hundredth of that for cached ones.
const caching = `{"providers": {"acme": {"baseUrl": %q, "api": %q, "apiKey": "unused", "models": [{"id": "model", "reasoning": true,
	"contextWindow": 1000000, "cost": {"input": 10, "output": 0, "cacheRead": 0.1, "cacheWrite": %g}}]}}}`

// ownAPI is chat completions under a name that we do not know.
const ownAPI = `import { getApiProvider } from "@earendil-works/pi-ai/compat";

const api = "openai-completions";
const streamSimple = (model, context, options) => getApiProvider(api).streamSimple({ ...model, api }, context, options);

export default (pi) => pi.registerProvider("acme", { api: "own", streamSimple });`

func TestTheQuoteIsForWhatIsBought(t *testing.T) {
	const completions = string(provider.Completions)
	type terms struct {
		api, thinking string
		cacheWrite    float64
		reason        string
		restart       bool
	}
	e2e.In(t, map[string]terms{
		"from the cache":                  {api: completions, thinking: "medium"},
		"a price for writing under input": {api: completions, thinking: "medium", cacheWrite: 0.5},
		"one that is never charged":       {api: completions, thinking: "medium", cacheWrite: 15},
		"another thinking level":          {api: completions, thinking: "low", reason: "its thinking level differs"},
		"after a restart":                 {api: completions, thinking: "medium", restart: true, reason: "no request to this model"},
		"an API that cannot be resent on": {api: "own", thinking: "medium", reason: "cannot be sent again"},
	}, func(t *testing.T, terms terms) {
		server := provider.Start(t, provider.Config{
			Models: []provider.Model{{Cache: true, Reasoning: true, Window: 1_000_000}}, Agent: provider.Say("Done."),
		})
		c := e2e.Open(t, pi.NewHome(t, pi.Options{
			Provider: server, Extension: pi.Root(t), Extensions: map[string]string{"own.ts": ownAPI},
			AgentFiles: map[string]string{
				"models.json":        fmt.Sprintf(caching, server.URL(), terms.api, terms.cacheWrite),
				"compact-ahead.json": fmt.Sprintf(`{"strategy": "economy", "thinking": %q}`, terms.thinking),
			},
			Settings: map[string]any{
				"defaultProvider": "acme", "defaultModel": "model", "defaultThinkingLevel": "medium",
				"compaction": map[string]any{"keepRecentTokens": 4000},
			},
		}))
		for _, words := range []int{60_000, 4000} {
			require.Equal(t, "Done.", c.Prompt(strings.Repeat("abc ", words)).Text, server.Log())
		}
		if terms.restart {
			c.Pi = c.Restart()
		}
		spent := c.Do(pi.Command{"type": "get_session_stats"}).Get("cost").Float()
		assert.InEpsilon(t, spent, dollarsAfter(t, "plain Pi", c.Slash("/auto-compact savings").Text), 0.05)
		quote := dollarsAfter(t, "compacting costs", c.Slash("/auto-compact").Text)

		summaries := c.SummarizeNow()

		require.Len(t, summaries, 1)
		usage := summaries.Last().Usage
		bought := (10*float64(usage.Input) + 0.1*float64(usage.CacheRead)) / 1e6
		// The rest is for the 20K that are new to the cache afterwards: the summary, what is kept and what is read again.
		assert.InEpsilon(t, bought+0.205, quote, 0.05)
		assert.Equal(t, terms.reason == "", summaries.Last().FromCache)
		status := strings.Join(strings.Fields(c.Slash("/auto-compact").Text), " ")
		assert.Equal(t, terms.reason != "", strings.Contains(status, "Cache not used"), status)
		assert.Contains(t, status, terms.reason)
	})
}
