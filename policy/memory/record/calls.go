package record

import (
	"pi-compact-ahead/policy/protocol/transcript"
)

// maxArguments bounds what is remembered of one call.
const maxArguments = 200

// calls pairs tools' results with the arguments of their calls, for the tools that the record cares about.
type calls struct {
	answerTools, stateTools tools
	// waiting holds, by id, the calls of the latest reply that has any. Results follow their reply.
	waiting map[string][]argument
	reply   string
}

// isNestedPath finds the file of a call that a tool made. The other calls have a result, which names it.
func isNestedPath(part transcript.Part) bool {
	return part.Nested && part.Key == "path" && isFileTool(part.Name)
}

func (c *calls) keepsAll(tool string) bool { return c.answerTools.has(tool) || c.stateTools.has(tool) }

func (c *calls) wantsArgument(part transcript.Part) bool {
	return isNestedPath(part) || (!part.Nested && c.keepsAll(part.Name))
}

func (c *calls) addArgument(part transcript.Part, value string) {
	if part.Entry != c.reply {
		clear(c.waiting)
		c.reply = part.Entry
	}
	if arguments := c.waiting[part.Call]; len(arguments) < maxArguments {
		c.waiting[part.Call] = append(arguments, argument{key: part.Key, value: value})
	}
}
