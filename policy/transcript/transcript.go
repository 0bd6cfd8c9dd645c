// Package transcript describes conversation text as it streams into the module.
//
// Only the record and recall read that text. The host hands it over part by
// part, oldest first, so the module never holds a whole conversation.
package transcript

// Kind says whose text a part is.
type Kind string

// The kinds of part.
const (
	// User is the text of a user-role message, without any skill body.
	User Kind = "user"
	// Skill marks a skill that a user message invoked. Name is the skill's; there is no text.
	Skill Kind = "skill"
	// Image marks an image in a message. Name is its media type; there is no text.
	Image Kind = "image"
	// Assistant is the visible text of a reply.
	Assistant Kind = "assistant"
	// ToolCall is a call's arguments, a "key: value" line each. Name is the tool's.
	ToolCall Kind = "toolCall"
	// ToolResult is a tool's whole output. Name is the tool's.
	ToolResult Kind = "toolResult"
	// Other is any other text that the model saw. Name is Pi's role for it, such as bashExecution.
	Other Kind = "other"
	// Path is the path argument of a tool call that did not fail. Name is the tool's.
	Path Kind = "path"
)

// Part heads a run of text. An entry's parts are adjacent, and a user
// message's first part is always a User part, even when it has no text.
type Part struct {
	Entry string
	Kind  Kind
	Name  string
}

// Reader consumes a transcript.
type Reader interface {
	// Open starts a part and ends the one before.
	Open(part Part)
	// Write adds UTF-8 text to the open part. A piece may end inside a
	// character, and is only valid during the call.
	Write(piece []byte)
}
