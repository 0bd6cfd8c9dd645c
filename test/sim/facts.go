package sim

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

type entry = fakepi.Entry

// facts are what only the provider and the checkers know of an entry.
type facts struct {
	standing *standing

	// These belong to a reply. record is the one in its request.
	model    Model
	overflow bool
	record   *record
	// since is the entry that had put the request's summary in force.
	since *entry
	// afterTrap says that the machine was lost between the start of a virtual model's turn and its request.
	afterTrap bool

	// commits is the summary of ours that a compaction is, and usage what it adds to Pi's totals for our requests.
	commits *summary
	usage   *protocol.Usage
	// enabled is set on the entry that /auto-compact on or off wrote.
	enabled *bool
}

// of is an entry's facts. A new entry has its parent's standing.
func (w *world) of(e *entry) *facts {
	for _, added := range w.All[len(w.facts):] {
		inherited := untouched
		if added.Parent != nil {
			inherited = w.facts[added.Parent.Number].standing
		}
		w.facts = append(w.facts, &facts{standing: inherited})
	}
	return w.facts[e.Number]
}

// sent is the size of the request that a reply reports.
func sent(reply *entry) int { return reply.Reported - reply.Billed.Output }

// input is how much of a message Pi's summarizer reads.
func input(e *entry) int {
	if e.Kind == protocol.EntryToolResult {
		return min(e.Size(), 508)
	}
	return e.Size()
}
