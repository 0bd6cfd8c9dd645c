package config_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestWhoseFileItIs(t *testing.T) {
	const theirs = `{"enabled": false, "triggerPercent": 80, "keepTurns": 4, "strategy": "keep-recent"}`
	many := ""
	for i := range 30 {
		many += fmt.Sprintf(`"k%d": 1, `, i)
	}
	for _, c := range []struct {
		name, text         string
		namesake, movedOut bool
		obeyed             bool
		notice             string
	}{
		{name: "perhaps theirs", text: theirs, obeyed: true, notice: `("triggerPercent", "keepTurns"). They are ignored, and the rest is used`},
		{name: "theirs, once we have moved out", text: theirs, movedOut: true},
		{name: "theirs, with their command", text: theirs, namesake: true, notice: "type /compact-ahead"},
		{name: "theirs, beside ours", text: theirs, namesake: true, movedOut: true},
		{name: "a key like ours", text: `{"enabled": false, "threshold": 80}`, namesake: true, notice: "all of it is ignored"},
		{name: "only common keys", text: `{"enabled": false}`, namesake: true, obeyed: true, notice: "auto-compact.json is used here"},
		{name: "both's", text: `{"enabled": false, "carryTokens": 0, "a": 1, "b": 2}`, obeyed: true, notice: "the rest is used"},
		{name: "both's, with their command", text: `{"enabled": false, "carryTokens": 0, "a": 1}`, namesake: true, obeyed: true, notice: `/auto-compact. auto-compact.json also has`},
		{name: "a slip is not surely ours", text: `{"enabled": false, "carryToken": 0, "a": 1}`, namesake: true, notice: `(it has "a")`},
		{name: "ours after many of theirs", text: `{` + many + `"enabled": false, "recall": false}`, namesake: true, obeyed: true, notice: `("k0", "k1", "k2", …)`},
		{name: "three of theirs", text: `{"enabled": false, "": 0, "a": 1, "b": 2, "c": 3}`, obeyed: true, notice: `("a", "b", "c")`},
		{name: "a slip", text: `{"enabled": false, "stratgy": "ladder"}`, obeyed: true, notice: `Did you mean "strategy"?`},
		{name: "one stray key", text: `{"enabled": false, "colour": "red"}`, obeyed: true, notice: `unknown key "colour"`},
		{name: "a comment", text: `{"$schema": "x", "enabled": false, "_note": "x"}`, obeyed: true, notice: `unknown key "_note"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			event := protocol.Configured{Files: []protocol.ConfigFile{own(c.text)}}
			if c.namesake {
				event.Commands = []string{"auto-compact:1", "compact-ahead", "auto-compact:2"}
			}
			if c.movedOut {
				event.Files = append(event.Files, saved("{}"))
			}
			var store config.Store
			problems := store.Configure(event).Problems
			assert.Equal(t, c.obeyed, !store.Setup().Settings.Enabled)
			assert.Equal(t, c.obeyed, store.Ignored() == nil)
			if c.notice == "" {
				assert.Empty(t, problems)
				return
			}
			require.Len(t, problems, 1)
			assert.Contains(t, problems[0], c.notice)
		})
	}
}
