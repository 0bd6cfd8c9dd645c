package config

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"pi-compact-ahead/policy/protocol"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func FuzzLoad(f *testing.F) {
	f.Add([]byte(`{"compactAt": {"percent": 40%, tokens: 75,000}, 'exclude': ["{a,b}/**/[!5]?"], /* c */ "model": "a/b:low",}`))
	f.Add([]byte(`{"overrides": [{"model": "*", "tokens": {"pass1": "1.5k"}}], "thresholds": {"pass2": "75%"}, "carryTokens": 0}`))
	f.Add([]byte("a: &a {pass1: 75,000}\nmodes:\n  autocompact:\n    overrides:\n      - {model: '*', tokens: {<<: [*a]}}\n"))
	f.Add([]byte("modes:\n\tplanning: {subagents: {model: a/b}}\n\tautocompact:\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, format := range []protocol.ConfigFormat{protocol.OwnConfig, protocol.DoomPiConfig} {
			loaded, problems := Load([]protocol.ConfigFile{{Path: "file", Format: format, Data: data}})
			require.LessOrEqual(t, len(problems), maxProblemsPerFile+1)
			for _, problem := range problems {
				require.True(t, utf8.ValidString(problem) && !strings.ContainsFunc(problem, unprintable), "%q", problem)
			}
			s := loaded.For("a", "b/5c")
			require.Contains(t, Strategies, s.Strategy)
			within := func(value, least, most float64) {
				require.True(t, value == 0 || value >= least && value <= most, "%v in %+v", value, s)
			}
			within(s.CompactAt.Percent, 1, 99)
			within(float64(s.CompactAt.Tokens), 1, maxTokens)
			within(float64(s.TimeoutSeconds), 1, maxTimeoutSeconds)
			for pass := range 3 {
				within(s.Ratios[pass], 0.05, 0.99)
				within(float64(s.PassTokens[pass]), 1, maxTokens)
			}
		}
	})
}

// What is JSON already is read as the standard library reads it.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, 2.5e3, true, null, {}], "b": "// \" /*\ud83d\ude00", "c": {"d": 1,"2": "“"}}`)
	f.Add(`[1,2 ,"a: ", 3]`)
	var plain func(n *yaml.Node) any
	plain = func(n *yaml.Node) (value any) {
		list, object := []any{}, map[string]any{}
		for i, child := range n.Content {
			if list = append(list, plain(child)); i%2 == 1 {
				object[n.Content[i-1].Value] = list[i]
			}
		}
		switch {
		case n.Kind == yaml.SequenceNode:
			return list
		case n.Kind == yaml.MappingNode:
			return object
		case isText(n):
			return n.Value
		}
		_ = json.Unmarshal([]byte(n.Value), &value)
		return value
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = "[" + strings.ToValidUTF8(text, "\ufffd") + "]"
		got, err := parseJSON(text)
		var want any
		if json.Unmarshal([]byte(text), &want) != nil {
			return
		}
		if err != nil {
			require.ErrorContains(t, err, "limit")
			return
		}
		require.Equal(t, want, plain(got))
	})
}
