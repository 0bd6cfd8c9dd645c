package compaction

import (
	"cmp"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// neighbours is what other extensions have done with our compactions since the conversation was opened.
type neighbours struct {
	seen stored.Neighbour
	// justVetoed says that the last compaction to fail was ours, and that one of them cancelled it.
	justVetoed bool
}

// OfferAgain ends the wait that follows a veto.
func (t *Tracker) OfferAgain() { t.cycle.VetoedAt = 0 }

func (t *Tracker) neighbour() stored.Neighbour { return cmp.Or(t.neighbours.seen, t.branch.Neighbour) }

// judgeNeighbours compares a new compaction with what we answered. Pi uses
// the last extension's answer, and tells nobody whose that was.
func (t *Tracker) judgeNeighbours(entry protocol.Entry) {
	a, isOurs := t.attempt, len(entry.Data) > 0
	switch handed := a.handedAt != 0; {
	case a.Phase != Compacting || a.calledOff:
	case handed && !isOurs && entry.FromExtension:
		t.neighbours.seen = stored.ReplacesSummary
	case handed && !isOurs:
		t.neighbours.seen = stored.DropsSummary
	// The extension is gone, or leaves this model to Pi.
	case t.neighbour() == stored.ReplacesSummary && a.By != stored.ByCommand && (isOurs || !entry.FromExtension):
		t.neighbours.seen = stored.LeavesSummary
	}
}

// storeNeighbour stores what was seen, so that no summary is wasted on finding it out again after a restart.
func (t *Tracker) storeNeighbour() {
	if seen := t.neighbours.seen; seen != "" && seen != t.branch.Neighbour {
		t.out.Store(stored.Entry{Neighbour: &seen})
	}
}
