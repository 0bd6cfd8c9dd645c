// Package recall answers the tool with which a model searches and rereads what
// has left its context.
//
// There is no index. Each request reads the transcript once, in time that is
// linear in its size and in memory that does not depend on it.
//
// # Commands and paths
//
// A call and its output are one result. If the query is a whole argument of some
// calls, those come first, newest first, and as many as fit. A command gives what
// it printed each time, and equal runs are shown once, with a count. A path gives
// the reads that preceded an edit, then the other calls, with the text that each
// edit replaced. If the first result read an image, the image comes too. Text
// that does not fit keeps its start and its end.
//
// # Words
//
// The whole phrase ranks first. After it, rare words count more than common
// ones, whole words more than parts of words, and words close together more than
// scattered ones. Among equals the user's message wins, then a call, then the
// newer entry. A match at a question of the assistant's shows the user's reply too.
//
// Of any word that gave no result, the answer says whether "from" hid it, it is
// still in the context, or it was found nowhere. The context includes the
// summary, the record and the system prompt.
//
// The slowest query is one that matches at every byte, which takes several times
// as long as any usual one.
package recall

import (
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// ToolName is the name under which the model calls recall.
	ToolName = "recall_history"
	// Description explains the tool to the model. Every request pays for these words.
	Description = "Search earlier messages and full tool output that compaction removed from your context. " +
		"query: words, a path (the file as it was) or a command (its output). from: user, assistant or a tool. " +
		"id: read an entry, user N or summary N; around: N neighbours too. offset skips results, or bytes of the entry."
)

// Request holds the tool's arguments.
type Request struct {
	// Query is the text to search for, within the entry ID if that is set too.
	Query string `json:"query,omitempty"`
	// From holds a search to a speaker or a tool.
	From string `json:"from,omitempty"`
	// ID names the entry to read, by its id or by its label in the record.
	ID string `json:"id,omitempty"`
	// Around is the number of entries to show on each side of ID, if there is no query.
	Around int `json:"around,omitempty"`
	// Offset is the number of results to skip or, without a query, the byte of the entry to read from.
	Offset int `json:"offset,omitempty"`
}

// Answer is the tool's result.
type Answer struct {
	// Text is for the model.
	Text string `json:"text"`
	// Images follow the text.
	Images []Image `json:"images,omitempty"`
	// Headline is one short line for people.
	Headline string `json:"headline"`
}

// Image points at one of an entry's images, whose data never enters the module.
type Image struct {
	Entry string `json:"entry"`
	Index int    `json:"index"`
}

// task is the work that one kind of request asks for.
type task interface {
	open(from source)
	// argument starts a value within a call. The label is the call's text before it, and offset is the value's.
	argument(part transcript.Part, label string, offset int)
	write(piece []byte)
	answer() Answer
}

// Search is a [transcript.Reader] that answers one request.
type Search struct {
	// task is nil if nothing was asked.
	task   task
	target target
	// onlyTarget says that the task reads no other entry.
	onlyTarget bool

	users     transcript.UserCounter
	summaries int
	// last is the part that the task was given last, and size is how much of its entry has been read.
	last             source
	size             int
	started, reading bool
}

// New starts to answer a request.
func New(request Request) *Search {
	s := &Search{target: target{id: strings.TrimSpace(request.ID)}}
	s.onlyTarget = s.target.id != ""
	text, offset := oneSpaced(request.Query), max(request.Offset, 0)
	switch {
	case text != "":
		s.task = newFinder(parseQuery(text), scope{within: s.target.id, from: strings.TrimSpace(request.From)}, offset)
	case s.target.id == "":
	case request.Around > 0:
		s.task, s.onlyTarget = &neighbours{each: min(request.Around, maxNeighbours)}, false
	default:
		s.task = &pager{offset: offset}
	}
	return s
}

// Wants implements [transcript.Reader].
func (s *Search) Wants(part transcript.Part) transcript.Want {
	switch {
	case s.task == nil, part.Nested && part.Name != ToolName, (part.Kind == transcript.Thinking || part.Key == protocol.TellType) && !part.Live:
		return transcript.Want{}
	case part.Live && part.Kind == transcript.Image && part.Key == transcript.Dropped:
		_, pages := s.task.(*pager)
		return transcript.Want{Part: true, Text: pages}
	case part.Live:
		return transcript.Want{Part: true, Text: s.target.id == ""}
	case s.onlyTarget && part.Kind != transcript.User && part.Kind != transcript.Summary:
		// The user's messages and the summaries are always counted, since the target may be a label.
		isTarget := s.target.is(part)
		return transcript.Want{Part: isTarget, Text: isTarget, Varies: true}
	default:
		return transcript.Want{Part: true, Text: true}
	}
}

// Open implements [transcript.Reader].
func (s *Search) Open(part transcript.Part) {
	next := source{Part: part, user: s.users.Count(part)}
	if part.Kind == transcript.Summary {
		s.summaries++
		next.summary = s.summaries
	}
	next.isTarget = s.target.observe(next)
	if f, finds := s.task.(*finder); finds && part.Nested && part.Name == ToolName {
		f.scriptRecalled()
	}
	// What a tool called in turn was never shown to the model.
	if s.reading = s.Wants(part).Text && !part.Nested && (next.isTarget || !s.onlyTarget); !s.reading {
		return
	}
	if part.Kind == transcript.Argument {
		s.openArgument(part)
		return
	}
	if (s.started || part.Kind == transcript.Image) && part.Entry == s.last.Entry {
		next.offset, next.image = s.size+1, s.last.image
		if s.last.Kind == transcript.Image {
			next.image++
		}
	}
	s.last, s.size, s.started = next, next.offset, s.started || !part.Live
	s.task.open(next)
}

// openArgument continues the open call, which reads as one text with a "key: value" line for each argument.
func (s *Search) openArgument(part transcript.Part) {
	if s.reading = s.last.Kind == transcript.ToolCall; !s.reading {
		return
	}
	label := part.Key + ": "
	if s.size > s.last.offset {
		label = "\n" + label
	}
	s.size += len(label)
	s.task.argument(part, label, s.size)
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
	page, _ := s.task.(*pager)
	switch id := name(s.target.id); {
	case s.task == nil:
		return Answer{Headline: "nothing asked", Text: "Give a query to search the compacted history, or an id to read one entry."}
	case s.target.live && page != nil && page.sections != nil: // Its images have left the requests.
		answer := page.answer()
		answer.Headline = count(len(answer.Images), "image", "images") + " of entry " + name(s.target.entry)
		return answer
	case s.target.live:
		return Answer{Headline: "not compacted yet", Text: "The entry " + id + " is still in your context."}
	case id != "" && !s.target.found:
		return Answer{Headline: "no such entry", Text: "No compacted entry has the id " + id + ". A query finds ids."}
	case !s.started:
		return Answer{Headline: "nothing compacted yet", Text: "Nothing has been compacted yet: the whole conversation is still in your context."}
	default:
		return s.task.answer()
	}
}
