package edit_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

const savedPath = "compact-ahead.json"

func file(path string, format protocol.ConfigFormat, text string) protocol.ConfigFile {
	return protocol.ConfigFile{Path: path, Format: format, Size: int64(len(text)), Data: []byte(text)}
}

func own(text string) protocol.ConfigFile { return file("auto-compact.json", protocol.OwnConfig, text) }

func saved(text string) protocol.ConfigFile { return file(savedPath, protocol.OwnConfig, text) }

// run plays the host for "set KEY VALUE" or "unset KEY". It returns the last file's text afterwards.
func run(line string, files ...protocol.ConfigFile) (string, *edit.Outcome) {
	words := append(strings.SplitN(line, " ", 3), "")
	verb := map[string]edit.Verb{"set": edit.Set, "unset": edit.Unset}[words[0]]
	out := new(outbox.Box)
	editor := edit.NewEditor(out, edit.NewConsent(out))
	editor.Begin(edit.Request{Verb: verb, Key: words[1], Value: words[2]})
	for store := new(config.Store); ; {
		if save, ok := out.Drain()[0].(protocol.SaveConfig); ok {
			files = append(files[:len(files)-1:len(files)-1], file(save.Path, protocol.OwnConfig, string(save.Data)))
		}
		read := protocol.ConfigRead{Setup: protocol.Configured{Files: files}, GlobalFile: savedPath}
		store.Configure(read.Setup)
		if outcome := editor.Continue(read, store); outcome != nil {
			return string(files[len(files)-1].Data), outcome
		}
	}
}

func TestAnEditChangesOnlyWhatItMust(t *testing.T) {
	for _, c := range [][3]string{
		{"", "set footer off", "{\n  \"footer\": false\n}\n"},
		{"// mine", "set FOOTER no", "// mine\n{\n  \"footer\": false\n}\n"},
		{`{"recall": true}`, "set carryTokens 8k", `{"recall": true, "carryTokens": 8000}`},
		{"{\n\t\"recall\": true // why\n}", "set footer true", "{\n\t\"recall\": true, // why\n\t\"footer\": true\n}"},
		{"\ufeff{\r\n    \"recall\": true,\r\n}\r\n", "set footer true", "\ufeff{\r\n    \"recall\": true,\r\n    \"footer\": true,\r\n}\r\n"},
		{`{"model" : /* cheap */ "a/b"}`, "set summarizer ollama/qwen3:8b:LOW", `{"model" : /* cheap */ "ollama/qwen3:8b:low"}`},
		{`{}`, "set exclude openai/*, claude-{a,b}", "{\n  \"exclude\": [\"openai/*\", \"claude-{a,b}\"]\n}"},
		{`{"exclude": 1}`, "set exclude {opus,sonnet}*", `{"exclude": ["{opus,sonnet}*"]}`},
		{`{"exclude": 1}`, "set exclude [a-c]*, {x,y}", `{"exclude": ["[a-c]*", "{x,y}"]}`},
		{`{"exclude": 1}`, "set exclude [{opus,sonnet}*, 'b']", `{"exclude": ["{opus,sonnet}*", "b"]}`},
		{`{"compactAt.tokens": 90000,"recall": true}`, "set compactAt 40%", `{"recall": true, "compactAt": "40%"}`},
		{`{"compactAt.minTokens": 90000, "compactAt": {"minTokens": 9000}}`, "unset compactAt.minTokens", `{}`},
		{`{"stateTools": "x"}`, "set stateTools []", `{"stateTools": []}`},
		{`{"instructions": 1}`, `set instructions "A" <b> // c\n "D"`, `{"instructions": "\"A\" <b> // c\\n \"D\""}`},
		{`{"instructions": 1}`, `set instructions "A\nB"`, `{"instructions": "A\nB"}`},
		{`{"instructions": 1}`, `set instructions null`, `{"instructions": "null"}`},
		{`{"recall": true}`, "set thresholds.pass1 40%", `{"recall": true, "thresholds": { "pass1": 0.4 }}`},
		{`{"compactAt": "40%"}`, "set compactAt 150k", `{"compactAt": 150000}`},
		{`{"compactAt": "40%"}`, "set compactAt.minTokens 50k", `{"compactAt": { "percent": 40, "minTokens": 50000 }}`},
		{`{"compactAt": {"minTokens": 5, "tokens": 9}}`, "set compactAt 40%", `{"compactAt": {"minTokens": 5, "percent": 40}}`},
		{`{"compactAt": {"minTokens": 5, "tokens": 9}}`, "unset compactAt", `{"compactAt": {"minTokens": 5}}`},
		{`{"compactAt": 150000}`, "unset compactAt.tokens", `{}`},
		{`{"compactAt": "40%"}`, "unset compactAt.percent", `{}`},
		{`{"recall": true, "footer": true,}`, "unset footer", `{"recall": true,}`},
		{`{"recall": true /* a */, "footer": true}`, "unset footer", "{\"recall\": true /* a */\n}"},
		{"{\n  // above\n  \"footer\": true,\n  \"recall\": true\n}", "unset footer", "{\n  // above\n  \"recall\": true\n}"},
		{`{"exclude": ["a",/* c */]}`, "set exclude d", "{\n  /* c */\n\"exclude\": [\"d\"]}"},
		{`{"thresholds": {/* a */}, "recall": true}`, "unset thresholds.pass1", `{"thresholds": {/* a */}, "recall": true}`},
		{`{"footer": {/* a */}}`, "set footer on", "{\n  /* a */\n\"footer\": true}"},
		{"{\n  /* a */ \"recall\": true\n}", "set footer on", "{\n  /* a */ \"recall\": true,\n  \"footer\": true\n}"},
		{`{"compactAt": 150000}`, "unset compactAt.percent", `{"compactAt": 150000}`},
		{`{"recall": true}`, "unset thresholds.pass1", `{"recall": true}`},
		{`{"thresholds": {"pass1": 0.4}}`, "unset thresholds.pass1", `{}`},
		{`{"model": "a/b", "summarizer": "a/c"}`, "unset model", `{}`},
		{"{\n  \"recall\": true,\n  // above\n  \"footer\": true // beside\n}", "unset footer", "{\n  \"recall\": true\n  // above\n // beside\n}"},
		{"{\n  \"footer\": true,\n  \"recall\": true\n}", "unset footer", "{\n  \"recall\": true\n}"},
	} {
		got, outcome := run(c[1], saved(c[0]))
		require.NoError(t, outcome.Err, c)
		assert.Equal(t, c[2], got, c[1])
	}
}

func TestUTF16StaysUTF16(t *testing.T) {
	encode := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		require.NoError(t, err)
		return encoded
	}
	got, _ := run("set footer off", saved(encode(`{"footer": true} // żółw`)))
	assert.Equal(t, encode(`{"footer": false} // żółw`), got)
}

func TestAThresholdThatIsSetBeatsAnEarlierCap(t *testing.T) {
	for _, before := range []string{"", `{"compactAt": {"minTokens": 50000}}`} {
		_, outcome := run("set compactAt 70%", own(`{"compactAt": {"tokens": 30000}}`), saved(before))
		assert.Equal(t, "70%", outcome.Now.Value, before)
	}
}

func TestARefusalNamesItsCauseAndSavesNothing(t *testing.T) {
	unreadable := saved("")
	unreadable.Error = "EACCES"
	for _, c := range []struct {
		file        protocol.ConfigFile
		line, cause string
	}{
		{saved("{}"), "set strategy eager", `strategy is "eager", but must be auto, ahead, settle, ladder or economy`},
		{saved("{}"), "set strategy", "needs a value: auto"},
		{saved("{}"), "set compactAt 40", "a percentage with its sign"},
		{saved("{}"), "set compactAt 100%", "from 1 to 99"},
		{saved("{}"), "set exclude a b", "holds a space"},
		{saved("{}"), "set exclude [a", "a list of patterns"},
		{saved("{}"), "set instructions " + strings.Repeat("a", 2001), "2000 characters"},
		{saved("{}"), "set exclude " + strings.Repeat("a,", 1<<20), "over the limit"},
		{saved("{}"), "unset stratgy", `Did you mean "strategy"?`},
		{saved("{}"), "set overrides []", "by hand"},
		{saved("{\n\"footer\": true"), "set recall off", "line 2: a closing } is missing"},
		{saved("{\nfooter: true}"), "unset footer", "line 2 has a spelling that can be read but not rewritten"},
		{saved("[]"), "set recall off", "one pair of braces"},
		{saved("{}" + strings.Repeat(" ", config.MaxFileBytes-2)), "set recall off", "1 MB"},
		{unreadable, "set recall off", "cannot be read: EACCES"},
	} {
		_, outcome := run(c.line, c.file)
		require.ErrorContains(t, outcome.Err, c.cause)
		assert.Empty(t, outcome.File, c.cause)
	}
}

func TestNoEditLosesACommentOrAnotherSetting(t *testing.T) {
	members := []string{
		`"footer" : false`, `"model" : "a/b"`, `"exclude" : [ "x" , "y" ]`, `"thresholds" : { "pass1" : 0.3 }`,
		`"compactAt" : { "percent" : 30 , "minTokens" : 9000 }`,
	}
	lines := []string{
		"set footer true", "unset footer", "set summarizer c/d", "unset summarizer", "set exclude z", "unset exclude", "set recall false",
		"set thresholds.pass2 0.6", "unset thresholds.pass1", "set compactAt 150000", "unset compactAt", "unset compactAt.minTokens",
	}
	require.NoError(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfDistinct(rapid.SampledFrom(members), rapid.ID).Draw(t, "members")
		body := strings.Join(chosen, " , ")
		if len(chosen) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			body += " ,"
		}
		var text strings.Builder
		for i, token := range strings.Fields("{ " + body + " }") {
			gap := rapid.SampledFrom([]string{"", " ", "\n  ", " // #\n", "/* # */", "\r\n// #\r\n\r\n"}).Draw(t, "gap")
			text.WriteString(token + strings.ReplaceAll(gap, "#", fmt.Sprintf("<%d>", i)))
		}
		line := rapid.SampledFrom(lines).Draw(t, "line")
		_, before := run("unset thinking", saved(text.String()))
		got, after := run(line, saved(text.String()))

		require.NoError(t, after.Err)
		require.Equal(t, strings.Count(text.String(), "<"), strings.Count(got, "<"), got)
		require.Empty(t, new(config.Store).Configure(protocol.Configured{Files: []protocol.ConfigFile{saved(got)}}).Problems, got)
		_, again := run("set thinking low", saved(got))
		require.NoError(t, again.Err, got)
		for i, row := range after.Rows {
			if words := strings.Fields(line); row.Name == words[1] {
				require.Equal(t, strings.Join(words[2:], ""), row.Typed, got)
			} else {
				require.Equal(t, before.Rows[i], row, got)
			}
		}
	})
}

func TestASummarizerFromDoomPisFileIsListedOnlyIfPiHasIt(t *testing.T) {
	_, outcome := run("unset summarizer", file("config.yaml", protocol.DoomPiConfig, "modes: {autocompact: {model: sword/fish}}"))
	assert.Equal(t, "config.yaml", outcome.Now.File)
	assert.NotContains(t, fmt.Sprint(outcome), "fish")
}

func TestUnsetLeavesAnotherExtensionsFileAlone(t *testing.T) {
	_, outcome := run("unset enabled", own(`{"enabled": false, "carryTokens": 0, "a": 1, "b": 2}`))
	assert.Empty(t, outcome.File)
	assert.Equal(t, "auto-compact.json", outcome.Now.File)
}

func TestAnOutcomeHasTheKeysProperName(t *testing.T) {
	_, outcome := run("set MODEL acme/small", saved("{}"))
	assert.Equal(t, "summarizer", outcome.Key)
}

func TestASaveThatCannotWorkSaysWhy(t *testing.T) {
	out := new(outbox.Box)
	editor := edit.NewEditor(out, edit.NewConsent(out))
	request := edit.Request{Verb: edit.Set, Key: "footer", Value: "off", Project: true}
	read := protocol.ConfigRead{ProjectFile: ".pi/compact-ahead.json"}

	editor.Begin(request)
	require.ErrorContains(t, editor.Continue(read, new(config.Store)).Err, "this project is not trusted")

	editor.Begin(request)
	read.Trusted = true
	require.Nil(t, editor.Continue(read, new(config.Store)))
	read.Error = "disk full"
	require.ErrorContains(t, editor.Continue(read, new(config.Store)).Err, "disk full")
}
