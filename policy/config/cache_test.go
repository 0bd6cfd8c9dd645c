package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func setupFor(event protocol.Configured) config.Setup {
	var store config.Store
	store.Configure(event)
	return store.Setup()
}

func TestACacheLastsAsItsProviderDocuments(t *testing.T) {
	const (
		usual, half, hour, day = 5 * time.Minute, 30 * time.Minute, time.Hour, 24 * time.Hour
		completions, responses = "openai-completions", "openai-responses"
	)
	for _, c := range []struct {
		model, api  string
		short, long time.Duration
	}{
		{"gateway/any", "anthropic-messages", usual, hour},
		{"amazon-bedrock/us.anthropic.claude-opus-5-5", "bedrock-converse-stream", usual, hour},
		{"openai/gpt-5.5", responses, usual, day},
		{"openai/gpt-4.7", responses, usual, day},
		{"openai/gpt-5.6-sol", responses, half, half},
		{"openai/GPT-6", responses, half, half},
		{"openai-codex/gpt-5.5", "openai-codex-responses", usual, usual},
		{"azure/gpt-35-turbo", "azure-openai-responses", usual, usual},
		{"deepseek/any", completions, 3 * hour, day},
		{"openrouter/deepseek/deepseek-v4-pro", completions, 3 * hour, day},
		{"together/deepseek-ai/DeepSeek-V4", completions, usual, day},
		{"groq/any", completions, 2 * hour, day},
	} {
		event := protocol.Configured{Wire: protocol.Wire{API: c.api}}
		event.Model.Provider, event.Model.ID, _ = strings.Cut(c.model, "/")
		assert.Equal(t, c.short.Milliseconds(), setupFor(event).CacheLifetimeMs, c.model)
		event.LongRetention = true
		assert.Equal(t, c.long.Milliseconds(), setupFor(event).CacheLifetimeMs, "%s, with a long retention", c.model)
		event.CacheLifetimeMs = 7000
		assert.EqualValues(t, 7000, setupFor(event).CacheLifetimeMs, "%s, with a figure in the catalogue", c.model)
	}
}

func TestAWriteThatLastsAnHourCostsTwiceTheInput(t *testing.T) {
	event := protocol.Configured{Wire: protocol.Wire{API: "anthropic-messages"}, Prices: protocol.Prices{
		Base: protocol.Rates{Input: 4, CacheWrite: 5}, Tiers: []protocol.Tier{{Rates: protocol.Rates{Input: 8, CacheWrite: 10}}},
	}}
	writes := func(long bool) []float64 {
		event.LongRetention = long
		prices := setupFor(event).Prices
		return []float64{prices.Base.CacheWrite, prices.Tiers[0].Rates.CacheWrite}
	}
	assert.Equal(t, []float64{8, 16}, writes(true))
	assert.Equal(t, []float64{5, 10}, writes(false))
}
