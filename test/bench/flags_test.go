package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/replay"
)

func TestFlags(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "try.json"), []byte("\uFEFF"+`{"carryTokens": 0}`), 0o600))

	p, err := parseFlags([]string{
		"--called-from", dir, "talk.jsonl", "--window", "1M", "--threshold", "150k", "--config", "try.json", "--strategies", "ahead",
	})

	require.NoError(t, err)
	assert.Equal(t, []string{filepath.Join(dir, "talk.jsonl")}, p.files)
	assert.Equal(t, []replay.Strategy{replay.Plain, "ahead"}, p.strategies)
	assert.Equal(t, 1_000_000, p.setup.Window)
	assert.Equal(t, map[string]any{"carryTokens": 0.0, "compactAt": map[string]any{"percent": 15.0}}, p.setup.Config)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for _, args := range [][]string{
		{"--window", "200"},
		{"--threshold", "0.4"},
		{"--threshold", "300K"},
		{"--threshold", "NaN%"},
		{"--config", "missing.json"},
		{"--strategies", "eager"},
		{"--chars-per-token", "0"},
		{"--summary-turns", "0"},
		{"--only", "chart"},
	} {
		_, err := parseFlags(args)
		assert.ErrorContains(t, err, args[0])
	}
}
