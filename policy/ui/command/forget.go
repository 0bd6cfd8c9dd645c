package command

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/protocol"
)

// Forget takes a text back.
type Forget protocol.Forget

func (Forget) isCommand() {}

func parseForget(argument string) (Command, error) {
	if word, rest := split(argument); word == "user" {
		if number, err := strconv.Atoi(strings.TrimSpace(rest)); err == nil {
			return Forget{User: number}, nil
		}
	}
	text := argument
	// What is within quotes is also hidden where it stands without them.
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}} {
		if inner, opens := strings.CutPrefix(argument, quotes[0]); opens && strings.HasSuffix(inner, quotes[1]) {
			text = strings.TrimSpace(strings.TrimSuffix(inner, quotes[1]))
		}
	}
	switch length := utf8.RuneCountInString(text); {
	case length == 0:
		return nil, refusal("Say what to forget: /auto-compact forget TEXT, or forget user N for a whole message of yours. /auto-compact show has their numbers.")
	case length < protocol.LeastForgotten:
		return nil, refusal("Nothing was forgotten: the text needs at least %d characters, and has %d. Give it with the words beside it.", protocol.LeastForgotten, length)
	default:
		return Forget{Text: text}, nil
	}
}
