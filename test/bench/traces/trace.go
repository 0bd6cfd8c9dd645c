// Package traces plays conversations of which only the sizes and pauses are known.
//
// The real policy runs against package fakepi, the tests' model of Pi, and a provider that
// has Anthropic's rules for a cache. That is some thousand times quicker than package
// replay, whose Setup it shares. [Trace.Conversation] lets the real Pi play a trace too.
//
// # The file
//
// Each line is a conversation:
//
//	{"id": "a", "system": 15330, "requests": [[15818, 154, 0, 1], [185, 99, 9, 0]]}
//
// System is the tokens of the tools and the system prompt. Each request has the tokens added
// since the last one (for the first, all of it), its output tokens, the seconds since the
// last one started, and 1 if it follows a prompt.
//
// # What is assumed
//
//   - A reply comes at once. The pause is the user's before a prompt, and a tool's within a run.
//   - After the last request the user leaves Pi open, and never returns.
//   - What a request adds beyond the last reply is one prompt, or one tool result.
//   - A summary takes a minute or --summary-turns, whichever is over first. One that is
//     cancelled is paid in full.
//   - The record holds the prompts, as far as its budget goes.
//   - The first reply after a compaction that calls a tool reads --reread again.
//   - A request over the window is billed like any other, and counted.
//
// Hindsight is package hindsight's, with the same pauses.
package traces

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"pi-compact-ahead/test/bench/recording"
)

const (
	maxTokens = 100_000_000
	// maxPause outlasts every cache.
	maxPause = 48 * time.Hour
)

// Trace is one conversation.
type Trace struct {
	ID       string
	System   int
	Requests []Request
}

// Request is one of the agent's. Added leaves the system prompt out.
type Request struct {
	Added, Output int
	Pause         time.Duration
	OpensRun      bool
}

// Peak is the last request's size, if nothing is compacted.
func (t Trace) Peak() int {
	size := t.System
	for _, r := range t.Requests {
		size += r.Added
	}
	return size
}

// Read reads a file of traces, and refuses all of it if a line is wrong.
func Read(path string) (traces []Trace, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for i, line := range bytes.Split(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		trace, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w (the format is in go doc ./test/bench/traces)", path, i+1, err)
		}
		if trace.ID == "" {
			trace.ID = fmt.Sprint("line ", i+1)
		}
		traces = append(traces, trace)
	}
	if traces == nil {
		return nil, fmt.Errorf("%s has no conversations", path)
	}
	return traces, nil
}

func parse(line []byte) (Trace, error) {
	var raw struct {
		ID       string
		System   int
		Requests [][]float64
	}
	if err := json.Unmarshal(line, &raw); err != nil {
		return Trace{}, err
	}
	if len(raw.Requests) == 0 {
		return Trace{}, errors.New("it has no requests")
	}
	trace := Trace{ID: raw.ID, System: raw.System}
	for i, r := range raw.Requests {
		if len(r) != 4 || min(r[0], r[1], r[2]) < 0 || max(r[0], r[1]) > maxTokens || (r[3] != 0 && r[3] != 1) {
			return Trace{}, fmt.Errorf("request %d is not two counts of tokens from 0 to 100M, some seconds, and 0 or 1", i+1)
		}
		pause := time.Duration(min(r[2], maxPause.Seconds()) * float64(time.Second))
		trace.Requests = append(trace.Requests, Request{Added: int(r[0]), Output: int(r[1]), Pause: pause, OpensRun: r[3] == 1 || i == 0})
	}
	first := &trace.Requests[0]
	if first.Added, first.Pause = first.Added-raw.System, 0; raw.System < 0 || first.Added < 0 {
		return Trace{}, errors.New("system must be from 0 to the size of the first request")
	}
	return trace, nil
}

// reply is how much of a request's output stays in the context. Thinking may not.
func (t Trace) reply(i int) int {
	if i == len(t.Requests)-1 {
		return t.Requests[i].Output
	}
	return min(t.Requests[i].Output, t.Requests[i+1].Added)
}

// input is the prompt or the tool result that comes before a request.
func (t Trace) input(i int) int {
	if i == 0 {
		return t.Requests[0].Added
	}
	return t.Requests[i].Added - t.reply(i-1)
}

// calls says that a request's reply calls a tool.
func (t Trace) calls(i int) bool { return i+1 < len(t.Requests) && !t.Requests[i+1].OpensRun }

// Spoken is the trace without the output that left the context, which a scripted model cannot give.
func (t Trace) Spoken() Trace {
	spoken := Trace{ID: t.ID, System: t.System}
	for i, r := range t.Requests {
		r.Output = t.reply(i)
		spoken.Requests = append(spoken.Requests, r)
	}
	return spoken
}

// framing is what the scripted provider counts for a reply and what follows it, besides their text.
const framing = 10

// Conversation fills the trace with text, and leaves out its pauses.
func (t Trace) Conversation(charsPerToken float64) recording.Conversation {
	text := func(tokens int) string { return filler(int(float64(tokens) * charsPerToken)) }
	conversation := recording.Conversation{Name: t.ID}
	for i, r := range t.Requests {
		if r.OpensRun {
			conversation.Runs = append(conversation.Runs, recording.Run{Prompt: recording.Content{Text: text(t.input(i) - framing)}})
		}
		reply := recording.Reply{Text: text(t.reply(i))}
		if t.calls(i) {
			reply.Calls = []recording.Call{{Name: "read", Arguments: "{}", Result: recording.Content{Text: text(t.input(i+1) - framing)}}}
		}
		run := &conversation.Runs[len(conversation.Runs)-1]
		run.Replies = append(run.Replies, reply)
	}
	return conversation
}

func filler(chars int) string {
	const words = "and so on, and so forth, "
	return strings.Repeat(words, max(chars, 1)/len(words)+1)[:max(chars, 1)]
}
