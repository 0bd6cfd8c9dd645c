package command

import (
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// Savings estimates what each strategy would have cost, for this conversation or for All of the project's.
type Savings struct{ All, Stop bool }

func (Savings) isCommand() {}

func parseSavings(argument string) (Command, error) {
	word := strings.ToLower(argument)
	if word != "" && word != "all" && word != "stop" {
		return nil, refusal("Use /auto-compact savings for this conversation, or savings all for the project's.")
	}
	return Savings{All: word == "all", Stop: word == "stop"}, nil
}

func completeSavings(prefix string) []protocol.Suggestion {
	const word = "all"
	if prefix == "" || prefix == word || !strings.HasPrefix(word, prefix) { //nolint:gocritic // The typed part is the prefix.
		return []protocol.Suggestion{}
	}
	return []protocol.Suggestion{{Value: "savings all", Label: "all", Description: "For all of the project's conversations"}}
}
