package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/replay"
)

func TestFlags(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "try.json"), []byte("\uFEFF"+`{"carryTokens": 0}`), 0o600))

	p, err := parseFlags(t.Context(), []string{
		"--called-from", dir, "talk.jsonl", "--window", "500K", "--threshold", "75k", "--config", "try.json", "--strategies", "ahead",
	})

	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "talk.jsonl")}, p.files)
	assert.Equal(t, []replay.Strategy{replay.Plain, "ahead"}, p.strategies)
	assert.Equal(t, 500_000, p.setup.Model.Window)
	assert.Equal(t, map[string]any{"carryTokens": 0.0, "compactAt": map[string]any{"percent": 15.0}}, p.setup.Config)
}

func TestFlagsChangeTheCataloguesModel(t *testing.T) {
	p, err := parseFlags(t.Context(), []string{
		"--model", "openai/gpt-6.2-sol", "--prices", "1,5,0.1,1.25", "--cache-lifetime", "1h", "--reread", "15K", "--strategies", "economy",
	})

	require.NoError(t, err)
	assert.Equal(t, price.Model{
		Name: "openai/gpt-6.2-sol", Window: 272_000, CacheLifetime: time.Hour,
		Prices: price.List{Rates: price.Rates{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25}},
	}, p.setup.Model)
	assert.Equal(t, 15_000, p.setup.Reread)
	assert.Equal(t, []replay.Strategy{replay.Plain, "economy"}, p.strategies)
}

func TestTracesHaveHarderDefaults(t *testing.T) {
	p, err := parseFlags(t.Context(), []string{"--traces", "sizes.jsonl", "--summary-tokens", "900", "--model", "openai/gpt-6.2-sol"})

	require.NoError(t, err)
	assert.True(t, p.setup.Pauses)
	assert.Equal(t, 30*time.Minute, p.setup.Model.CacheLifetime)
	assert.Equal(t, []int{15_000, 900, 1000}, []int{p.setup.Reread, p.setup.SummaryTokens, p.setup.SummaryThinking})
}

func TestBadFlagsAreNamed(t *testing.T) {
	for _, args := range [][]string{
		{"--window", "200"},
		{"--keep", "2M"},
		{"--threshold", "0.4"},
		{"--threshold", "3M"},
		{"--threshold", "NaN%"},
		{"--config", "missing.json"},
		{"--strategies", "eager"},
		{"--chars-per-token", "0"},
		{"--summary-turns", "0"},
		{"--summary-growth", "-1"},
		{"--reread", "lots"},
		{"--model", "claude-opus-5-5"},
		{"--prices", "4,20"},
		{"--prices", "4,20,NaN,5"},
		{"--cache-lifetime", "5s"},
		{"--only", "chart"},
		{"--check", "3"},
		{"--traces", "sizes.jsonl", "--questions"},
	} {
		_, err := parseFlags(t.Context(), append([]string{"--model", "anthropic/claude-opus-5-5"}, args...))
		assert.ErrorContains(t, err, args[0])
	}
}
