package provider

import (
	"slices"
	"strings"
	"time"
)

// Kind says what a request is for.
type Kind string

// The kinds of request.
const (
	Agent   Kind = "agent"
	Summary Kind = "summary" // by Pi's summarizer, whoever called it
)

// Outcome says how a request ended.
type Outcome string

// The outcomes of a request.
const (
	Open     Outcome = "open" // it has not ended
	Answered Outcome = "answered"
	Failed   Outcome = "failed"   // with the HTTP error that the script asked for
	Overflow Outcome = "overflow" // refused as over the window
	Invalid  Outcome = "invalid"  // refused as malformed: see Request.Problem
	Aborted  Outcome = "aborted"  // the client hung up first
)

// Request is one request, and what has become of it.
type Request struct {
	Index  int // its place in the whole log, from 0
	Kind   Kind
	Number int // its place among those of its kind, from 1
	Turn   int // how many of the agent's requests came before it

	Model      Model
	Effort     string // the thinking level asked for, if any
	Messages   []Message
	Tools      []Tool
	Tokens     int  // of its messages and tools
	Overlapped bool // another request was open when it arrived
	Arrived    time.Time
	// Prompt is what the user has said since the last reply: empty in the middle
	// of a run. It outlasts an overflow, after which Pi may have summarized it.
	Prompt string

	Outcome Outcome
	Problem string // why it was refused
	Reply   Reply  // what the script made of it
	Output  int    // the tokens of that reply
	Usage   Usage  // as reported: zero unless answered by a model that reports usage
	Waited  bool   // Pi stood still for this summary
	Ended   time.Time

	charsPerToken float64
}

// Usage is a response's count of tokens.
type Usage struct{ Input, Output int }

// Message is one message of a request.
type Message struct {
	Role      string // system, developer, user, assistant or tool
	Text      string
	Reasoning string
	Images    int
	Calls     []Call
	CallID    string // the call that a tool message answers
	Tokens    int
	JSON      string // exactly as sent
}

// Call is a tool call.
type Call struct {
	ID        string // A script may leave it empty.
	Name      string
	Arguments string // JSON
}

// Tool is a tool on offer.
type Tool struct {
	Name   string
	Tokens int
	JSON   string // exactly as sent
}

const (
	summarizerOpening = "You are a context summarization assistant."
	compactionOpening = "The conversation history before this point was compacted"
)

// IsCompaction reports whether m stands for the compacted part of the conversation.
func (m Message) IsCompaction() bool {
	return m.Role == "user" && strings.HasPrefix(m.Text, compactionOpening)
}

func (m Message) isSystem() bool { return m.Role == "system" || m.Role == "developer" }

// Last is the newest message that is not a system message.
func (r Request) Last() Message {
	for _, m := range slices.Backward(r.Messages) {
		if !m.isSystem() {
			return m
		}
	}
	return Message{}
}

// Text is the text of every message, with the arguments of tool calls.
func (r Request) Text() string {
	var text strings.Builder
	for _, m := range r.Messages {
		text.WriteString(m.Text + "\n")
		for _, call := range m.Calls {
			text.WriteString(call.Arguments + "\n")
		}
	}
	return text.String()
}

// Compaction is the text that stands for the compacted history, with anything
// an extension appended to it. It is empty before the first compaction.
func (r Request) Compaction() string {
	if i := slices.IndexFunc(r.Messages, Message.IsCompaction); i >= 0 {
		return r.Messages[i].Text
	}
	return ""
}

// Tool finds a tool on offer.
func (r Request) Tool(name string) (Tool, bool) {
	if i := slices.IndexFunc(r.Tools, func(tool Tool) bool { return tool.Name == name }); i >= 0 {
		return r.Tools[i], true
	}
	return Tool{}, false
}

// Shared counts the leading messages that r has in common with earlier, byte
// for byte. Tools come first in a prompt cache, so with other tools it is 0.
func (r Request) Shared(earlier Request) int {
	if !slices.Equal(r.Tools, earlier.Tools) {
		return 0
	}
	n := 0
	for n < min(len(r.Messages), len(earlier.Messages)) && r.Messages[n].JSON == earlier.Messages[n].JSON {
		n++
	}
	return n
}

// Extends reports whether r begins with the whole of earlier.
func (r Request) Extends(earlier Request) bool { return r.Shared(earlier) == len(earlier.Messages) }

// SummaryPrompt is what a request for a summary consists of.
type SummaryPrompt struct {
	Conversation string
	Previous     string // the summary to fold it into, if any
	Instructions string // Pi's, then any focus
}

// SummaryPrompt takes a request for a summary apart.
func (r Request) SummaryPrompt() SummaryPrompt {
	text := r.Last().Text
	// Since Pi 1, the first part of a split turn has a frame of its own.
	if rest, ok := strings.CutPrefix(text, "# Conversation\n"); ok {
		conversation, instructions := cutLast(rest, "\n\n# Instructions\n")
		return SummaryPrompt{Conversation: conversation, Instructions: instructions}
	}
	conversation, rest := cutLast(strings.TrimPrefix(text, "<conversation>\n"), "\n</conversation>\n\n")
	prompt := SummaryPrompt{Conversation: conversation, Instructions: rest}
	if rest, ok := strings.CutPrefix(rest, "<previous-summary>\n"); ok {
		prompt.Previous, prompt.Instructions = cutLast(rest, "\n</previous-summary>\n\n")
	}
	return prompt
}

func cutLast(text, separator string) (before, after string) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):]
	}
	return text, ""
}
