// Package command reads what the user types after /auto-compact, and completes it.
package command

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
)

// Command is something that the user wants done.
type Command interface{ isCommand() }

// The commands.
type (
	// Status shows the status.
	Status struct{}
	// Now compacts in the background.
	Now struct{ Focus string }
	// Pin adds a pin.
	Pin struct{ Text string }
	// Unpin removes a pin. Number is 0 if the user gave none.
	Unpin struct{ Number int }
	// Pins lists the pins.
	Pins struct{}
	// Preview shows what the next compaction would leave.
	Preview struct{ Raw bool }
	// History lists the compactions.
	History struct{}
	// Switch turns compacting on or off for the conversation.
	Switch struct{ On bool }
	// Help lists the usual commands, or All.
	Help struct{ All bool }
)

func (Status) isCommand()  {}
func (Now) isCommand()     {}
func (Pin) isCommand()     {}
func (Unpin) isCommand()   {}
func (Pins) isCommand()    {}
func (Preview) isCommand() {}
func (History) isCommand() {}
func (Switch) isCommand()  {}
func (Help) isCommand()    {}

// maxFocusChars keeps a focus within the room that a summary request leaves for instructions.
const maxFocusChars = 2000

type subcommand struct {
	name, argument, help string
	parse                func(argument string) (Command, error)
}

// usual is how many of the subcommands, from the first, are in the short help.
const usual = 7

// An argument in lower case and brackets is the one word that may follow.
var subcommands = []subcommand{
	{"status", "", "Show context usage, and when it is compacted", always(Status{})},
	{"now", "[FOCUS]", "Compact in the background, without the wait", parseNow},
	{"show", "[raw]", "Read the summary that the model sees", either(Show{}, Show{Raw: true})},
	{"undo", "", "Take back the last compaction", always(Undo{})},
	{"pin", "TEXT", "Keep TEXT verbatim through every compaction", parsePin},
	{"savings", "[all]", "Estimate what each strategy would have cost", parseSavings},
	{"settings", "", "Show and change the settings", parseSettings},
	{"redo", "[FOCUS]", "Take back an undo, or write the summary again", parseRedo},
	{"edit", "", "Correct the summary yourself", always(Edit{})},
	{"preview", "[raw]", "Read what the next compaction will leave", either(Preview{}, Preview{Raw: true})},
	{"pins", "", "List the pins", always(Pins{})},
	{"unpin", "N", "Remove pin N", parseUnpin},
	{"forget", "TEXT", "Hide TEXT, such as a key that you pasted", parseForget},
	{"history", "", "Chart the context and list its compactions", always(History{})},
	{"set", "KEY VALUE", "Save a setting (--project: for this project)", parseSet},
	{"unset", "KEY", "Remove a saved setting", parseUnset},
	{"on", "", "Turn on for this conversation", always(Switch{On: true})},
	{"off", "", "Turn off for this conversation", always(Switch{})},
	{"help", "[all]", "List the commands", either(Help{}, Help{All: true})},
}

// word is the one word that may follow, if that is all that the subcommand takes.
func (sub subcommand) word() string {
	if sub.argument != strings.ToLower(sub.argument) {
		return ""
	}
	return strings.Trim(sub.argument, "[]")
}

func find(name string) (subcommand, bool) {
	for _, sub := range subcommands {
		if sub.name == name {
			return sub, true
		}
	}
	return subcommand{}, false
}

// Parse reads a command. An error's text is a whole message for the user.
func Parse(args string) (Command, error) {
	name, argument := split(args)
	argument = strings.TrimSpace(argument)
	switch sub, known := find(cmp.Or(name, "status")); {
	case !known:
		return nil, refusal("There is no /auto-compact %s. %s", display.Line(name, 30), suggestion(name))
	case argument == "", name == "settings", name == "savings": // These two also take a word that the help leaves out.
		return sub.parse(argument)
	case sub.argument == "":
		return nil, refusal("/auto-compact %s takes no argument.", name)
	case sub.word() != "" && !strings.EqualFold(argument, sub.word()):
		return nil, refusal("Use /auto-compact %s, or %[1]s %s.", name, sub.word())
	default:
		return sub.parse(argument)
	}
}

// suggestion names the command that was most likely meant.
func suggestion(typed string) string {
	if key, err := config.FindKey(typed); err == nil {
		return "Did you mean /auto-compact set " + key.Name + " VALUE?"
	}
	word := display.Line(strings.TrimLeft(typed, "-/"), 30)
	nearest, fewest := "", len(word)/2+1
	for _, sub := range subcommands {
		edits := levenshtein.ComputeDistance(word, sub.name)
		if len(word) > 2 && strings.HasPrefix(sub.name, word) {
			edits = 0
		}
		if edits < fewest {
			nearest, fewest = sub.name, edits
		}
	}
	if nearest == "" {
		return "For the commands: /auto-compact help"
	}
	return "Did you mean /auto-compact " + nearest + "?"
}

// Usage lists the commands.
func (h Help) Usage() string {
	lines := make([]string, 0, len(subcommands))
	for _, sub := range subcommands {
		lines = append(lines, fmt.Sprintf("/auto-compact %-13s %s", sub.name+" "+sub.argument, sub.help))
	}
	if !h.All {
		lines = append(lines[:usual], "", "For the other commands: /auto-compact help all")
	}
	return strings.Join(lines, "\n")
}

// either is for a subcommand that takes one word, or none.
func either(without, with Command) func(string) (Command, error) {
	return func(word string) (Command, error) {
		if word == "" {
			return without, nil
		}
		return with, nil
	}
}

func always(command Command) func(string) (Command, error) {
	return func(string) (Command, error) { return command, nil }
}

func parseNow(focus string) (Command, error) { return Now{Focus: focus}, checkFocus(focus) }

func checkFocus(focus string) error {
	if length := utf8.RuneCountInString(focus); length > maxFocusChars {
		return refusal("That focus has %d characters; the limit is %d. Shorten it.", length, maxFocusChars)
	}
	return nil
}

func parsePin(text string) (Command, error) {
	if text == "" {
		return nil, refusal("Say what to pin: /auto-compact pin TEXT")
	}
	return Pin{Text: text}, nil
}

func parseUnpin(argument string) (Command, error) {
	number, _ := strconv.Atoi(strings.Trim(argument, "#.")) // The answer to a bad number is the list of pins.
	return Unpin{Number: number}, nil
}

// split returns the first word in lower case, and the rest from the space after it.
func split(args string) (name, rest string) {
	name = strings.TrimLeftFunc(args, unicode.IsSpace)
	if space := strings.IndexFunc(name, unicode.IsSpace); space >= 0 {
		name, rest = name[:space], name[space:]
	}
	return strings.ToLower(name), rest
}

func refusal(format string, args ...any) error { return fmt.Errorf(format, args...) }
