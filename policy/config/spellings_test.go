package config_test

import (
	"strings"
	"testing"

	"pi-compact-ahead/policy/protocol"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func TestFilesAsEditorsSaveThem(t *testing.T) {
	replacing := func(old, with string) func(string) string { return strings.NewReplacer(old, with).Replace }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			require.NoError(t, err)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"BOM":             func(text string) string { return "\ufeff" + text },
		"UTF-16 LE":       utf16(unicode.LittleEndian),
		"UTF-16 BE":       utf16(unicode.BigEndian),
		"CRLF":            replacing("\n", "\r\n"),
		"CR":              replacing("\n", "\r"),
		"tabs":            replacing("  ", "\t"),
		"no-break spaces": replacing("  ", "\u00a0\u00a0"),
		"trailing spaces": replacing("\n", " \t\n"),
		"blank lines":     replacing("\n", "\n\t\n"),
		"no last newline": strings.TrimSpace,
		"Latin-1 comment": replacing("mine", "caf\xe9"),
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, clean(t, own(sampleJSON)), clean(t, own(save("// mine\n"+sampleJSON))))
			assert.Equal(t, clean(t, doom(sampleYAML)), clean(t, doom(save("# mine\n"+sampleYAML))))
		})
	}
}

func TestEmptyFilesSetNothing(t *testing.T) {
	for _, empty := range []protocol.ConfigFile{
		own(""), own("\ufeff"), own(" \r\n"), own("// later"), own("/* later */"), own("{}"), own("null"),
		doom(""), doom("\n"), doom("# later"), doom("---\n"), doom("modes:\n"),
	} {
		assert.Zero(t, clean(t, empty), "%q", empty.Data)
	}
}

func TestJSONAsPeopleTypeIt(t *testing.T) {
	for _, test := range [][2]string{
		{`"ladder"`, `"Ladder"`},
		{`"ladder"`, `" ladder "`},
		{`"ladder"`, `ladder`},
		{`"ladder"`, `'ladder'`},
		{`"strategy": "ladder"`, `“strategy”: “ladder”`},
		{`"strategy"`, `strategy`},
		{`"ladder",`, `"ladder"`},
		{`"ladder",`, `"ladder",,`},
		{`"ladder",`, `"ladder", // it's "the best", {really`},
		{`"ladder",`, `ladder, # the best`},
		{`"ladder",`, "/* settle,\n ahead */ ladder /* for now */,"},
		{`"acme/small"`, `acme/small`},
		{`"openai/*"`, `openai/*`},
		{`"model": "acme/small"`, `"summarizer": "acme/small"`},
		{"\"acme/small\",\n  \"thinking\"", `acme/small thinking`},
		{"\"acme/small\",\n ", `acme/small`},
		{`"openai/*",`, `"openai/*"`},
		{`"claude-opus-4-[6-9]"`, `claude-opus-4-[6-9]`},
		{`"openai/*"`, `"openai\/\u002a"`},
		{`"*-4-7"`, `"*-4-7",`},
		{`"footer": false`, `"footer": false,`},
		{`"footer": false`, `"footer": false,/* no more */`},
		{`"footer": false`, `"footer": false// quiet`},
		{`"footer": false`, `"footer": false, "footer": false`},
		{`"footer": false`, `"footer": false, "$schema": "C:\Users\me\schema.json"`},
		{`"footer": false`, `"footer": false, "$schema": "https://example.com/*.json#"`},
		{`false`, `"false"`},
		{`false`, `False`},
		{`false`, `"off"`},
		{`150000`, `"150k"`},
		{`150000`, `150K`},
		{`150000`, `"0.15M"`},
		{`150000`, `1.5e5`},
		{`150000`, `150000.0`},
		{`150000`, `"150000"`},
		{`75000`, `75,000`},
		{`75000`, `"75,000"`},
		{`75000`, `75_000`},
		{`75000`, `75 000`},
		{`8000`, `8,000`},
		{`40`, `"40%"`},
		{`40`, `40 %`},
		{`0.4`, `"40%"`},
		{`0.4`, `.4`},
		{`60`, `"60s"`},
		{`[{ "model": "claude-opus-4-[6-9]", "tokens": { "pass1": 75000 } }]`, `{"model": "claude-opus-4-[6-9]", "tokens": {"pass1": 75000}}`},
	} {
		t.Run(test[1], func(t *testing.T) {
			require.Contains(t, sampleJSON, test[0])
			assert.Equal(t, clean(t, own(sampleJSON)), clean(t, own(strings.Replace(sampleJSON, test[0], test[1], 1))))
		})
	}
}

func TestABareNameKeepsItsColonsAndBrackets(t *testing.T) {
	for _, name := range []string{"ollama/qwen3:8b", "qwen3:*", "ollama/qwen{2,3}:[1-8]b"} {
		for _, list := range []string{name, "[" + name + "]", "[gpt-5, " + name + ", gpt-4]"} {
			assert.Equal(t, name, clean(t, own("{exclude: "+list+"}")).For("ollama", "qwen3:8b").ExcludedBy, list)
		}
	}
}

func TestYAMLAsPeopleTypeIt(t *testing.T) {
	for _, test := range [][2]string{
		{"true", "'true'"},
		{"true", "Yes"},
		{"0.4", "'0.4'"},
		{"0.4", "40%"},
		{"75000", "75,000"},
		{"75000", "75_000"},
		{"200000", "200k"},
		{"200000", "200000,"},
		{"{ pass1: 75000, pass2: 150000, pass3: 200000 }", "\n          pass1: 75,000\n          pass2: 150k\n          pass3: 0.2m"},
		{"modes:", "---\nmodes:"},
		{"200000 }", "200000 }\n---"},
	} {
		t.Run(test[1], func(t *testing.T) {
			require.Contains(t, sampleYAML, test[0])
			assert.Equal(t, clean(t, doom(sampleYAML)), clean(t, doom(strings.Replace(sampleYAML, test[0], test[1], 1))))
		})
	}
}

func TestAnchorsAndMergeKeys(t *testing.T) {
	assert.Equal(t, clean(t, doom(sampleYAML)), clean(t, doom(`
shared:
  - &small acme/small:high
  - &first { pass1: 75000, pass3: 1 }
  - &second { pass1: 2, pass2: 150000 }
  - &base { enabled: false, model: *small, thresholds: { pass1: 0.4 } }
modes:
  autocompact:
    enabled: true
    <<: *base
    overrides:
      - model: 'claude-opus-4-[6-9]'
        tokens: { <<: [*first, *second], pass3: 200000 }
`)))
}

func TestAKeyIsReadAsTheManualSpellsIt(t *testing.T) {
	for dotted, nested := range map[string]string{
		`"compactAt.minTokens": 160000, "thresholds.pass1": 0.4`: `"compactAt": {"minTokens": 160000}, "thresholds": {"pass1": 0.4}`,
		`"compactAt.tokens": "90k", "compactAt": "40%"`:          `"compactAt": {"percent": 40, "tokens": 90000}`,
		`"overrides": [{"model": "*", "tokens.pass1": 5000}]`:    `"overrides": [{"model": "*", "tokens": {"pass1": 5000}}]`,
	} {
		assert.Equal(t, opus(clean(t, own("{"+nested+"}"))), opus(clean(t, own("{"+dotted+"}"))), dotted)
	}
}
