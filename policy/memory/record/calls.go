package record

import (
	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

// These bound what is remembered of one call, and of each end of an argument.
const maxArguments, maxArgumentCost = 200, 1000 * excerpt.Token

// calls pairs tools' results with the arguments of their calls, for the tools that the record cares about.
type calls struct {
	answerTools, stateTools tools
	// waiting holds, by id, the calls of the latest reply that has any. Results follow their reply.
	waiting map[string][]argument
	reply   string
	// nested is a script's call whose arguments are still to come.
	nested transcript.Part
}

func (c *calls) keepsAll(tool string) bool { return c.answerTools.has(tool) || c.stateTools.has(tool) }

func (c *calls) addArgument(part transcript.Part, value string) {
	if part.Entry != c.reply {
		clear(c.waiting)
		c.reply = part.Entry
	}
	if arguments := c.waiting[part.Call]; len(arguments) < maxArguments {
		c.waiting[part.Call] = append(arguments, argument{key: part.Key, value: value})
	}
}
