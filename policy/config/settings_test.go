package config_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, provider, id string
		want                  bool
	}{
		{"claude-*", "anthropic", "claude-opus-4-7", true},
		{"claude", "anthropic", "claude-opus-4-7", false},
		{"CLAUDE-*", "anthropic", "Claude-Opus", true},
		{"OpenAI/*", "openai", "gpt-5", true},
		{"openai/*", "azure", "gpt-5", false},
		{"openai*", "openai", "gpt-5", false},
		{"*/gpt-5", "azure", "gpt-5", true},
		{"gpt-?", "openai", "gpt-5", true},
		{"gpt-?", "openai", "gpt-55", false},
		{"gpt-4.1", "openai", "gpt-4x1", false},
		{"opus-4-[6-9]", "anthropic", "opus-4-6", true},
		{"opus-4-[6-9]", "anthropic", "opus-4-5", false},
		{"opus-4-[!5]", "anthropic", "opus-4-6", true},
		{"opus-4-[!5]", "anthropic", "opus-4-5", false},
		{"claude-{opus,sonnet}-*", "anthropic", "claude-sonnet-4", true},
		{"claude-{opus,sonnet}-*", "anthropic", "claude-haiku-4", false},
		{"qwen3:*", "ollama", "qwen3:8b", true},
		{"*", "openrouter", "meta/llama", false},
		{"**", "openrouter", "meta/llama", true},
		{"openrouter/*", "openrouter", "meta/llama", false},
		{"openrouter/**", "openrouter", "meta/llama", true},
		{"meta/llama", "openrouter", "meta/llama", false},
		{"**/llama", "openrouter", "meta/llama", true},
	} {
		t.Run(test.pattern+" on "+test.provider+" "+test.id, func(t *testing.T) {
			text := fmt.Sprintf(`{"exclude": [%q], "overrides": [{"model": %[1]q, "strategy": "settle"}]}`, test.pattern)
			got := clean(t, own(text)).For(test.provider, test.id)
			assert.Equal(t, test.want, got.ExcludedBy == test.pattern, "exclude")
			assert.Equal(t, test.want, got.Strategy == config.Settle, "overrides")
		})
	}
}

func TestOnlyTheFirstMatchingOverrideApplies(t *testing.T) {
	loaded := clean(t, own(`{"compactAt": {"percent": 30, "tokens": 90000}, "overrides": [
		{"model": "*opus*", "tokens": {"pass1": 75000}, "compactAt": {"percent": 60}},
		{"model": "claude-*", "tokens": {"pass2": 99000}, "strategy": "settle", "background": "idle"}]}`))

	want := loaded.For("openai", "gpt-5")
	assert.Equal(t, threshold.CompactAt{Percent: 30, Tokens: 90_000}, want.CompactAt)
	want.PassTokens, want.CompactAt.Percent = [3]int{75_000}, 60
	assert.Equal(t, want, opus(loaded))

	second := loaded.For("anthropic", "claude-haiku")
	assert.Equal(t, [3]int{0, 99_000}, second.PassTokens)
	assert.Equal(t, config.Settle, second.Strategy)
	assert.Equal(t, config.Idle, second.Background)
}

func TestAnOverrideSetsHowItsModelIsSummarized(t *testing.T) {
	loaded := clean(t, own(`{"model": "acme/small", "instructions": "Be brief.", "carryTokens": 8000, "overrides": [
		{"model": "claude-*", "summarizer": "acme/large", "thinking": "low", "carryTokens": 0, "reuseCache": false,
		 "instructions": "", "compactAt": {"minTokens": "50k"}}]}`))
	want := loaded.For("openai", "gpt-5")
	assert.Equal(t, "acme small ", summarizer(want))
	assert.Equal(t, "Be brief.", want.Instructions)
	want.Summarizer.ID, want.Thinking, want.CarryTokens = "large", "low", new(0)
	want.ReuseCache, want.Instructions, want.MinTokens = false, "", 50_000
	assert.Equal(t, want, opus(loaded))
}

func TestAnOverridesLevelBeatsTheTopLevels(t *testing.T) {
	for _, test := range [][3]string{
		{`model: a/top:high`, `summarizer: a/own`, "a own "},
		{`model: a/top:high`, `thinking: low`, "a top low"},
		{`thinking: high`, `summarizer: a/own`, "a own high"},
		{`thinking: high`, `summarizer: a/own:low`, "a own low"},
		{`thinking: high`, `summarizer: a/own:low, thinking: max`, "a own max"},
	} {
		assert.Equal(t, test[2], summarizer(opus(clean(t, own("{"+test[0]+", overrides: {model: *, "+test[1]+"}}")))), test)
	}
}

func TestOverridesMoveTheLaddersPasses(t *testing.T) {
	for name, test := range map[string]struct {
		tokens           string
		window, baseline int
		want             [3]int
	}{
		"lower wins":        {"pass1: 75000, pass2: 150000, pass3: 200000", 1_000_000, 0, [3]int{75_000, 150_000, 200_000}},
		"higher is ignored": {"pass1: 500000", 200_000, 0, [3]int{100_000, 150_000, 183_616}},
		"kept in order":     {"pass1: 200000, pass2: 75000", 1_000_000, 0, [3]int{200_000, 200_000, 800_000}},
		"at the baseline":   {"pass1: 90000, pass2: 150000", 1_000_000, 90_000, [3]int{290_000, 290_000, 890_000}},
	} {
		t.Run(name, func(t *testing.T) {
			s := opus(clean(t, doom(block("overrides: [{model: '*', tokens: {"+test.tokens+"}}]"))))
			ladder := threshold.Ladder{Window: test.window, Baseline: test.baseline, Reserve: 16_384, Ratios: s.Ratios, Tokens: s.PassTokens}
			assert.Equal(t, test.want, ladder.Passes())
		})
	}
}

// summarizer shows who summarizes, as "provider id level".
func summarizer(s config.Settings) string {
	if s.Summarizer == nil {
		return "active " + s.Thinking
	}
	return s.Summarizer.Provider + " " + s.Summarizer.ID + " " + s.Thinking
}

func TestModelReferences(t *testing.T) {
	for members, want := range map[string]string{
		"model: acme/Small":                     "acme Small ",
		"model: acme/small:xhigh":               "acme small xhigh",
		"model: acme/small:high, thinking: off": "acme small off",
		"thinking: low, model: acme/small:high": "acme small low",
		"model: ollama/qwen3:8b":                "ollama qwen3:8b ",
		"model: ollama/qwen3:8b:max":            "ollama qwen3:8b max",
		"model: openrouter/meta/llama:free":     "openrouter meta/llama:free ",
	} {
		assert.Equal(t, want, summarizer(opus(clean(t, doom(block(members))))), members)
	}
	replaced := clean(t, own(`{"model": "acme/small:high"}`), project(`{"model": "acme/large"}`))
	assert.Equal(t, "acme large ", summarizer(opus(replaced)), "a suffix goes with its model")
}

func TestThePlanningModelIsTheLaddersFallback(t *testing.T) {
	planning := doom("modes:\n  planning:\n    subagents: {model: acme/planner, thinking: low, tools: [read]}\n")
	for name, test := range map[string]struct {
		later protocol.ConfigFile
		want  string
	}{
		"a block":            {repo(block("")), "acme planner low"},
		"ladder by key":      {own(`{"strategy": "ladder"}`), "acme planner low"},
		"ladder by override": {own(`{"overrides": [{"model": "*", "strategy": "ladder"}]}`), "acme planner low"},
		"ladder for others":  {own(`{"overrides": [{"model": "gpt-*", "strategy": "ladder"}]}`), "active "},
		"ahead":              {own(`{}`), "active "},
		"a model is set":     {repo(block("model: acme/small")), "acme small "},
		"a level is set":     {repo(block("thinking: high")), "active high"},
		"an override's own":  {own(`{"strategy": "ladder", "overrides": [{"model": "*", "thinking": "max"}]}`), "active max"},
		"key by key":         {repo(block("") + "  planning: {subagents: {thinking: max}}"), "acme planner max"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, summarizer(opus(clean(t, planning, test.later)))) })
	}
}

func TestAMistakeInThePlanningModelMattersOnlyIfItIsUsed(t *testing.T) {
	planning := doom("modes:\n  planning:\n    subagents: {model: planner}\n")
	clean(t, planning)
	_, problem := oneProblem(t, planning, repo(block("")))
	assert.Contains(t, problem, "config.yaml, line 3: modes.planning.subagents.model")
}

func TestBackgroundIsIdleWhereTheAgentNeedsTheOnlySlot(t *testing.T) {
	for _, test := range []struct {
		provider, text string
		want, fallback config.Background
	}{
		{"llama.cpp", `{}`, config.Idle, config.Idle},
		{"ollama", `{}`, config.Idle, config.Idle},
		{"lmstudio", `{}`, config.Idle, config.Idle},
		{"ollama", `{"background": "overlap"}`, config.Overlap, config.Overlap},
		{"ollama", `{"model": "acme/small"}`, config.Overlap, config.Idle},
		{"acme", `{"model": "ollama/small"}`, config.Overlap, config.Overlap},
	} {
		got := clean(t, own(test.text)).For(test.provider, "m")
		assert.Equal(t, test.want, got.Background, test)
		assert.Equal(t, test.fallback, got.FallbackBackground, test)
	}
}
