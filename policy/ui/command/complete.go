package command

import (
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/protocol"
)

// Complete suggests how the arguments typed so far might go on.
func Complete(prefix string, pins, models []string) []protocol.Suggestion {
	if items := completeSetting(prefix, models); items != nil {
		return items
	}
	name, rest := split(prefix)
	if name == "unpin" && rest != "" {
		return completePin(strings.TrimSpace(rest), pins)
	}
	if name == "savings" && rest != "" {
		return completeSavings(strings.TrimSpace(rest))
	}
	items := []protocol.Suggestion{}
	for _, sub := range subcommands {
		// A word that is complete needs no menu, which would swallow the Enter meant to send it.
		if rest != "" || !strings.HasPrefix(sub.name, name) || (sub.name == name && sub.name != "pin" && sub.name != "set") {
			continue
		}
		item := protocol.Suggestion{Value: sub.name, Label: sub.name, Description: sub.help}
		if sub.argument != "" {
			item.Value, item.Label = sub.name+" ", sub.name+" "+sub.argument
		}
		items = append(items, item)
	}
	return items
}

func completePin(prefix string, pins []string) []protocol.Suggestion {
	items := []protocol.Suggestion{}
	for i, pin := range pins {
		if number := strconv.Itoa(i + 1); number != prefix && strings.HasPrefix(number, prefix) {
			items = append(items, protocol.Suggestion{Value: "unpin " + number, Label: number, Description: display.Line(pin, 60)})
		}
	}
	return items
}
