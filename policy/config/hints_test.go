package config_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestAHintIsAboutTheLineOfItsMistake(t *testing.T) {
	for _, c := range []struct {
		file protocol.ConfigFile
		end  string
	}{
		{own(`{"footer": "，"}`), "for punctuation, type , instead."},
		{own("{\"instructions\": \"，\",\n\"footer\": 7}"), "It is ignored."},
		{own("{\"footer\":\u00a07}"), "It is ignored."},
		{doom("modes: ，"), "for punctuation, type , instead."},
		{doom("# ，\nmodes: 7"), "for punctuation, type , instead."},
		{doom("# ，\n\nmodes: 7"), "It is ignored."},
	} {
		_, problem := oneProblem(t, c.file)
		assert.True(t, strings.HasSuffix(problem, c.end), problem)
	}
}

func TestASmallCountOfTokensIsQuestioned(t *testing.T) {
	for text, questioned := range map[string]bool{
		`"carryTokens": 1`: false, `"carryTokens": 2`: true, `"carryTokens": 99`: true, `"carryTokens": 100`: false,
		`"compactAt.tokens": 999`: true, `"compactAt.tokens": 1000`: false,
	} {
		_, problems := config.Load([]protocol.ConfigFile{own("{" + text + "}")})
		assert.Equal(t, questioned, strings.Contains(strings.Join(problems, ""), "For thousands add a k"), text)
	}
}

func TestADottedKeyIsSetTwiceOnlyIfItsObjectDisagrees(t *testing.T) {
	for _, other := range []string{`"compactAt": {"tokens": 9000}`, `"compactAt": {"percent": 40}`, `"compactAt": "40%"`, `"thresholds": {"pass1": 0.4}`} {
		assert.Equal(t, 9000, opus(clean(t, own(`{"compactAt.tokens": 9000, `+other+`}`))).CompactAt.Tokens, other)
	}
	got, problem := oneProblem(t, own(`{"compactAt.tokens": 9000, "compactAt": {"tokens": 8000}}`))
	assert.Equal(t, 9000, got.CompactAt.Tokens)
	assert.Contains(t, problem, "also inside compactAt")

	got, problem = oneProblem(t, own(`{"compactAt.tokens": 8000, "compactAt.tokens": 9000}`))
	assert.Equal(t, 9000, got.CompactAt.Tokens)
	assert.Contains(t, problem, "set twice, also on line 1")
}

func TestALevelAloneIsNoModel(t *testing.T) {
	_, problem := oneProblem(t, own(`{"summarizer": ":low"}`))
	assert.Contains(t, problem, `must be "provider/id"`)
}

func TestALoneValueIsNoObject(t *testing.T) {
	_, problem := oneProblem(t, own(`footer`))
	assert.Contains(t, problem, "must be an object")
	_, problem = oneProblem(t, own(`"a: b"`))
	assert.Contains(t, problem, "inside one pair of braces")
}

func TestABareValueMayHoldSlashesAndDigits(t *testing.T) {
	for bare, want := range map[string]string{"1/2//3": "1/2//3", "a/b#c": "a/b#c", "1a#2": "1a#2", "a : b": "a : b"} {
		assert.Equal(t, want, opus(clean(t, own("{instructions: "+bare+"\n}"))).Instructions)
	}
	assert.Equal(t, 60, opus(clean(t, own("{timeoutSeconds: 60// a minute\n}"))).TimeoutSeconds)
}

func TestAMissingColonIsReportedAtItsKey(t *testing.T) {
	_, problem := oneProblem(t, own("{\n\"footer\"\n\ntrue\n}"))
	assert.Contains(t, problem, "line 2: a key must be followed by a colon")
}

func TestTheFlagBeatsEveryFile(t *testing.T) {
	for _, c := range []struct {
		flag, file string
		enabled    bool
		strategy   config.Strategy
		problems   int
	}{
		{" Settle ", `{"enabled": false, "strategy": "ladder"}`, true, config.Settle, 0},
		{"off", `{"strategy": "ladder"}`, false, config.Ladder, 0},
		{"eager", `{"strategy": "ladder"}`, true, config.Ladder, 1},
	} {
		var store config.Store
		assert.Len(t, store.Configure(protocol.Configured{Flag: c.flag, Files: []protocol.ConfigFile{own(c.file)}}).Problems, c.problems, c.flag)
		assert.Equal(t, c.enabled, store.Setup().Settings.Enabled, c.flag)
		assert.Equal(t, c.strategy, store.Setup().Settings.Strategy, c.flag)
	}
}

func TestOnlyPisDefaultForWhatIsKeptShrinksWithTheWindow(t *testing.T) {
	for _, c := range []struct {
		strategy     config.Strategy
		isDefault    bool
		window, want tokens.Count
	}{
		{config.Auto, true, 32_000, 8000}, {config.Auto, true, 200_000, 20_000}, {config.Auto, true, 0, 20_000},
		{config.Auto, false, 32_000, 20_000}, {config.Ahead, true, 32_000, 20_000},
	} {
		setup := config.Setup{Settings: config.Settings{Strategy: c.strategy}, Pi: config.PiSettings{Keep: 20_000, KeepIsDefault: c.isDefault}}
		assert.Equal(t, c.want, setup.Keep(c.window), "%+v", c)
	}
}

func TestWhichModelsTheHostIsAskedToFind(t *testing.T) {
	users := own(`{"summarizer": "acme/small"}`)
	small, large := protocol.ModelRef{Provider: "acme", ID: "small"}, protocol.ModelRef{Provider: "acme", ID: "large"}
	for name, c := range map[string]struct {
		files []protocol.ConfigFile
		want  []protocol.ModelRef
	}{
		"none":             {},
		"the user's, once": {[]protocol.ConfigFile{users}, []protocol.ModelRef{small}},
		"the project's":    {[]protocol.ConfigFile{project(`{"summarizer": "acme/large"}`)}, []protocol.ModelRef{large}},
		"the user's first": {[]protocol.ConfigFile{users, project(`{"summarizer": "acme/large"}`)}, []protocol.ModelRef{small, large}},
		"none if a project's override hides the user's": {
			files: []protocol.ConfigFile{own(`{"overrides": [{"model": "*", "summarizer": "acme/small"}]}`), project(`{"overrides": []}`)},
		},
	} {
		event := protocol.Configured{Model: protocol.ModelRef{Provider: "acme", ID: "main"}, Files: c.files}
		assert.Equal(t, c.want, new(config.Store).Configure(event).Lookups, name)
	}
}

func TestALevelAfterTheModelsNameComesFromItsFile(t *testing.T) {
	row := rowOf(t, "thinking", own(`{"summarizer": "acme/small:low"}`))
	assert.Equal(t, []string{"low", "auto-compact.json"}, []string{row.Value, row.File})
}

func TestAnOlderFileIsOfferedOnlyIfItIsOursAndSetsTheKey(t *testing.T) {
	footer, err := config.FindKey("footer")
	require.NoError(t, err)
	for _, c := range []struct {
		text     string
		commands []string
		offered  bool
	}{{`{"footer": false}`, nil, true}, {`{"recall": false}`, nil, false}, {`{"footer": false}`, []string{"auto-compact:2"}, false}} {
		var store config.Store
		store.Configure(protocol.Configured{Files: []protocol.ConfigFile{own(c.text)}, Commands: c.commands})
		_, offered := store.OlderFile("compact-ahead.json", footer)
		assert.Equal(t, c.offered, offered, "%+v", c)
	}
}
