package branch

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

const (
	// toolResultInput is the most that Pi's summarizer reads of a tool result: 2,000 characters and a note.
	toolResultInput = 510
	// messageFraming is the label that the summarizer's input gives each message.
	messageFraming = 5
)

// Outline is the shape of the context: the last compaction, and the entries
// that it kept or that came after. Sizes are Pi's estimates.
//
// A cut is an index. It covers the entries before it and keeps the rest.
type Outline struct {
	// Base is the last compaction, or the user's last change to one. Source is where its summary is.
	Base   string
	Source Summary
	// System and Summary are the sizes of the system prompt and of Base's summary.
	System, Summary tokens.Estimate

	// all goes as far back as an undo can, and nodes is its end.
	all, nodes []node
	messages   tokens.Estimate // the sum of the nodes' tokens
	input      tokens.Estimate // the sum of the nodes' input
	openCalls  int             // tool calls of the last reply that have no result yet
	// places finds an id among all. It is nil until the first edit, since only edits look far back, and may come by the thousand.
	places map[string]int

	// images has the sizes of each message's, and pictured is the load of those in the context.
	images   map[string][]int
	pictured Load
}

type node struct {
	id     string
	kind   protocol.EntryKind
	tokens tokens.Estimate
	target string // of an edit
}

func (n node) isMessage() bool {
	switch n.kind {
	case protocol.EntryUser, protocol.EntryAssistant, protocol.EntryToolResult, protocol.EntryMessage, protocol.EntryDoomMarker:
		return true
	default:
		return false
	}
}

func (o *Outline) add(entry protocol.Entry) {
	n, size := node{id: entry.ID, kind: entry.Kind}, tokens.Estimated(entry.Tokens)
	switch {
	case n.isMessage():
		n.tokens = size
		o.setImages(entry.ID, entry.Images, true)
		o.messages += n.tokens
		o.input += n.input()
		if n.kind == protocol.EntryToolResult {
			o.openCalls = max(0, o.openCalls-1)
		} else {
			o.openCalls = entry.Calls
		}
	case n.kind == protocol.EntrySystem:
		o.System += size
	case n.kind == protocol.EntryEdit:
		if o.places == nil {
			o.listPlaces()
		}
		if !entry.DropsImages { // Ours hides nothing, so every summary still holds.
			n.target = entry.Ref
		}
		o.setImages(entry.Ref, entry.Images, o.Index(entry.Ref) >= 0)
		o.resize(o.place(entry.Ref), size)
	}
	if o.places != nil {
		o.places[n.id] = len(o.all)
	}
	start := len(o.all) - len(o.nodes)
	o.all = append(o.all, n)
	o.nodes = o.all[start:]
}

func (o *Outline) listPlaces() {
	o.places = make(map[string]int, len(o.all))
	for i, n := range o.all {
		o.places[n.id] = i
	}
}

// forget drops the entries before a place.
func (o *Outline) forget(place int) {
	if o.all = o.all[place:]; o.places != nil {
		o.listPlaces()
	}
}

// resize gives a message its edited size, also if it has left the context.
func (o *Outline) resize(place int, size tokens.Estimate) {
	if place == len(o.all) || !o.all[place].isMessage() {
		return
	}
	before := o.all[place]
	o.all[place].tokens = size
	if place >= len(o.all)-len(o.nodes) {
		o.messages += size - before.tokens
		o.input += o.all[place].input() - before.input()
	}
}

// place finds an entry among all. Like Pi, it takes one that is missing to come after all others.
func (o *Outline) place(id string) int {
	if i := (&Outline{all: o.all, nodes: o.all, places: o.places}).Index(id); i >= 0 {
		return i
	}
	return len(o.all)
}

// rebase makes the context that of a level.
func (o *Outline) rebase(base string, level Level) {
	o.Base, o.Source, o.Summary, o.nodes = base, level.Summary, level.size, o.all[level.start:]
	o.messages, o.input, o.pictured = o.Tokens(0, len(o.nodes)), o.Input(0, len(o.nodes)), o.imagesFrom(0)
}

// Len is the cut that covers everything.
func (o *Outline) Len() int { return len(o.nodes) }

// ID is the id of the entry at i.
func (o *Outline) ID(i int) string { return o.nodes[i].id }

// Index finds an entry, or returns -1.
func (o *Outline) Index(id string) int {
	if place, known := o.places[id]; known {
		return max(place-(len(o.all)-len(o.nodes)), -1)
	} else if o.places != nil {
		return -1
	}
	for i, n := range slices.Backward(o.nodes) {
		if n.id == id {
			return i
		}
	}
	return -1
}

// AwaitsReply says that the last message is one that the model would answer.
func (o *Outline) AwaitsReply() bool {
	for _, n := range slices.Backward(o.nodes) {
		if n.isMessage() {
			return n.kind == protocol.EntryUser || n.kind == protocol.EntryToolResult
		}
	}
	return false
}

// Total is the size of the whole context.
func (o *Outline) Total() tokens.Estimate { return o.System + o.Summary + o.messages }

// Tokens is the size of the entries between two cuts.
func (o *Outline) Tokens(from, to int) tokens.Estimate {
	var total tokens.Estimate
	for i := from; i < to; i++ {
		total += o.nodes[i].tokens
	}
	return total
}

// Input is how much Pi's summarizer reads of the entries between two cuts.
func (o *Outline) Input(from, to int) tokens.Estimate {
	var total tokens.Estimate
	for i := from; i < to; i++ {
		total += o.nodes[i].input()
	}
	return total
}

// TotalInput is the Input of all the entries.
func (o *Outline) TotalInput() tokens.Estimate { return o.input }

func (n node) input() tokens.Estimate {
	switch {
	case n.tokens == 0:
		return 0
	case n.kind == protocol.EntryToolResult:
		return min(n.tokens, toolResultInput) + messageFraming
	default:
		return n.tokens + messageFraming
	}
}

// CutKeeping returns a cut that keeps about keep tokens. Like Pi, it leans to
// keeping less, but keeps the last exchange whole unless asked to keep nothing.
func (o *Outline) CutKeeping(keep tokens.Estimate) int {
	cut, kept := len(o.nodes), tokens.Estimate(0)
	for cut > 0 && kept < keep {
		cut--
		kept += o.nodes[cut].tokens
	}
	for next := cut; next < len(o.nodes); next++ {
		if n := o.nodes[next]; n.isMessage() && n.kind != protocol.EntryToolResult {
			return o.Whole(next)
		}
	}
	return o.Whole(cut)
}

// CutAt is the cut that keeps an entry, or 0. Pi may name a tool result that an
// edit has omitted, and then means to cover its call.
func (o *Outline) CutAt(firstKept string) int {
	cut := max(0, o.Index(firstKept))
	for i := cut; i < len(o.nodes); i = o.NextMessage(i + 1) {
		if n := o.nodes[i]; n.kind == protocol.EntryToolResult && n.tokens == 0 {
			cut = i + 1
		} else if n.isMessage() {
			break
		}
	}
	return o.Whole(cut)
}

// Whole moves a cut back until it parts no tool call from its result, and to
// just after a message.
func (o *Outline) Whole(cut int) int {
	parted := o.openCalls > 0
	if next := o.NextMessage(cut); next < len(o.nodes) {
		parted = o.nodes[next].kind == protocol.EntryToolResult
	}
	for ; cut > 0; cut-- {
		n := o.nodes[cut-1]
		if !parted && n.isMessage() {
			break
		}
		parted = parted && n.kind != protocol.EntryAssistant
	}
	return cut
}

// NextMessage is the first message that a cut keeps, or Len.
func (o *Outline) NextMessage(cut int) int {
	for cut < len(o.nodes) && !o.nodes[cut].isMessage() {
		cut++
	}
	return cut
}

// FirstKept is the entry that a compaction at cut names, or "" if none follows the cut.
func (o *Outline) FirstKept(cut int) string {
	if cut >= len(o.nodes) {
		return ""
	}
	// A fork renumbers labels, so prefer a message.
	return o.nodes[min(o.NextMessage(cut), len(o.nodes)-1)].id
}

// TurnStart is the prompt whose work a cut falls in. Pi summarizes what comes
// before it, and what lies between it and the cut, in two requests.
func (o *Outline) TurnStart(cut int) int {
	for i := min(o.NextMessage(cut), len(o.nodes)-1); i >= 0; i-- {
		if kind := o.nodes[i].kind; kind == protocol.EntryUser || kind == protocol.EntryMessage {
			return min(i, cut)
		}
	}
	return cut
}

// Cover identifies what a cut above 0 covers.
func (o *Outline) Cover(cut int) stored.Coverage { return o.CoverSeen(cut, 0) }

// CoverSeen is Cover for a summary whose writer has read on, as far as the cut seen.
func (o *Outline) CoverSeen(cut, seen int) stored.Coverage {
	coverage := stored.Coverage{Base: o.Base, Through: o.nodes[cut-1].id}
	if seen > cut {
		coverage.Seen = o.nodes[seen-1].id
	}
	for _, n := range slices.Backward(o.nodes) {
		if n.kind != protocol.EntryEdit {
			continue
		}
		if target := o.Index(n.target); target >= 0 && target < max(cut, seen) {
			coverage.Edit = n.id
			break
		}
	}
	return coverage
}

// Seen is the cut after what a summary's writer read beyond its coverage, or 0.
func (o *Outline) Seen(coverage stored.Coverage) int {
	if coverage.Seen == "" {
		return 0
	}
	return o.Index(coverage.Seen) + 1
}

// CutOf is the inverse of Cover. It returns 0 if the coverage is void.
func (o *Outline) CutOf(coverage stored.Coverage) int {
	cut := o.Index(coverage.Through) + 1
	if cut == 0 || o.CoverSeen(cut, o.Seen(coverage)) != coverage {
		return 0
	}
	// On another branch the same message may be followed by its tool results.
	if next := o.NextMessage(cut); next < len(o.nodes) && o.nodes[next].kind == protocol.EntryToolResult {
		return 0
	}
	return cut
}
