package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestAMistakeCostsOnlyItsSetting(t *testing.T) {
	want := opus(clean(t, own(`{"enabled": false, "footer": false}`)))
	for member, message := range map[string]string{
		`"stratgy": "ladder"`:                 `unknown key "stratgy" is ignored. Did you mean "strategy"? The keys are answerTools, background, carryTokens,`,
		`"Strategy": "ladder"`:                `Did you mean "strategy"?`,
		`"colour": 1`:                         `unknown key "colour" is ignored. The keys are`,
		`"strategy": "fast"`:                  `strategy is "fast", but must be auto, ahead, settle, ladder or economy. It is ignored.`,
		`"strategy": ["ladder"]`:              `strategy is a list, but must be auto,`,
		`"strategy": `:                        `strategy is "", but must be auto,`,
		`"recall": 0`:                         `recall is 0, but must be true or false`,
		`"recall": flase`:                     `recall is "flase", but must be true or false`,
		`"thinking": "hard"`:                  `must be off, minimal, low, medium, high, xhigh or max`,
		`"background": true`:                  `must be overlap or idle`,
		`"model": "small"`:                    `model is "small", but must be "provider/id" or "provider/id:level"`,
		`"model": "acme/:high"`:               `must be "provider/id"`,
		`"compactAt": 50`:                     `compactAt is 50, but must be a percentage with its sign, such as "40%", or at least 1000 tokens`,
		`"compactAt": "140%"`:                 `compactAt is "140%", but must be a percentage from 1 to 99`,
		`"compactAt": 75.000`:                 `compactAt is 75.000, but must be written without a point`,
		`"compactAt": []`:                     `compactAt is a list, but must be an object; its keys are minTokens, percent and tokens`,
		`"compactAt.most": 90000`:             `unknown key "compactAt.most"`,
		`"instructions": ["a"]`:               `instructions is a list, but must be text`,
		`"stateTools": 7`:                     `stateTools is 7, but must be a list of patterns, such as ["todo*"]`,
		`"compactAt": {"percent": 0.4}`:       `compactAt.percent is 0.4, but must be a percentage from 1 to 99, such as 40 for 40%`,
		`"compactAt": {"percent": 100}`:       `compactAt.percent is 100, but must be a percentage from 1 to 99`,
		`"compactAt": {"percent": 40,5}`:      `compactAt.percent is "40,5"`,
		`"compactAt": {"percent": NaN}`:       `compactAt.percent is "NaN"`,
		`"compactAt": {"tokens": 0}`:          `must be a whole number of tokens from 1 to a billion`,
		`"carryTokens": 75.000`:               `carryTokens is 75.000, but must be written without a point`,
		`"carryTokens": 7,50`:                 `carryTokens is "7,50", but must be a whole number`,
		`"carryTokens": 75, 000`:              `carryTokens is "75, 000"`,
		`"carryTokens": -1`:                   `carryTokens is -1`,
		`"carryTokens": 1e999`:                `carryTokens is 1e999`,
		`"timeoutSeconds": 300000`:            `must be a whole number of seconds from 1 to 86400`,
		`"thresholds": {"pass1": 50}`:         `thresholds.pass1 is 50, but must be a share from 0.05 to 0.99`,
		`"thresholds": {"pass1": 0,5}`:        `thresholds.pass1 is "0,5"`,
		`"thresholds": {"pass4": 0.5}`:        `unknown key "thresholds.pass4"`,
		`"exclude": ["claude-[6-9"]`:          `exclude[0] is "claude-[6-9", but must be a pattern`,
		`"exclude": {}`:                       `exclude is an object, but must be a list of patterns`,
		`"overrides": [{"strategy": settle}]`: `overrides[0] needs a model pattern`,
		`"overrides": [{"model": "{a"}]`:      `overrides[0].model is "{a", but must be a pattern`,
		`"overrides": ["claude-*"]`:           `overrides[0] is "claude-*", but must be an object`,
	} {
		t.Run(member, func(t *testing.T) {
			got, problem := oneProblem(t, own("{\"enabled\": false,\n"+member+",\n\"footer\": false}"))
			assert.Equal(t, want, got)
			assert.Regexp(t, `^auto-compact\.json, line 2: `, problem)
			assert.Contains(t, problem, message)
		})
	}
}

func TestAMistakeInYAMLCostsOnlyItsSetting(t *testing.T) {
	want := opus(clean(t, doom(block("enabled: false"))))
	for member, message := range map[string]string{
		"strategy: ahead":                                  `unknown key "modes.autocompact.strategy"`,
		"thresholds: {pass1: 1}":                           "modes.autocompact.thresholds.pass1 must be a share from 0.05 to 0.99",
		"thresholds: {pass1: 0,5}":                         "modes.autocompact.thresholds.pass1 must be a share",
		"overrides: [{model: '*', tokens: {pass1: 1,5k}}]": "modes.autocompact.overrides[0].tokens.pass1 must be a whole number",
	} {
		t.Run(member, func(t *testing.T) {
			got, problem := oneProblem(t, doom(block(member+", enabled: false")))
			assert.Equal(t, want, got)
			assert.Contains(t, problem, "config.yaml, line 2: "+message)
		})
	}
}

func TestAMistakeKeepsWhatAnEarlierFileSaid(t *testing.T) {
	got, problem := oneProblem(t, own(`{"strategy": "settle"}`), project(`{"strategy": "fast"}`))
	assert.Equal(t, config.Settle, got.Strategy)
	assert.Contains(t, problem, ".pi/auto-compact.json, line 1")
}

func TestAMistakeInAListKeepsItsOtherEntries(t *testing.T) {
	got, _ := oneProblem(t, own(`{"exclude": [7, "claude-*"]}`))
	assert.Equal(t, "claude-*", got.ExcludedBy)
	got, _ = oneProblem(t, own(`{"overrides": [{}, {"model": "*", "tokens": {"pass2": 9000}}]}`))
	assert.Equal(t, [3]int{0, 9000}, got.PassTokens)
}

func TestTheLaterOfDuplicateKeysIsUsed(t *testing.T) {
	got, problem := oneProblem(t, own("{\"enabled\": true,\n\"enabled\": false}"))
	assert.False(t, got.Enabled)
	assert.Equal(t, "auto-compact.json, line 2: enabled is set twice, also on line 1. The later one is used.", problem)

	got, problem = oneProblem(t, doom("modes:\n  autocompact:\n    enabled: true\n    enabled: false\n"))
	assert.False(t, got.Enabled)
	assert.Contains(t, problem, "line 4: modes.autocompact.enabled is set twice, also on line 3.")
}

func TestModelAndSummarizerAreOneKey(t *testing.T) {
	got, problem := oneProblem(t, own("{\"summarizer\": \"a/first\",\n\"model\": \"a/second\"}"))
	assert.Equal(t, "second", got.Summarizer.ID)
	assert.Contains(t, problem, "line 2: model is set twice, also as summarizer on line 1.")
}

func TestNamesThatRunTogetherAreReported(t *testing.T) {
	for want, files := range map[string][]protocol.ConfigFile{
		"holds a space, and is read as one name. If a comma is missing": {
			own(`{"exclude": [gpt-5 gpt-4]}`), own(`{"stateTools": todo plan}`), own(`{"model": acme/small strategy:settle}`),
			own(`{"overrides": [{"model": gpt-5 gpt-4}]}`), doom(block("overrides: [{model: gpt-5 gpt-4}]")),
			doom("modes:\n  autocompact:\n    model: acme/small\n      low\n"),
		},
		"holds a comma or a semicolon, and is read as one name": {own(`{"exclude": [gpt-5，gpt-4]}`), own(`{"exclude": "gpt-5;gpt-4"}`), own(`{"exclude": "gpt-5, gpt-4"}`), own(`{"exclude": ["gpt-5,gpt-4"]}`)},
	} {
		for _, file := range files {
			_, problem := oneProblem(t, file)
			assert.Contains(t, problem, want)
		}
	}
	assert.Equal(t, "My Model", clean(t, own(`{"exclude": ["My Model"]}`)).For("lmstudio", "My Model").ExcludedBy)
}

func TestNoMessageRepeatsAnotherPackagesValue(t *testing.T) {
	const secret = "QZ§"
	for _, text := range []string{
		"@", "modes: @", "modes: {autocompact: {}, planning: @}", "modes: {autocompact: {}, planning: {subagents: {model: @}}}",
		"key: &a @\n" + block("model: *a"), "key: &a @\n" + block("*a : 1"), "key: &a [@]\n" + block("overrides: *a"),
		"other: &a {enabled: @}\n" + block("<<: *a"), "other: &a {enabled: no,@}\n" + block("<<: *a"),
		"modes:\n  autocompact:\n    thinking: 'low\nkey: @'", "key: *@", "key: *QZ", "key: !QZ!x y", "key: '@",
	} {
		_, problem := oneProblem(t, doom(strings.ReplaceAll(text, "@", secret)))
		assert.Regexp(t, `^config\.yaml[,:]`, problem, text)
		assert.NotRegexp(t, `[QZ§]`, problem, text)
	}
	marks := append(strings.Split("*&!%@`|>'\"[]{}:,?-#\\\t\x01 ", ""), "!!int ", "!!binary ", "!<", `"\x`, ": ", "\n")
	for _, before := range marks {
		for _, after := range marks {
			_, problems := config.Load([]protocol.ConfigFile{doom("other:\n  key: " + before + "QZ" + after + secret + "\n" + sampleYAML)})
			assert.NotRegexp(t, `[QZ§]`, strings.Join(problems, "\n"))
		}
	}
}

func TestABrokenFileIsIgnoredWholeAndAlone(t *testing.T) {
	for _, test := range []struct {
		file protocol.ConfigFile
		want string
	}{
		{own("{\n\"enabled\": false\n"), ", line 2: a closing } is missing"},
		{own("{\r\r\"enabled\" false}"), ", line 3: a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)"},
		{own(`{"instructions": 'Don't guess'}`), ", line 1: a comma is missing, or a value with quotes or brackets in it is not in quotes itself"},
		{own("{\"enabled\":\n\"recall\": false}"), ", line 2: a key or a value is missing before a colon"},
		{own("{exclude: [a\nrecall: false}"), ", line 2: a closing ] is missing"},
		{own("{\"enabled\"\n\nfalse}"), ", line 1: a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)"},
		{own(`{exclude[a]: 1}`), ", line 1: a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)"},
		{own(`{"instructions": Say "no"}`), ", line 1: a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)"},
		{own(`{"instructions": Say [no]}`), ", line 1: a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)"},
		{own("enabled: false"), ", line 1: all settings must be inside one pair of braces"},
		{own("{\"exclude\": [\"a\"\n}"), ", line 2: a closing ] is missing"},
		{own("{}\n{}"), ", line 2: all settings must be inside one pair of braces"},
		{own(`"enabled": false`), ", line 1: all settings must be inside one pair of braces"},
		{own("{\n\"model\": \"acme/small\n}"), ", line 2: a string has no closing quote"},
		{own("\n/* mine\n{}"), ", line 2: a comment has no closing */"},
		{own("{\x00}\x00"), ": it holds NUL characters (save it as UTF-8)"},
		{protocol.ConfigFile{Path: "auto-compact.json", Error: "EACCES"}, ": it cannot be read: EACCES"},
		{doom("a: b: c"), ": mapping values are not allowed in this context"},
		{doom("a: 1\nmodes:\n  b:\n    c: 1\n    d: 1\n   e: 1\nf: 1\n"), ", line 2: did not find expected key, here or further down"},
		{doom("modes:\n  autocompact:\n\tenabled: false\n"), ", line 3: a tab is mixed with spaces in the indentation, or a value that begins with @, % or ` is not in quotes"},
		{doom("a: 1\nmodel: *-mini\nb: 1\n"), ", line 2: a value that begins with * or & names no anchor (put it in quotes)"},
		{doom(strings.Repeat("a: 1\n", 9000) + "b: *c\n"), ", line 9001: a value that begins with * or & names no anchor (put it in quotes)"},
		{doom("a: 1\nb: 'open\nc: 1\nd: 1\n"), ", line 2: found unexpected end of stream, here or further down"},
		{doom("a: éééééé\nb: \x01\nc: 1\n"), ": control characters are not allowed"},
		{doom("a: 1\n---\nb: 1\n"), ", line 2: a second YAML document begins, but only one is allowed"},
	} {
		t.Run(test.want, func(t *testing.T) {
			other := project(`{"footer": false}`)
			got, problem := oneProblem(t, test.file, other)
			assert.Equal(t, test.file.Path+test.want+". The whole file is ignored.", problem)
			assert.Equal(t, opus(clean(t, other)), got)
		})
	}
}

func TestOnlyTheFirstMistakesAreShown(t *testing.T) {
	var members strings.Builder
	for i := range 25 {
		fmt.Fprintf(&members, `"key%d": 1,`, i)
	}
	loaded, problems := config.Load([]protocol.ConfigFile{saved("{" + members.String() + `"enabled": false}`)})
	assert.False(t, opus(loaded).Enabled)
	require.Len(t, problems, 11)
	assert.Equal(t, "compact-ahead.json: only the first 10 of 25 mistakes are shown.", problems[10])
}

func TestMessagesAreSafeForATerminal(t *testing.T) {
	_, problem := oneProblem(t, file("a\x1b[2J.json", protocol.OwnConfig, true, `{"\u001b[2J\n`+strings.Repeat("é", 5000)+`": 1}`))
	assert.NotContains(t, problem, "\x1b")
	assert.NotContains(t, problem, "\n")
	assert.Less(t, len(problem), 500)
}

func TestAMistakeInAnIndentedFileNamesItsLine(t *testing.T) {
	_, problem := oneProblem(t, own(`{
  "compactAt": {
    "percent": 40
  },
  "exclude": [
    "openai/*"
  ],
  "strategy": "fast"
}`))
	assert.Contains(t, problem, "line 8: strategy")
}

func TestAMistakeThatWouldChangeWhatHappensNamesItsCause(t *testing.T) {
	const gbk, shiftJIS = "\xd3\xc3\xd6\xd0\xce\xc4", "\x95\x5c" // The last byte is a backslash in ASCII.
	for cause, files := range map[string][]protocol.ConfigFile{
		"For thousands add a k": {
			own(`{"compactAt": {"tokens": 150}}`), own(`{"compactAt.minTokens": 160}`), own(`{"carryTokens": 8}`),
			doom(block("overrides: [{model: '*', tokens: {pass1: 75}}]")),
		},
		`begins a comment, and is read as "Keep issue"`: {own("{\ninstructions: Keep issue #12\n}"), own("{\ninstructions: Keep issue // 12\n}")},
		"begins a comment, which hides a closing }":     {own("{instructions: Keep issue #12}\n")},
		"not valid text: save the file as UTF-8": {
			own(`{"instructions": "` + gbk + `"}`), own(`{"instructions": "` + shiftJIS + `"}`), own(`{"exclude": ["caf` + "\xe9" + `*"]}`),
			own("{\x93footer\x94: false}"), doom(block("model: a/" + gbk)),
		},
		"The full-width ： is read as text: for punctuation, type : instead": {
			own(`{"footer"：false}`), own(`{footer：false}`), doom("modes:\n  autocompact:\n    enabled：false\n"), doom("modes：\n  autocompact: {}\n"),
		},
		"Take out the ``` lines":               {own("```json\n{}\n```\n"), doom("```yaml\nmodes:\n```\n")},
		"A no-break space follows a colon":     {doom("modes:\n  autocompact:\n    enabled:\u00a0true\n    model: a/b\n")},
		"The full-width ，":                     {own(`{"strategy": "settle"，"footer": false}`), own("{footer: false，\n}")},
		"is set twice, also inside compactAt.": {own(`{"compactAt.tokens": 90000, "compactAt": {"tokens": 80000}}`)},
	} {
		for _, file := range files {
			got, problem := oneProblem(t, file)
			assert.Contains(t, problem, cause, "%q", file.Data)
			assert.NotContains(t, got.Instructions, "\uFFFD")
		}
	}
}
