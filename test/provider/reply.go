package provider

import (
	"encoding/json"
	"slices"
	"sync"
	"time"
)

// Script decides the reply to a request that the server did not refuse.
// A server runs one script at a time, so a script may keep state without a
// lock, and must not block: it holds a reply back through the fields of [Reply].
type Script func(Request) Reply

// Reply is what to answer, and when.
type Reply struct {
	Text      string
	Reasoning string
	Calls     []Call
	// Reads are written to disk, and become calls of Pi's own read tool.
	Reads []File
	// Length ends the reply as if it had reached the output limit.
	Length bool
	// Breaks ends the stream after the first of the text, with no last event.
	Breaks bool
	// Status, if set, makes the reply an HTTP error with Text as its message.
	Status int
	// Charged goes with Status: the input was read, cached and billed before the request failed.
	Charged bool
	// RetryAfter goes with Status, in the headers retry-after and retry-after-ms.
	RetryAfter time.Duration

	// Gate holds the reply until it opens.
	Gate *Gate
	// Turns holds the reply until the agent has made that many more requests,
	// or cannot make them: see [Server.Observe].
	Turns int
	// Sooner ends the wait for Turns when it opens.
	Sooner *Gate
	// Delay holds the reply for a time.
	Delay time.Duration

	// Stall lets the reply begin, and holds all but its first piece until the gate opens.
	Stall *Gate
	// Pace is a pause after each piece. The text of a slow reply comes in up to eight.
	Pace time.Duration
}

func (r Reply) streamsSlowly() bool { return r.Stall != nil || r.Pace > 0 }

// pieces divides the text as it is streamed.
func (r Reply) pieces() (pieces []string) {
	text := []rune(r.Text)
	size := len(text)
	if r.streamsSlowly() {
		size = (size + 7) / 8
	}
	for piece := range slices.Chunk(text, max(1, size)) {
		pieces = append(pieces, string(piece))
	}
	return pieces
}

// stop chooses among a wire's words for how the reply ended.
func (r Reply) stop(done, calls, length string) string {
	switch {
	case r.Length:
		return length
	case len(r.Calls) > 0:
		return calls
	}
	return done
}

// File is a file for the agent to read. Pi's read tool returns at most 50 KB.
type File struct{ Name, Text string }

// Gate holds replies back until it is opened.
type Gate struct {
	once sync.Once
	open chan struct{}
}

// NewGate returns a closed gate.
func NewGate() *Gate { return &Gate{open: make(chan struct{})} }

// Open releases the replies at the gate, and all later ones.
func (g *Gate) Open() { g.once.Do(func() { close(g.open) }) }

// CallTool is a reply that calls one tool. It panics if arguments has no JSON form.
func CallTool(name string, arguments any) Reply {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		panic(err)
	}
	return Reply{Calls: []Call{{Name: name, Arguments: string(encoded)}}}
}
