package command_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/ui/command"
)

func TestCommandsAsPeopleTypeThem(t *testing.T) {
	set := func(value string, project bool) command.Command {
		return command.Settings{Verb: edit.Set, Key: "instructions", Value: value, Project: project}
	}
	longest := strings.Repeat("é", 2000)
	for typed, want := range map[string]command.Command{
		"  Show  RAW ":                       command.Show{Raw: true},
		"savings":                            command.Savings{},
		"savings All":                        command.Savings{All: true},
		"savings stop":                       command.Savings{Stop: true},
		"now " + longest:                     command.Now{Focus: longest},
		"unpin #2.":                          command.Unpin{Number: 2},
		"forget User 3":                      command.Forget{User: 3},
		"forget user name=al":                command.Forget{Text: "user name=al"},
		"forget “ 12345678 ”":                command.Forget{Text: "12345678"},
		`forget "unclosed`:                   command.Forget{Text: `"unclosed`},
		`forget unopened"`:                   command.Forget{Text: `unopened"`},
		"settings --project":                 command.Settings{Verb: edit.List, Project: true},
		"unset --project footer":             command.Settings{Verb: edit.Unset, Key: "footer", Project: true},
		"set instructions":                   set("", false),
		"set instructions=Be brief":          set("Be brief", false),
		"set instructions = Be brief":        set("Be brief", false),
		"set instructions: Be brief":         set("Be brief", false),
		"set instructions :) smile":          set(":) smile", false),
		"set --project instructions Be kind": set("Be kind", true),
		"set instructions --project Be kind": set("Be kind", true),
		"set instructions Be kind --project": set("Be kind", true),
		"set instructions Use --project too": set("Use --project too", false),
	} {
		got, err := command.Parse(typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, got, typed)
	}
}

func TestARefusalSaysWhatToType(t *testing.T) {
	for typed, want := range map[string]string{
		"stauts":                           "Did you mean /auto-compact status?",
		"--help":                           "Did you mean /auto-compact help?",
		"his":                              "Did you mean /auto-compact history?",
		"hi":                               "For the commands: /auto-compact help",
		"pinz":                             "Did you mean /auto-compact pin?",
		"unxx":                             "Did you mean /auto-compact undo?",
		"uxxx":                             "For the commands: /auto-compact help",
		"compactAt 40%":                    "Did you mean /auto-compact set compactAt VALUE?",
		"undo twice":                       "undo takes no argument",
		"show all":                         "or show raw",
		"savings soon":                     "or savings all",
		"settings footer":                  "takes only --project",
		"set":                              "Say what to set",
		"set =off":                         "Say what to set",
		"unset":                            "Name one setting",
		"unset footer recall":              "Name one setting",
		"forget ''":                        "Say what to forget",
		"forget 1234567":                   "at least 8 characters, and has 7",
		"now " + strings.Repeat("é", 2001): "has 2001 characters; the limit is 2000",
	} {
		_, err := command.Parse(typed)
		assert.ErrorContains(t, err, want, typed)
	}
}
