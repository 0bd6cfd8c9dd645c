// Package compaction follows Pi's compactions, from the call for one to its
// entry on the branch, and hands Pi our checkpoints. Package plan decides when.
package compaction

import (
	"strings"

	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/outbox"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// Phase is how far a compaction by Pi has come.
type Phase int

// The phases, in order.
const (
	Free       Phase = iota
	Asked            // we have called for one
	Held             // Pi waits to hear whether we have a summary for it
	Compacting       // Pi has our answer
)

// SettleTrigger is what has been done about the context being over the threshold.
type SettleTrigger int

// The trigger's states.
const (
	Armed     SettleTrigger = iota
	Satisfied               // someone has compacted
	Exhausted               // Pi found nothing to compact
)

// Status is the state of Pi's compaction.
type Status struct {
	Phase Phase
	// Busy says that a compaction is under way, or that our call for one has yet to return.
	Busy bool
	// By is why Pi compacts, and FirstKept where it would cut.
	By        stored.Origin
	FirstKept string
	// SummaryFailed says that a summary of ours has failed since Pi began to wait.
	SummaryFailed bool

	// PiFailed says that Pi's own summarizer has failed on this history.
	PiFailed bool
	Trigger  SettleTrigger
}

// Tracker owns the Status.
type Tracker struct {
	branch *branch.State
	out    *outbox.Box

	attempt attempt
	// call is the id of our Compact, until it returns.
	call     int
	piFailed bool
	trigger  SettleTrigger
	hooks    hooks
}

// attempt is one compaction by Pi.
type attempt struct {
	phase         Phase
	by            stored.Origin
	firstKept     string
	summaryFailed bool
	// since is when Pi began, and handedAt when it was given our summary, or 0.
	since, handedAt int64
}

// NewTracker returns a tracker for a Pi that is not compacting.
func NewTracker(b *branch.State, out *outbox.Box) *Tracker { return &Tracker{branch: b, out: out} }

// Status returns a copy of the tracker's state.
func (t *Tracker) Status() Status {
	a := t.attempt
	return Status{
		Phase: a.phase, Busy: a.phase != Free || t.call != 0,
		By: a.by, FirstKept: a.firstKept, SummaryFailed: a.summaryFailed,
		PiFailed: t.piFailed, Trigger: t.trigger,
	}
}

// Rearm lets settle compact again.
func (t *Tracker) Rearm() { t.trigger = Armed }

// Ask calls for a compaction by Pi.
func (t *Tracker) Ask(now int64) {
	t.attempt, t.call = attempt{phase: Asked, since: now}, t.out.NextID()
	t.out.Add(protocol.Compact{ID: t.call})
}

// Returned takes in the end of our call, and says whether that was a failure.
func (t *Tracker) Returned(event protocol.CompactReturned) (failed bool) {
	if t.call == 0 || event.ID != t.call {
		return false
	}
	t.StepAside()
	t.attempt, t.call = attempt{}, 0
	switch {
	case event.Error == "":
		return false
	// Pi tells these apart from failures only by their text.
	case strings.Contains(event.Error, "Nothing to compact"), strings.Contains(event.Error, "Already compacted"):
		t.trigger = Exhausted
		return false
	default:
		t.trigger = Armed
		return true
	}
}

// Hold notes that Pi waits for our answer.
func (t *Tracker) Hold(event protocol.PiCompacting, now int64) {
	by := stored.ByThreshold
	switch {
	case event.Reason == protocol.ReasonOverflow:
		by = stored.ByOverflow
	case event.Reason != protocol.ReasonManual:
	case t.attempt.phase == Asked && !event.Focused: // Pi reports our call just as it does /compact.
		by = stored.BySettle
	default:
		by = stored.ByCommand
	}
	t.attempt = attempt{phase: Held, by: by, firstKept: event.FirstKept, since: now}
}

// SummaryFailed notes that the summary for which Pi may be waiting will not come.
func (t *Tracker) SummaryFailed() { t.attempt.summaryFailed = true }

// StepAside lets a waiting Pi write the summary itself.
func (t *Tracker) StepAside() {
	if t.attempt.phase == Held {
		t.attempt.phase = Compacting
		t.out.Add(protocol.Release{})
	}
}

// HandOver gives the checkpoint to a waiting Pi.
func (t *Tracker) HandOver(now int64) {
	t.attempt.phase, t.attempt.handedAt = Compacting, now
	t.out.Add(protocol.Release{Compaction: new(fromCheckpoint(t.branch))})
}

// Draft commits the checkpoint at the end of a turn.
func (t *Tracker) Draft() {
	t.out.Add(protocol.Commit{Compaction: fromCheckpoint(t.branch), Omit: t.branch.Marker})
}

// Failed notes that Pi's compaction has ended without an entry.
func (t *Tracker) Failed(event protocol.PiCompactionFailed) {
	if !event.Aborted && t.attempt.phase == Compacting {
		t.piFailed = true
	}
	if t.call == 0 {
		t.trigger = Armed
	}
	t.PiMovedOn()
}

// PiMovedOn notes that any compaction is over, even if we never heard how it ended.
func (t *Tracker) PiMovedOn() {
	t.StepAside()
	if t.attempt.phase != Asked {
		t.attempt.phase = Free
	}
}

// Moved notes a move in the tree, away from a branch whose last compaction was leftBase.
func (t *Tracker) Moved(leftBase string) {
	t.trigger = Armed
	t.piFailed = t.piFailed && t.branch.Outline.Base == leftBase
}

// Compacted notes that the branch has just gained a compaction, whoever made it.
func (t *Tracker) Compacted(now int64) {
	if a := t.attempt; a.phase == Free {
		t.branch.Ledger.Witness(stored.ByOther, 0)
	} else {
		t.branch.Ledger.Witness(a.by, a.waited(now))
	}
	t.StepAside()
	t.attempt.phase, t.piFailed, t.trigger = Free, false, Satisfied

	if row := t.branch.Ledger.Last(); row.By.Ours() {
		t.out.Add(protocol.Announce{
			EntryID: t.branch.Outline.Base, FirstKeptEntryID: t.branch.FirstKept,
			By: string(row.By), TokensBefore: int(row.Before), TokensAfter: int(row.After),
		})
	}
}

// unnoticedMs is the longest that handing over a ready summary is taken to last.
const unnoticedMs = 100

// waited is how long Pi's compaction has kept the user waiting for a summary.
func (a attempt) waited(now int64) int64 {
	if a.handedAt != 0 && a.handedAt-a.since < unnoticedMs {
		return 0
	}
	return max(0, now-a.since)
}
