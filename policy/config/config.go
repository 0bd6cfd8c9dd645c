// Package config turns the user's configuration files into the settings for a model.
package config

import "pi-compact-ahead/policy/threshold"

// MaxFileBytes is the size of the largest file that is read.
const MaxFileBytes = 1 << 20

// Format names a kind of configuration file.
type Format string

// The formats.
const (
	Own    Format = "own"    // auto-compact.json
	DoomPi Format = "doompi" // DoomPi's config.yaml
)

// File is a configuration file as the host found it.
type File struct {
	Path    string `json:"path"`
	Format  Format `json:"format"`
	Project bool   `json:"project"`
	Size    int64  `json:"size"`
	Data    []byte `json:"data,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Strategy says when to summarize and when to commit.
type Strategy string

// The strategies.
const (
	Ahead  Strategy = "ahead"
	Settle Strategy = "settle"
	Ladder Strategy = "ladder"
)

// Background says whether a summary may run beside the agent's requests.
type Background string

// The background modes.
const (
	Overlap Background = "overlap"
	Idle    Background = "idle"
)

// Summarizer is a model chosen to write summaries.
type Summarizer struct {
	Provider, ID string
	File         string
	Project      bool
}

// Settings is the configuration in force for one model.
type Settings struct {
	Enabled        bool
	DisabledIn     string
	ExcludedBy     string
	Strategy       Strategy
	CompactAt      threshold.CompactAt
	Ratios         [3]float64
	PassTokens     [3]int
	Summarizer     *Summarizer
	Thinking       string
	Background     Background
	TimeoutSeconds int
	CarryTokens    *int
	Recall, Footer bool
}

// Config is what the files say. The zero Config is all defaults.
type Config struct{}

// Load reads files, given lowest priority first.
func Load([]File) (Config, []string) { return Config{}, nil }

// For returns the settings for a model.
func (c Config) For(_, _ string) Settings {
	return Settings{Enabled: true, Strategy: Ahead, Background: Overlap, TimeoutSeconds: 300, Recall: true, Footer: true}
}
