package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestDefaults(t *testing.T) {
	assert.Equal(t, config.Settings{
		Enabled: true, Strategy: config.Auto, Background: config.Overlap, FallbackBackground: config.Overlap,
		TimeoutSeconds: 300, ReuseCache: true, Recall: true, Footer: true, KeepTranscript: true,
		AnswerTools: []string{"question", "questionnaire", "ask_user*", "ask-user*", "askuser*"}, StateTools: []string{"todo*", "update_plan"},
	}, opus(clean(t)))
}

func TestEveryKey(t *testing.T) {
	assert.Equal(t, config.Settings{
		DisabledIn: "auto-compact.json", ExcludedBy: "*-4-7",
		Strategy: config.Ladder, CompactAt: threshold.CompactAt{Percent: 40, Tokens: 150_000},
		Ratios: [3]float64{0.4, 0.6, 0.9}, PassTokens: [3]int{75_000},
		Summarizer: &config.Summarizer{Provider: "acme", ID: "small", File: "auto-compact.json"}, Thinking: "low",
		Background: config.Idle, FallbackBackground: config.Idle, TimeoutSeconds: 60, CarryTokens: new(8000),
		MinTokens: 55_555, TimeoutSet: true, Instructions: "Keep paths, and ids.",
		AnswerTools: []string{"poll_*"}, StateTools: []string{"plan", "notes"},
	}, opus(clean(t, own(sampleJSON))))
}

func TestEveryDoomPiKey(t *testing.T) {
	want := opus(config.Config{})
	want.Strategy, want.Thinking = config.Ladder, "high"
	want.Ratios, want.PassTokens = [3]float64{0.4}, [3]int{75_000, 150_000, 200_000}
	want.Summarizer = &config.Summarizer{Provider: "acme", ID: "small", Level: "high", File: "config.yaml", Shared: true}
	assert.Equal(t, want, opus(clean(t, doom(sampleYAML))))
}

func TestZeroCarryTokensIsNotTheDefault(t *testing.T) {
	assert.Equal(t, new(0), opus(clean(t, own(`{"carryTokens": 8000}`), project(`{"carryTokens": 0}`))).CarryTokens)
}

func TestADefaultThatIsWrittenDownCountsAsSet(t *testing.T) {
	assert.True(t, opus(clean(t, own(`{"timeoutSeconds": 300}`))).TimeoutSet)
}

func TestAnEmptyListOfToolsIsNotTheDefault(t *testing.T) {
	got := opus(clean(t, own(`{"answerTools": "poll", "stateTools": []}`), project(`{"answerTools": []}`)))
	assert.Empty(t, got.AnswerTools)
	assert.Empty(t, got.StateTools)
}

func TestCompactAtAloneIsTheWholeThreshold(t *testing.T) {
	const window = 200_000
	earlier := own(`{"compactAt": {"percent": 30, "tokens": 50000, "minTokens": 44000}}`)
	for text, want := range map[string]int{`"150k"`: 150_000, `150,000`: 150_000, `"40%"`: 80_000, `40 %`: 80_000} {
		for _, later := range []string{`{"compactAt": ` + text + `}`, `{"overrides": [{"model": "*", "compactAt": ` + text + `}]}`} {
			got := opus(clean(t, earlier, project(later)))
			assert.Equal(t, want, threshold.For(window, got.CompactAt).Tokens, later)
			assert.Equal(t, 44_000, got.MinTokens, later)
		}
	}
}

func TestLaterFilesWinKeyByKey(t *testing.T) {
	got := opus(clean(t,
		doom(block("enabled: false, thinking: low, thresholds: {pass1: 0.1, pass2: 0.2, pass3: 0.3}")),
		repo(block("thresholds: {pass2: 0.5, pass3: 0.6}")),
		own(`{"thresholds": {"pass3": 0.9}, "compactAt": {"percent": 30, "tokens": 90000}, "footer": false}`),
		project(`{"enabled": true, "compactAt": {"percent": 60}, "model": "acme/small", "footer": null}`),
	))
	assert.True(t, got.Enabled)
	assert.Empty(t, got.DisabledIn)
	assert.False(t, got.Footer, "null sets nothing")
	assert.Equal(t, "low", got.Thinking)
	assert.Equal(t, [3]float64{0.1, 0.5, 0.9}, got.Ratios)
	assert.Equal(t, threshold.CompactAt{Percent: 60, Tokens: 90_000}, got.CompactAt)
	assert.Equal(t, &config.Summarizer{Provider: "acme", ID: "small", File: ".pi/auto-compact.json", Project: true}, got.Summarizer)
}

func TestListsAreReplacedWhole(t *testing.T) {
	global := doom(block("overrides: [{model: 'claude-*', tokens: {pass1: 75000}}]"))
	assert.Equal(t, [3]int{75_000}, opus(clean(t, global, repo(block("enabled: true")))).PassTokens)
	assert.Zero(t, opus(clean(t, global, repo(block("overrides: [{model: 'gpt-*'}]")))).PassTokens)
	assert.Zero(t, opus(clean(t, global, repo(block("overrides: []")))).PassTokens)
	assert.Zero(t, opus(clean(t, global, own(`{"overrides": []}`))).PassTokens)
	assert.Empty(t, opus(clean(t, own(`{"exclude": ["claude-*"]}`), project(`{"exclude": ["gpt-*"]}`))).ExcludedBy)
}

func TestAnAutocompactBlockMakesLadderTheDefault(t *testing.T) {
	for name, test := range map[string]struct {
		files []protocol.ConfigFile
		want  config.Strategy
	}{
		"a block":          {[]protocol.ConfigFile{doom(block("enabled: 'true'"))}, config.Ladder},
		"an empty block":   {[]protocol.ConfigFile{repo("modes:\n  autocompact:\n")}, config.Ladder},
		"no block":         {[]protocol.ConfigFile{doom("modes:\n  planning: {}\n")}, config.Auto},
		"our own strategy": {[]protocol.ConfigFile{doom(block("")), own(`{"strategy": "ahead"}`)}, config.Ahead},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, opus(clean(t, test.files...)).Strategy) })
	}
}

func TestOtherPackagesSectionsAreIgnored(t *testing.T) {
	others := "tools: !custom {a: 1, a: 2}\n? [complex, key]\n: 2001-02-03\nprompt: |\n  Hello.\n  \tIt's [not] {YAML\n" +
		sampleYAML + "  review: {enabled: maybe, thresholds: 7}\n"
	assert.Equal(t, clean(t, doom(sampleYAML)), clean(t, doom(others)))
}

func TestAFileThatIsBothGlobalAndTheProjectsIsReadOnce(t *testing.T) {
	global := own(`{"model": "acme/small", "footer": 7}`)
	again := global
	again.Project = true
	got, _ := oneProblem(t, global, again)
	assert.False(t, got.Summarizer.Project)
}
