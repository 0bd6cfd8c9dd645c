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

func TestEachLimitAllowsItsOwnFigure(t *testing.T) {
	repeat := strings.Repeat
	for name, c := range map[string]struct {
		limit int
		file  func(n int) protocol.ConfigFile
	}{
		"bytes": {1 << 20, func(n int) protocol.ConfigFile {
			return protocol.ConfigFile{Format: protocol.OwnConfig, Size: int64(n)}
		}},
		"instructions": {2000, func(n int) protocol.ConfigFile { return own(`{"instructions": "` + repeat("é", n) + `"}`) }},
		"patterns":     {200, func(n int) protocol.ConfigFile { return own(`{"exclude": [` + repeat(`"*",`, n) + `]}`) }},
		"alternatives": {100, func(n int) protocol.ConfigFile { return own(`{"exclude": "{` + repeat(",", n-1) + `}"}`) }},
		"JSON values":  {50_000, func(n int) protocol.ConfigFile { return own(`{"$schema": [` + repeat(`"",`, n-3) + `]}`) }},
		"JSON depth":   {64, func(n int) protocol.ConfigFile { return own(repeat(`{"$schema": `, n) + "1" + repeat("}", n)) }},
		"JSON lists": {64, func(n int) protocol.ConfigFile {
			return own(`{"$schema": ` + repeat("[", n-1) + repeat("]", n-1) + "}")
		}},
		"YAML depth": {64, func(n int) protocol.ConfigFile { return doom(repeat("{a: ", n) + "1" + repeat("}", n)) }},
		"YAML marks": {50_000, func(n int) protocol.ConfigFile {
			return doom("# a-b a-~ a:b a?b " + repeat("- ? : [{,", 8000) + repeat(",", n-48_001) + ":")
		}},
		"YAML directives": {200, func(n int) protocol.ConfigFile { return doom("%TAG ! " + repeat("a", n-7) + "\n---\n") }},
		"YAML aliases": {1 << 14, func(n int) protocol.ConfigFile {
			return doom("a: &a " + repeat("a", n-16) + "\nb: [" + repeat("*a,", 64) + "]")
		}},
	} {
		_, problems := config.Load([]protocol.ConfigFile{c.file(c.limit)})
		assert.Empty(t, problems, name)
		_, problem := oneProblem(t, c.file(c.limit+1))
		assert.Contains(t, problem, "limit of", name)
	}
}

func TestACacheLastsAsLongAsItsProviderSays(t *testing.T) {
	minutes := func(event protocol.Configured) int64 {
		var store config.Store
		store.Configure(event)
		return store.Setup().CacheLifetimeMs / 60_000
	}
	for id, want := range map[string]int64{"gpt-5.6": 30, "gpt-6-mini": 30, "gpt-5.5": 5, "gpt-5": 5, "gpt-4.9": 5, "gpt-35-turbo": 5, "claude": 5} {
		assert.Equal(t, want, minutes(protocol.Configured{Model: protocol.ModelRef{ID: id}}), id)
	}
	assert.EqualValues(t, 60, minutes(protocol.Configured{CacheLifetimeMs: 3_600_000}))
}

func rowOf(t *testing.T, key string, files ...protocol.ConfigFile) config.Row {
	t.Helper()
	found, err := config.FindKey(key)
	require.NoError(t, err)
	var store config.Store
	store.Configure(protocol.Configured{Files: files})
	return store.Row(found)
}

func TestASettingReadsWellAndCanBeTypedAgain(t *testing.T) {
	for _, c := range []struct{ key, json, value, typed string }{
		{"compactAt", `"40%"`, "40%", "40%"},
		{"compactAt", `"150k"`, "150000", "150000"},
		{"compactAt", `{"percent": 40}`, "40%", "40%"},
		{"compactAt", `{"tokens": 150000}`, "at most 150000", "150000"},
		{"compactAt", `{"percent": 40, "tokens": 150000}`, "40%, at most 150000", "150000"},
		{"instructions", `"Use at most a page."`, "Use at most a page.", "Use at most a page."},
		{"instructions", `""`, `""`, `""`},
		{"instructions", `"a\nb"`, "a\nb", `"a\nb"`},
		{"carryTokens", `0`, "0", "0"},
		{"exclude", `[]`, "[]", "[]"},
		{"exclude", `["a", "b"]`, "a, b", "a, b"},
		{"summarizer", `"acme/small:low"`, "acme/small:low", "acme/small:low"},
	} {
		row := rowOf(t, c.key, own(fmt.Sprintf(`{%q: %s}`, c.key, c.json)))
		assert.Equal(t, []string{c.value, c.typed}, []string{row.Value, row.Typed}, c.json)
	}
}

func TestATypedValueIsReadLikeAFiles(t *testing.T) {
	for _, c := range []struct{ key, typed, want string }{
		{"exclude", `["a", "b"]`, "a, b"},
		{"exclude", `"a"`, "a"},
		{"exclude", `"a`, "must be a list of patterns"},
		{"instructions", `“Be brief.”`, "Be brief."},
		{"instructions", `"Be" // brief`, `"Be" // brief`},
		{"instructions", `"Be" "brief"`, `"Be" "brief"`},
		{"instructions", strings.Repeat("a", 200_000), "limit of 2000 characters"},
		{"instructions", strings.Repeat("a", 200_001), "200001 bytes, over the limit"},
		{"carryTokens", "90,009", "90009"},
	} {
		key, err := config.FindKey(c.key)
		require.NoError(t, err)
		if value, err := key.Read(c.typed); err != nil {
			assert.ErrorContains(t, err, c.want)
		} else {
			assert.Equal(t, c.want, value.Text)
		}
	}
}

func TestWhichStrategiesIgnoreASetting(t *testing.T) {
	for key, want := range map[string][]config.Strategy{
		"compactAt":           {config.Ladder},
		"compactAt.minTokens": {config.Ladder, config.Settle, config.Ahead},
		"thresholds.pass1":    {config.Settle, config.Ahead, config.Economy},
		"summarizer":          {config.Settle},
		"thinking":            {config.Settle},
		"instructions":        {config.Settle},
		"recall":              nil,
	} {
		var ignoring []config.Strategy
		for _, strategy := range []config.Strategy{config.Ladder, config.Settle, config.Ahead, config.Economy} {
			if (&config.Settings{Strategy: strategy}).Unused(key) != "" {
				ignoring = append(ignoring, strategy)
			}
		}
		assert.Equal(t, want, ignoring, key)
	}
}

func TestAKeyThatIsSetTwiceAlikeIsNoMistake(t *testing.T) {
	clean(t, doom("modes:\n  autocompact:\n    model: ~\n    model: null\n"))
	for _, twice := range []string{`"footer": null, "footer": false`, `"footer": false, "footer": null`, `"instructions": [], "instructions": ""`} {
		_, problem := oneProblem(t, own("{"+twice+"}"))
		assert.Contains(t, problem, "set twice")
	}
}

func TestABareValueEndsAtItsLine(t *testing.T) {
	got := opus(clean(t, own("{instructions: Keep 1 : 1\n\"footer\":false}")))
	assert.Equal(t, "Keep 1 : 1", got.Instructions)
	assert.False(t, got.Footer)
}

func TestASlipInAKeysNameIsGuessedOnlyIfItIsSmall(t *testing.T) {
	for typed, guessed := range map[string]bool{"FOOTR": true, "fotr": false, "footre": true, "fooxxx": false} {
		_, err := config.FindKey(typed)
		require.Error(t, err)
		assert.Equal(t, guessed, strings.Contains(err.Error(), `Did you mean "footer"?`), typed)
	}
}

func TestTheListSaysWhyASummarizerIsNotUsed(t *testing.T) {
	values := func(known bool, files ...protocol.ConfigFile) map[string]string {
		var store config.Store
		for _, model := range store.Configure(protocol.Configured{Files: files}).Lookups {
			store.ModelFound(protocol.ModelFound{Model: model, Known: known, Authorized: known})
		}
		shown := map[string]string{}
		for _, row := range store.Rows() {
			shown[row.Name] = row.Value
		}
		return shown
	}
	shown := values(true, project(`{"summarizer": "other/small", "footer": false, "overrides": [{"model": "x"}]}`))
	assert.Subset(t, shown, map[string]string{"summarizer": "other/small (not approved)", "footer": "false", "overrides": "a list of 1"})
	assert.Equal(t, "a model that Pi cannot use", values(false, doom(block("model: sword/fish")))["summarizer"])
}

func TestMistakesAreToldAgainOnlyAfterAChange(t *testing.T) {
	var store config.Store
	event := protocol.Configured{Files: []protocol.ConfigFile{own(`{"footer": 7}`)}}
	assert.Len(t, store.Configure(event).Problems, 1)
	assert.Empty(t, store.Configure(event).Problems)
	event.Commands = []string{"auto-compact:2"}
	assert.Contains(t, store.Configure(event).Problems[0], "another extension also has /auto-compact")
}
