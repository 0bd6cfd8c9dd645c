package provider

import (
	"net/http"
	"slices"
	"strings"
	"time"
)

// Kind says what a request is for.
type Kind string

// The kinds of request.
const (
	Agent   Kind = "agent"
	Summary Kind = "summary" // by Pi's summarizer, whoever called it, or from the cache
	Warming Kind = "warming" // the agent's last request again, with no room to answer: Pi keeps the cache alive
	Preload Kind = "preload" // a compacted context, for a local server to read before the next prompt
	Stale   Kind = "stale"   // it continues a reply that the server does not hold, so Pi must send it again in full
)

// Outcome says how a request ended.
type Outcome string

// The outcomes of a request.
const (
	Open         Outcome = "open" // it has not ended
	Answered     Outcome = "answered"
	Failed       Outcome = "failed"       // with the HTTP error or the broken stream that the script asked for
	Overflow     Outcome = "overflow"     // refused as over the window
	TooLarge     Outcome = "too large"    // refused for its bytes, or the number of its images
	Invalid      Outcome = "invalid"      // refused as malformed: see Request.Problem
	Unauthorized Outcome = "unauthorized" // refused for want of one of Config.RequiredHeaders
	Aborted      Outcome = "aborted"      // the client hung up first
)

// Request is one request, and what has become of it.
type Request struct {
	Index  int // its place in the whole log, from 0
	Kind   Kind
	Number int // its place among those of its kind, from 1
	Turn   int // how many of the agent's requests came before it

	// FromCache marks a summary that is asked for at the end of the conversation's own request.
	FromCache bool

	Wire      Wire
	Header    http.Header       // on a WebSocket, that of the handshake
	Fields    map[string]string // the JSON of the body's fields, apart from messages, tools and the system prompt
	Socket    int               // which WebSocket it came by, from 1, or 0 for HTTP
	Thread    Thread
	MaxOutput int // the limit that it sets on the reply, if any

	Model      Model
	Effort     string // the thinking level asked for, if any
	Messages   []Message
	Tools      []Tool
	Tokens     int  // of its messages and tools
	Bytes      int  // of its body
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
	Billed  Usage  // what Usage would be if it were answered, whatever becomes of it
	Cut     int    // the tokens that a model which cuts its input did not see
	// DroppedThinking counts the messages whose thinking the provider kept from the model.
	DroppedThinking int
	Waited          bool // Pi stood still for this summary
	Ended           time.Time

	charsPerToken float64
	caching       caching
	fingerprint   string // the settings that its thread must keep
}

// Usage is a response's count of tokens. As in Pi, Input is what was neither read from the cache nor written to it.
type Usage struct{ Input, Output, CacheRead, CacheWrite int }

// Prompt is all of the input, cached or not.
func (u Usage) Prompt() int { return u.Input + u.CacheRead + u.CacheWrite }

// Cached is the share of the input that was read from the cache, from 0 to 1.
func (u Usage) Cached() float64 { return float64(u.CacheRead) / float64(max(1, u.Prompt())) }

// Message is one message of a request, as chat completions would divide them:
// the system prompt is one, and so is each tool result and each whole reply.
type Message struct {
	Role      string // system, developer, user, assistant or tool
	Text      string
	Reasoning string
	Images    int
	Calls     []Call
	CallID    string // the call that a tool message answers
	Tools     []Tool // those that a system message adds
	Tokens    int
	// JSON is exactly as sent on Completions. Other wires spell one message
	// in several ways, so there it has sorted keys and no cache markers.
	JSON string

	digest     digest // of what the model is shown
	thought    thought
	effort     string        // the thinking level from here on
	breakpoint time.Duration // how long it asks to be cached, with all before it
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
	JSON   string // as in a Message
}

const (
	summarizerOpening = "You are a context summarization assistant."
	fromCacheOpening  = "Pause the work, and call no tool."
	preloadPrompt     = "Wait for my next message."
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

// Images counts those in all messages.
func (r Request) Images() (count int) {
	for _, m := range r.Messages {
		count += m.Images
	}
	return count
}

// Compaction is the text that stands for the compacted history, with anything
// an extension appended to it. It is empty before the first compaction.
func (r Request) Compaction() string {
	if i := slices.IndexFunc(r.Messages, Message.IsCompaction); i >= 0 {
		return r.Messages[i].Text
	}
	return ""
}

// Tool finds a tool on offer, or the latest definition that a message added.
func (r Request) Tool(name string) (Tool, bool) {
	tools := slices.Clone(r.Tools)
	for _, m := range r.Messages {
		tools = append(tools, m.Tools...)
	}
	for _, tool := range slices.Backward(tools) {
		if tool.Name == name {
			return tool, true
		}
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
