package config

import (
	"cmp"
	"slices"
	"strings"

	"pi-compact-ahead/policy/threshold"
)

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

const defaultTimeoutSeconds = 300

// oneSlotProviders are local servers that usually answer one request at a time.
var oneSlotProviders = []string{"llama.cpp", "ollama", "lmstudio"}

// Summarizer is a model chosen to write summaries.
type Summarizer struct {
	Provider, ID string
	// File is the path of the file that chose it, and Project says that the file is a project's.
	File    string
	Project bool
}

// Settings is the configuration in force for one model.
type Settings struct {
	// Enabled is the key of that name alone. When it is false, DisabledIn is the path of the file that says so.
	Enabled    bool
	DisabledIn string
	// ExcludedBy is the first pattern of exclude that matches the model, if any does.
	ExcludedBy string

	Strategy  Strategy
	CompactAt threshold.CompactAt
	// Ratios and PassTokens are for [threshold.Ladder], with zero where they are unset.
	Ratios     [3]float64
	PassTokens [3]int

	// Summarizer is nil for the active model, and Thinking is empty for the active level.
	Summarizer *Summarizer
	Thinking   string
	Background Background
	// FallbackBackground takes the place of Background when Summarizer is unusable and the active model summarizes.
	FallbackBackground Background
	// TimeoutSeconds is at most a day, so it fits a JavaScript timer.
	TimeoutSeconds int

	// CarryTokens is nil for the default budget.
	CarryTokens    *int
	Recall, Footer bool
}

// For returns the settings for a model.
func (c Config) For(provider, id string) Settings {
	var own override
	if i := slices.IndexFunc(c.overrides, func(o override) bool { return o.models.matches(provider, id) }); i >= 0 {
		own = c.overrides[i]
	}
	s := Settings{
		Enabled:    !c.disabled,
		DisabledIn: c.disabledIn,
		Strategy:   cmp.Or(own.strategy, c.baseStrategy()),
		CompactAt: threshold.CompactAt{
			Percent: cmp.Or(own.compactAt.Percent, c.compactAt.Percent),
			Tokens:  cmp.Or(own.compactAt.Tokens, c.compactAt.Tokens),
		},
		Ratios:         c.ratios,
		PassTokens:     own.tokens,
		TimeoutSeconds: cmp.Or(c.timeoutSeconds, defaultTimeoutSeconds),
		CarryTokens:    c.carryTokens,
		Recall:         !c.noRecall,
		Footer:         !c.noFooter,
	}
	if i := slices.IndexFunc(c.exclude, func(g glob) bool { return g.matches(provider, id) }); i >= 0 {
		s.ExcludedBy = string(c.exclude[i])
	}

	chosen := c.summarizing
	if s.Strategy == Ladder {
		chosen = cmp.Or(chosen, c.planning)
	}
	if chosen.model != (Summarizer{}) {
		s.Summarizer = &chosen.model
	}
	s.Thinking = cmp.Or(chosen.thinking, chosen.suffix)

	background := cmp.Or(own.background, c.background)
	s.Background = cmp.Or(background, defaultBackground(provider, cmp.Or(chosen.model.Provider, provider)))
	s.FallbackBackground = cmp.Or(background, defaultBackground(provider, provider))
	return s
}

// baseStrategy is the strategy of a model that no override gives one.
func (c Config) baseStrategy() Strategy {
	if c.doomPiLadder {
		return cmp.Or(c.strategy, Ladder)
	}
	return cmp.Or(c.strategy, Ahead)
}

func (c Config) mayUseLadder() bool {
	return c.baseStrategy() == Ladder || slices.ContainsFunc(c.overrides, func(o override) bool { return o.strategy == Ladder })
}

// defaultBackground waits for idleness only where a summary would take the slot that the agent needs.
func defaultBackground(agentProvider, summaryProvider string) Background {
	if strings.EqualFold(agentProvider, summaryProvider) && slices.Contains(oneSlotProviders, strings.ToLower(agentProvider)) {
		return Idle
	}
	return Overlap
}
