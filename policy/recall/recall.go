// Package recall answers the tool with which a model searches and rereads what
// has left its context.
//
// There is no index. Each request reads the transcript once, in time that is
// linear in its size and in memory that does not depend on it.
package recall

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/transcript"
)

// ToolName is the name under which the model calls recall.
const ToolName = "recall_history"

// maxQueryChars bounds the size of the matcher.
const maxQueryChars = 500

// Request holds the tool's arguments.
type Request struct {
	// Query is the text to search for, within the entry ID if that is set too.
	Query string `json:"query,omitempty"`
	// ID names the entry to read.
	ID string `json:"id,omitempty"`
	// Offset is the number of results to skip or, without a query, the byte of the entry to read from.
	Offset int `json:"offset,omitempty"`
}

// Answer is the tool's result.
type Answer struct {
	// Text is for the model.
	Text string `json:"text"`
	// Headline is one short line for people.
	Headline string `json:"headline"`
}

// task is the work that one kind of request asks for.
type task interface {
	// open starts a part whose text begins at offset within its entry.
	open(part transcript.Part, offset int, newEntry bool)
	write(piece []byte)
	answer() Answer
}

// Search is a [transcript.Reader] that answers one request.
type Search struct {
	id string
	// task is nil if the request was refused.
	task    task
	refusal Answer

	entry            string
	started, reading bool
	// size is how much of the entry has been read. An entry's text is that of
	// its parts with one byte between them, so that each has an offset of its own.
	size int
	// separator goes before the next argument. A call reads as one text, with a "key: value" line for each.
	separator string
}

// New starts to answer a request.
func New(request Request) *Search {
	s := &Search{id: strings.TrimSpace(request.ID)}
	text, offset := strings.Join(strings.Fields(request.Query), " "), max(request.Offset, 0)
	switch length := utf8.RuneCountInString(text); {
	case length > maxQueryChars:
		s.refusal = Answer{Headline: "query too long", Text: "The query has " + strconv.Itoa(length) +
			" characters, and the limit is " + strconv.Itoa(maxQueryChars) + ". Search for its most distinctive part."}
	case text != "":
		s.task = newFinder(parseQuery(text), s.id, offset)
	case s.id != "":
		s.task = &pager{id: s.id, offset: offset}
	default:
		s.refusal = Answer{Headline: "nothing asked", Text: "Give a query to search the compacted history, or an id to read one entry."}
	}
	return s
}

// Wants implements [transcript.Reader].
func (s *Search) Wants(part transcript.Part) transcript.Want {
	wanted := s.task != nil && !part.Live && part.Kind != transcript.Thinking && part.Kind != transcript.Path
	return transcript.Want{Part: wanted, Text: wanted}
}

// Open implements [transcript.Reader].
func (s *Search) Open(part transcript.Part) {
	s.reading = s.Wants(part).Part && !part.Nested && (s.id == "" || part.Entry == s.id)
	if !s.reading {
		return
	}
	if part.Kind == transcript.Argument {
		s.reading = s.started
		s.Write([]byte(s.separator + part.Key + ": "))
		s.separator = "\n"
		return
	}
	s.separator = ""
	newEntry := !s.started || part.Entry != s.entry
	if s.size++; newEntry {
		s.entry, s.started, s.size = part.Entry, true, 0
	}
	s.task.open(part, s.size, newEntry)
}

// Write implements [transcript.Reader].
func (s *Search) Write(piece []byte) {
	if s.reading {
		s.size += len(piece)
		s.task.write(piece)
	}
}

// Finish ends the transcript and returns the answer.
func (s *Search) Finish() Answer {
	switch {
	case s.task == nil:
		return s.refusal
	case s.started:
		return s.task.answer()
	case s.id != "":
		return Answer{Headline: "no such entry", Text: "No compacted entry has the id " + name(s.id) +
			". It is still in your context, or the id is wrong. A query finds ids."}
	default:
		return Answer{Headline: "nothing compacted yet", Text: "Nothing has been compacted yet: the whole conversation is still in your context."}
	}
}
