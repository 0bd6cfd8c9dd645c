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
	items := []protocol.Suggestion{}
	if rest != "" {
		sub, _ := find(name)
		if word, typed := sub.word(), strings.TrimSpace(rest); typed != "" && typed != word && strings.HasPrefix(word, typed) {
			items = append(items, protocol.Suggestion{Value: name + " " + word, Label: word})
		}
		return items
	}
	for _, sub := range subcommands {
		// A word that is complete needs no menu, which would swallow the Enter meant to send it.
		if !strings.HasPrefix(sub.name, name) || (sub.name == name && sub.name != "pin" && sub.name != "set") {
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
