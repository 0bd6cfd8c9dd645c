package command

import "strings"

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
