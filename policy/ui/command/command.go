// Package command reads what the user types after /auto-compact, and completes it.
package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/display"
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
	Preview struct{}
	// History lists the compactions.
	History struct{}
	// Switch turns compacting on or off for the conversation.
	Switch struct{ On bool }
	// Help lists the commands.
	Help struct{}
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

var subcommands = []subcommand{
	{"status", "", "Show context usage, and when it is compacted", always(Status{})},
	{"now", "[FOCUS]", "Compact in the background, without the wait", parseNow},
	{"show", "", "Read the summary that the model sees", always(Show{})},
	{"undo", "", "Take back the last compaction", always(Undo{})},
	{"redo", "[FOCUS]", "Write the last summary again", parseRedo},
	{"edit", "", "Correct the summary yourself", always(Edit{})},
	{"pin", "TEXT", "Keep TEXT verbatim through every compaction", parsePin},
	{"unpin", "N", "Remove pin N", parseUnpin},
	{"pins", "", "List the pins", always(Pins{})},
	{"forget", "TEXT", "Hide TEXT, such as a key that you pasted", parseForget},
	{"preview", "", "Read what the next compaction will leave", always(Preview{})},
	{"history", "", "Chart the context and list its compactions", always(History{})},
	{"set", "KEY VALUE", "Save a setting (--project: for this project)", parseSet},
	{"settings", "", "Show and change the settings", parseSettings},
	{"unset", "KEY", "Remove a saved setting", parseUnset},
	{"savings", "[all]", "Estimate what each strategy would have cost", parseSavings},
	{"on", "", "Turn on for this conversation", always(Switch{On: true})},
	{"off", "", "Turn off for this conversation", always(Switch{})},
	{"help", "", "List these commands", always(Help{})},
}

// Parse reads a command. An error's text is a whole message for the user.
func Parse(args string) (Command, error) {
	name, argument := split(args)
	argument = strings.TrimSpace(argument)
	if name == "" {
		return Status{}, nil
	}
	switch i := slices.IndexFunc(subcommands, func(sub subcommand) bool { return sub.name == name }); {
	case i < 0:
		return nil, refusal("There is no /auto-compact %s.\n%s", display.Line(name, 30), Usage())
	case subcommands[i].argument == "" && argument != "" && name != "settings": // It takes --project.
		return nil, refusal("/auto-compact %s takes no argument.", name)
	default:
		return subcommands[i].parse(argument)
	}
}

// Usage lists the commands.
func Usage() string {
	lines := make([]string, 0, len(subcommands))
	for _, sub := range subcommands {
		lines = append(lines, fmt.Sprintf("/auto-compact %-13s %s", sub.name+" "+sub.argument, sub.help))
	}
	return strings.Join(lines, "\n")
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
