package config

import (
	"cmp"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/protocol"
)

// Strategy says when to summarize and when to commit.
type Strategy string

// The strategies.
const (
	Auto    Strategy = "auto"
	Ahead   Strategy = "ahead"
	Settle  Strategy = "settle"
	Ladder  Strategy = "ladder"
	Economy Strategy = "economy"
)

// Strategies lists them, from the one that compacts latest.
var Strategies = []Strategy{Ladder, Settle, Ahead, Auto, Economy}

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
	// Level is the thinking level that was written after the name, if any.
	Level string
	// File is the path of the file that chose it, and Project says that the file is a project's.
	File    string
	Project bool
	// Shared says that other packages use the file too, so a name that is no model's may be a secret of theirs.
	Shared bool
}

// String spells the model as it is typed. It is empty for nil.
func (s *Summarizer) String() string {
	if s == nil {
		return ""
	}
	return strings.TrimSuffix(s.ref().String()+":"+s.Level, ":")
}

func (s *Summarizer) ref() protocol.ModelRef {
	if s == nil {
		return protocol.ModelRef{}
	}
	return protocol.ModelRef{Provider: s.Provider, ID: s.ID}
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
	// MinTokens is the size under which prices bring no compaction forward, or 0 for the strategy's own.
	MinTokens int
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
	// TimeoutSet says that a file set TimeoutSeconds.
	TimeoutSet bool
	// ReuseCache lets a summary be written from the provider's cache of the conversation.
	ReuseCache bool
	// Instructions go with every request for a summary.
	Instructions string

	// CarryTokens is nil for the default budget.
	CarryTokens                    *int
	Recall, Footer, KeepTranscript bool
	// AnswerTools and StateTools are valid globs of tool names, as the user wrote them. Callers must not change them.
	AnswerTools, StateTools []string
}

// draft is Settings while the keys are applied, with the values that For has yet to work into it.
type draft struct {
	Settings
	exclude []string
	from    map[string]origin
}

// origin is the file that sets a key, and the pattern of the override in it, if one does.
type origin struct{ file, override string }

func defaults() draft {
	return draft{from: map[string]origin{}, Settings: Settings{
		Enabled: true, Strategy: Auto, TimeoutSeconds: 300, ReuseCache: true, Recall: true, Footer: true, KeepTranscript: true,
		AnswerTools: []string{"question", "questionnaire", "ask_user*", "ask-user*", "askuser*"},
		StateTools:  []string{"todo*", "update_plan"},
	}}
}

// For returns the settings for a model.
func (c Config) For(provider, id string) Settings { return c.resolve(provider, id).Settings }

func (c Config) resolve(provider, id string) draft {
	var override layer
	if i := slices.IndexFunc(c.overrides(), func(o layer) bool { return matches(o["model"].value.(string), provider, id) }); i >= 0 {
		override = c.overrides()[i]
	}
	d := c.base()
	override.applyTo(&d)
	c.flag.applyTo(&d)
	if d.Strategy == Ladder && !override.choosesSummarizer() {
		c.planning.applyTo(&d)
	}

	d.TimeoutSet = c.top.has("timeoutSeconds")
	if !d.Enabled {
		d.DisabledIn = d.from["enabled"].file
	}
	if i := slices.IndexFunc(d.exclude, func(pattern string) bool { return matches(pattern, provider, id) }); i >= 0 {
		d.ExcludedBy = d.exclude[i]
	}
	// The key thinking beats a :level, unless only the :level is this model's own.
	if s := d.Summarizer; s != nil && s.Level != "" && (d.Thinking == "" || override.has("summarizer") && !override.has("thinking")) {
		d.Thinking, d.from["thinking"] = s.Level, d.from["summarizer"]
	}
	d.FallbackBackground = cmp.Or(d.Background, c.defaultBackground(provider, provider))
	d.Background = cmp.Or(d.Background, c.defaultBackground(provider, cmp.Or(d.Summarizer.ref().Provider, provider)))
	return d
}

// base is what holds before any override.
func (c Config) base() draft {
	d := defaults()
	if c.doomPiLadder != "" {
		d.Strategy, d.from["strategy"] = Ladder, origin{file: c.doomPiLadder}
	}
	c.top.applyTo(&d)
	return d
}

func (c Config) overrides() []layer {
	overrides, _ := c.top["overrides"].value.([]layer)
	return overrides
}

func (c Config) mayUseLadder() bool {
	return c.base().Strategy == Ladder || slices.ContainsFunc(c.overrides(), func(o layer) bool { return o["strategy"].value == Ladder })
}

// Unused says why the strategy in force ignores a key, with the key as its subject. It is empty if it does not.
func (s *Settings) Unused(key string) string {
	switch {
	case key == "compactAt.minTokens" && s.Strategy != Auto && s.Strategy != Economy:
		return "has no effect unless the strategy is auto or economy"
	case key == "compactAt.minTokens" && s.Strategy == Auto && s.CompactAt != threshold.CompactAt{}:
		return "has no effect under auto while compactAt sets the threshold. To use both, set the strategy to economy"
	case strings.HasPrefix(key, "thresholds.") && s.Strategy != Ladder:
		return "has no effect unless the strategy is ladder"
	case strings.HasPrefix(key, "compactAt") && s.Strategy == Ladder:
		return "has no effect under the strategy ladder. Set thresholds.pass1, pass2 and pass3 instead, or choose another strategy"
	case s.Strategy == Settle && (key == "summarizer" || key == "thinking" || key == "instructions"):
		return "has no effect on the summaries that Pi writes under the strategy settle. To use it, set the strategy to auto"
	default:
		return ""
	}
}
