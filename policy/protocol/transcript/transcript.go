// Package transcript describes conversation text as it streams into the module.
//
// Only the record and recall read that text. The host translates each of Pi's
// messages into parts and offers them all, oldest first. The reader chooses
// among them, and the module never holds a whole conversation.
package transcript

// Kind says whose text a part is.
type Kind string

// The kinds of part.
const (
	// User is the text of a user-role message, apart from any skill that Pi expanded in it.
	User Kind = "user"
	// Skill is the body of that skill. Name is the skill's, and Key its file.
	Skill Kind = "skill"
	// Summary is a compaction's summary. An earlier one stands after the last message that it covered.
	// The one in force is Live.
	Summary Kind = "summary"
	// Image marks an image in a message. Name is its media type; there is no text.
	Image Kind = "image"
	// Assistant is the visible text of a reply. Key is CallsTools, or empty.
	Assistant Kind = "assistant"
	// Thinking is a reply's reasoning.
	Thinking Kind = "thinking"
	// ToolCall marks a call, whose arguments follow if it is wanted. Name is the tool's.
	// Key is the path argument of a nested one.
	ToolCall Kind = "toolCall"
	// Argument is one value among a call's arguments. Name is the tool's, and
	// Key leads to the value, as in "path" or "edits.0.oldText".
	Argument Kind = "argument"
	// ToolResult is a tool's whole output. Name is the tool's, and Key is its call's path argument, if it had one.
	ToolResult Kind = "toolResult"
	// Other is any other text that the model saw. Name is Pi's role for it, such
	// as bashExecution, and Key is the type of an extension's message.
	Other Kind = "other"
)

const (
	// CallsTools marks a reply after which its run goes on.
	CallsTools = "toolUse"
	// UserCommand is Pi's role for a command that the user ran with "!". Its text holds the output too.
	UserCommand = "bashExecution"
	// RecentEntries is how many of the entries before a compaction's cut are not Distant.
	RecentEntries = 1500
	// Dropped is the Key of an Image that requests leave out, although its message may be Live. Such images come first in theirs.
	Dropped = "dropped"
)

// Part heads a run of text. An entry's parts are adjacent, and a user
// message's first part is always a User part, even when it has no text.
type Part struct {
	Entry string `json:"entry"`
	Kind  Kind   `json:"kind"`
	Name  string `json:"name,omitempty"`
	Key   string `json:"key,omitempty"`
	// Call is the id that a tool's call, its arguments and its result share.
	Call string `json:"call,omitempty"`
	// At is the message's time on the user's clock, in milliseconds since 1970, or 0 if it has none.
	At int64 `json:"at,omitempty"`
	// Failed marks a result that is an error, or a nested call that did not succeed.
	Failed bool `json:"failed,omitempty"`
	// Nested marks a call that a tool made. It follows that tool's result, has
	// no result of its own, and was never shown to the model.
	Nested bool `json:"nested,omitempty"`
	// JSON marks an argument that is not a string, and so is spelled as JSON.
	JSON bool `json:"json,omitempty"`
	// Partial marks the result of a call that was told to skip the start of a file.
	Partial bool `json:"partial,omitempty"`
	// Queued marks a message that the user typed during a run.
	Queued bool `json:"queued,omitempty"`
	// Distant marks a part from long before the compaction.
	Distant bool `json:"distant,omitempty"`
	// Live marks a part that is still in the model's context. Such parts come last.
	Live bool `json:"live,omitempty"`
}

// Want is a reader's answer to the offer of a part. It holds for every later
// part with the same Kind, Name, Key, Failed, Nested, Distant and Live, unless it varies.
type Want struct {
	// Part asks for the part to be opened, and Text for its text as well.
	Part bool `json:"part,omitempty"`
	Text bool `json:"text,omitempty"`
	// Varies asks to be offered the next such part too.
	Varies bool `json:"varies,omitempty"`
}

// Reader consumes a transcript.
type Reader interface {
	// Wants spares the host from sending what would be ignored. Sending more changes no result.
	Wants(part Part) Want
	// Open starts a part and ends the one before.
	Open(part Part)
	// Write adds UTF-8 text to the open part. A piece may end inside a
	// character, and is only valid during the call.
	Write(piece []byte)
}
