package features_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const byDefault = "auto: summarizes at 28.0K, compacts above 32.0K"

// A file applies from the next command or run, so one Pi can try many.
func TestAFileIsReadAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	w := setup{models: []provider.Model{{Window: 400_000}}}.start(t)
	above := func(tokens int) string {
		return fmt.Sprintf("auto: summarizes at %d.0K, compacts above %d.0K", tokens-keep/1000, tokens)
	}
	const (
		settle = "settle: Pi compacts when a run ends above 200.0K"
		unset  = "auto: compacts when it pays, between 160.0K and 200.0K"
		secret = "swordfish"
		ladder = "ladder: summarizes in passes at 200.0K, 300.0K and 380.0K"
	)
	for _, c := range []struct {
		name, own, doomPi, strategy string
		// warning is what the one warning must hold, besides the file's path.
		warning []string
	}{
		{name: "BOM, CRLF and tabs", own: "\uFEFF{\r\n\t\"strategy\":\t\"settle\"\r\n}\r\n", strategy: settle},
		{name: "empty files", strategy: unset},
		{name: "a capital", own: `{"strategy": "Ladder"}`, strategy: ladder},
		{name: "YAML with tabs", doomPi: "modes:\n\tautocompact: {}\n", strategy: ladder},
		{name: "a unit", own: `{"compactAt": {"tokens": "150k"}}`, strategy: above(150)},
		{name: "a percent sign", own: `{"compactAt": {"percent": "40%"}}`, strategy: above(160)},
		{name: "grouped digits", own: `{"compactAt": {"tokens": "75,000"}}`, strategy: above(75)},
		{name: "a trailing comma", own: `{"strategy": "settle",}`, strategy: settle},
		{name: "under the floor", own: `{"compactAt": {"tokens": 5000}}`, strategy: above(22)},
		{
			name: "YAML with a BOM, CRLF and grouped digits", strategy: "ladder: summarizes in passes at 75.0K, 240.0K and 380.0K",
			doomPi: "\uFEFFmodes:\r\n  autocompact:\r\n    thresholds:\r\n      pass2: 60%\r\n" +
				"    overrides:\r\n      - model: '*'\r\n        tokens:\r\n          pass1: 75,000\r\n",
		},
		{name: "ours over DoomPi's", own: `{"strategy": "settle"}`, doomPi: lowLadder, strategy: settle},
		{name: "a fraction for a percent", own: `{"strategy": "settle", "compactAt": {"percent": 0.4}}`, strategy: settle, warning: []string{"percent", "0.4", "40"}},
		{name: "a key with a dot", own: `{"compactAt.tokens": 150000}`, strategy: above(150)},
		{name: "no k", own: `{"compactAt": {"tokens": 150}}`, strategy: above(22), warning: []string{"compactAt.tokens", "add a k"}},
		{name: "a # in bare text", own: "{\ninstructions: Keep issue #12\n}", strategy: unset, warning: []string{"line 2", "comment", "quotes"}},
		{name: "GBK", own: "{\"instructions\": \"\xd3\xc3\xd6\xd0\xce\xc4\"}", strategy: unset, warning: []string{"instructions", "UTF-8"}},
		{name: "a full-width colon", own: `{"strategy"："settle"}`, strategy: unset, warning: []string{"line 1", "full-width ："}},
		{name: "an unknown value", own: `{"strategy": "eager"}`, strategy: unset, warning: []string{"strategy", "ahead", "settle", "ladder"}},
		{name: "broken JSON", own: "{\n\"strategy\" \"settle\"\n}", strategy: unset, warning: []string{"line 2"}},
		{name: "broken YAML", doomPi: "modes:\n  autocompact: enabled: true\n", strategy: unset, warning: []string{"line 2"}},
		{name: "over the size limit", own: `{"strategy": "settle"}` + strings.Repeat(" ", 1<<20), strategy: unset, warning: []string{"1 MB"}},
		{name: "a bare name with a colon", own: `{"exclude": [ollama/qwen3:8b], "model": null strategy: settle}`, strategy: settle},
		{name: "names without a comma", own: `{"exclude": [gpt-5 gpt-4]}`, strategy: unset, warning: []string{"line 1", "comma"}},
		{name: "another package's secret", doomPi: "mail:\n  password: *" + secret + "\n", strategy: unset, warning: []string{"line 2", "quotes"}},
		{name: "endless aliases", doomPi: aliasBomb(), strategy: unset, warning: []string{"alias", "limit"}},
	} {
		w.configure(c.own)
		w.Home.WriteAgentFile(filepath.Join("../..", doomPiFile), c.doomPi)
		position := w.Position()
		assert.Equal(t, c.strategy, w.status("Strategy"), c.name)
		w.say("Go on.")
		switch {
		case c.warning == nil:
			assert.Empty(t, w.WarningsSince(position), c.name)
		case c.own != "":
			w.assertOneWarning(position, append(c.warning, filepath.Join(w.Home.AgentDir, configFile))...)
		default:
			w.assertOneWarning(position, append(c.warning, filepath.Join(w.Home.Dir, doomPiFile))...)
		}
	}
	assert.NotContains(t, fmt.Sprint(w.Warnings()), secret)
}

// aliasBomb expands to ten to the power of thirty values.
func aliasBomb() string {
	var text strings.Builder
	text.WriteString("level0: &level0 [x]\n")
	for level := 1; level <= 30; level++ {
		fmt.Fprintf(&text, "level%d: &level%[1]d [%sx]\n", level, strings.Repeat(fmt.Sprintf("*level%d, ", level-1), 10))
	}
	return text.String() + "modes:\n  autocompact:\n    overrides: *level30\n"
}

func TestAMistakeIsReportedOnceAndTheRestApplies(t *testing.T) {
	t.Parallel()
	w := setup{config: `{"stratgy": "ladder", "enabled": false}`}.start(t)
	path := filepath.Join(w.Home.AgentDir, configFile)
	w.AwaitNotice("stratgy") // without being asked
	w.growTo(pastThreshold)

	assert.Contains(t, w.headline(), "| off in "+path)
	assert.Empty(t, w.Server.Log().Summaries())
	w.assertOneWarning(0, path, "stratgy", "strategy")
}

func TestAProjectsFilesCountOnlyIfItIsTrusted(t *testing.T) {
	type project struct {
		version pi.Version
		args    []string
		trusted bool
	}
	e2e.In(t, map[string]project{
		"approved":         {args: []string{"--approve"}, trusted: true},
		"declined":         {args: []string{"--no-approve"}},
		"not asked yet":    {},
		"declined on 0.85": {args: []string{"--no-approve"}, version: pi.Oldest},
	}, func(t *testing.T, p project) {
		w := setup{
			version: p.version,
			config:  `{"strategy": "ladder", "thresholds": {"pass3": 0.7}}`,
			doomPi:  "modes: {autocompact: {thresholds: {pass1: 0.2, pass2: 0.3}}}",
			pi: pi.Options{Args: p.args, ProjectFiles: map[string]string{
				".pi/settings.json":     "{}", // a resource of Pi's own, so that trust has to be given
				".pi/auto-compact.json": `{"thresholds": {"pass3": 0.6}}`,
				".doom/config.yaml":     "modes: {autocompact: {thresholds: {pass2: 0.4, pass3: 0.5}}}",
			}},
		}.start(t)
		want := "ladder: summarizes in passes at 12.8K, 19.2K and 44.8K"
		if p.trusted {
			want = "ladder: summarizes in passes at 12.8K, 25.6K and 38.4K"
		}
		assert.Equal(t, want, w.status("Strategy"))
		assert.Empty(t, w.Warnings())
	})
}

func TestDoomPisRootTakesThePlaceOfTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{Env: []string{"DOOMPI_ROOT=repository"}, ProjectFiles: map[string]string{
		".doom/config.yaml":            "modes: {autocompact: {enabled: false}}",
		"repository/.doom/config.yaml": "modes: {autocompact: {}}",
	}}}.start(t)
	assert.Equal(t, "ladder: summarizes in passes at 32.0K, 47.6K and 47.6K", w.status("Strategy"))
}

func TestAnOverrideChoosesTheStrategyForItsModel(t *testing.T) {
	t.Parallel()
	w := setup{models: []provider.Model{{}, {ID: "local"}, {ID: "old"}}, config: `{"overrides": [
		{"model": "local", "background": "idle", "compactAt": {"percent": 40}},
		{"model": "old", "strategy": "settle"}]}`}.start(t)
	assert.Equal(t, byDefault, w.status("Strategy"))
	w.SetModel("local")
	assert.Equal(t, "auto: summarizes at 21.6K, compacts above 25.6K summaries are written only while Pi is idle", w.status("Strategy"))

	w.SetModel("old")
	w.growTo(pastThreshold)
	w.AwaitNotice("compacting automatically")
	assert.Equal(t, []string{"pi"}, w.Origins())
}

func TestPisSettingsForAModelAreHonoured(t *testing.T) {
	t.Parallel()
	w := setup{models: []provider.Model{{}, {ID: "wordy"}}, pi: pi.Options{Settings: object{"compaction": object{
		"keepRecentTokens": keep,
		"modelOverrides":   object{"scripted/wordy": object{"reserveTokens": 40_000, "keepRecentTokens": 7000}},
	}}}}.start(t)
	assert.Equal(t, byDefault, w.status("Strategy"))
	w.SetModel("wordy")
	assert.Equal(t, "auto: summarizes at 17.0K, compacts above 24.0K Pi's own limit comes before the threshold", w.status("Strategy"))

	w.growTo(19_000)
	assert.Contains(t, w.status("Summary"), "ready")
	w.growTo(25_000)
	w.say("Go on.")
	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Len(t, w.Server.Log().Summaries(), 1)
}

func TestEveryStrategyStandsDownWithPisOwnCompaction(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, pi: pi.Options{
			Settings: object{"compaction": object{"keepRecentTokens": keep, "enabled": false}},
		}}.start(t)
		w.growTo(pastThreshold)
		for _, strategy := range []string{"ladder", "settle", "ahead"} {
			w.configure(fmt.Sprintf(`{"strategy": %q}`, strategy))
			w.say("Go on.")
			assert.Equal(t, strategy+": off, because Pi's compaction.enabled is off", w.status("Strategy"))
		}
		assert.Empty(t, w.Server.Log().Summaries())

		w.Do(pi.Command{"type": "set_auto_compaction", "enabled": true})
		w.say("Summarize.")
		w.say("Commit it.")
		assert.Equal(t, []string{"ahead"}, w.Origins())
	})
}
