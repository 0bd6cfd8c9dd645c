// Package compaction follows Pi's compactions, from the call for one to its
// entry on the branch, and hands Pi our checkpoints. Package plan decides when.
package compaction

import (
	"cmp"
	"strings"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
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

// Attempt is one compaction by Pi.
type Attempt struct {
	Phase Phase
	// By is why Pi compacts, and FirstKept where it would cut.
	By        stored.Origin
	FirstKept string
	// Lowered says that Pi compacts because it was shown a smaller window.
	Lowered bool
	// SummaryFailed says that a summary of ours has failed since Pi began to wait.
	SummaryFailed bool
	// calledOff says that we cancelled it.
	calledOff bool
	// since is when Pi began, and handedAt when it was given our summary, or 0.
	since, handedAt int64
}

// Status is the state of Pi's compaction.
type Status struct {
	Attempt
	// Busy says that a compaction is under way, or that our call for one has yet to return.
	Busy    bool
	Trigger SettleTrigger
	// Neighbour is what other extensions have been seen to do with our summaries.
	// Learned says that this was seen since the conversation was opened.
	Neighbour stored.Neighbour
	Learned   bool
	Cycle
}

// Cycle is what has been learned since the last compaction.
type Cycle struct {
	// PiFailed says that Pi's own summarizer has failed on this history.
	PiFailed bool
	// LoweringMissed says that a lowered window has not made Pi compact.
	LoweringMissed bool
	// Vetoed says that another extension has cancelled a compaction of ours.
	// VetoedAt is the context's size then, or 0 once the user has asked for another try.
	Vetoed   bool
	VetoedAt tokens.Count
	// StandingIn says that requests carry the checkpoint, because Pi would not store it.
	StandingIn bool
}

// Tracker owns the Status.
type Tracker struct {
	branch *branch.State
	out    *outbox.Box

	attempt Attempt
	// call is the id of our Compact, until it returns.
	call       int
	lowering   lowering
	cycle      Cycle
	neighbours neighbours
	trigger    SettleTrigger
}

// NewTracker returns a tracker for a Pi that is not compacting.
func NewTracker(b *branch.State, out *outbox.Box) *Tracker { return &Tracker{branch: b, out: out} }

// Status returns a copy of the tracker's state.
func (t *Tracker) Status() Status {
	return Status{
		Attempt: t.attempt, Busy: t.attempt.Phase != Free || t.call != 0,
		Trigger: t.trigger, Neighbour: t.neighbour(), Learned: t.neighbours.seen != "", Cycle: t.cycle,
	}
}

// Rearm lets settle compact again.
func (t *Tracker) Rearm() { t.trigger = Armed }

// Ask calls for a compaction by Pi.
func (t *Tracker) Ask(now int64) {
	t.neighbours.justVetoed = false
	t.attempt, t.call = Attempt{Phase: Asked, since: now}, t.out.NextID()
	t.out.Add(protocol.Compact{ID: t.call})
}

// Awaits says that this is the end of our call, and not a late or repeated answer.
func (t *Tracker) Awaits(event protocol.CompactReturned) bool {
	return t.call != 0 && event.ID == t.call
}

// Returned takes in the end of our call, and says whether that was a failure.
func (t *Tracker) Returned(event protocol.CompactReturned) (failed bool) {
	if !t.Awaits(event) {
		return false
	}
	t.StepAside()
	t.attempt, t.call = Attempt{}, 0
	switch {
	case event.Error == "":
		return false
	// Pi tells these apart from failures only by their text.
	case strings.Contains(event.Error, "Nothing to compact"), strings.Contains(event.Error, "Already compacted"):
		t.trigger = Exhausted
		return false
	case t.neighbours.justVetoed:
		t.trigger = Armed
		return false
	default:
		t.trigger = Armed
		return true
	}
}

// Hold notes that Pi waits for our answer.
func (t *Tracker) Hold(event protocol.PiCompacting, now int64) {
	by, lowered := stored.ByThreshold, event.Lowered && event.Reason == protocol.ReasonThreshold
	switch {
	case lowered:
		by = cmp.Or(t.lowering.by, by)
	case event.Reason == protocol.ReasonOverflow:
		by = stored.ByOverflow
	case event.Reason != protocol.ReasonManual:
	case t.attempt.Phase == Asked && !event.Focused: // Pi reports our call just as it does /compact.
		by = stored.BySettle
	default:
		by = stored.ByCommand
	}
	t.attempt = Attempt{Phase: Held, By: by, FirstKept: event.FirstKept, Lowered: lowered, since: now}
	t.lowering = lowering{}
}

// SummaryFailed notes that the summary for which Pi may be waiting will not come.
func (t *Tracker) SummaryFailed() { t.attempt.SummaryFailed = true }

// StepAside lets a waiting Pi write the summary itself.
func (t *Tracker) StepAside() {
	if t.attempt.Phase == Held {
		t.attempt.Phase = Compacting
		t.out.Add(protocol.Release{})
	}
}

// HandOver gives the checkpoint to a waiting Pi.
func (t *Tracker) HandOver(now int64) {
	t.attempt.Phase, t.attempt.handedAt = Compacting, now
	t.out.Add(protocol.Release{Compaction: new(fromCheckpoint(t.branch, t.branch.Checkpoint))})
}

// CallOff cancels the compaction that is waiting.
func (t *Tracker) CallOff() {
	t.attempt.Phase, t.attempt.calledOff = Compacting, true
	t.out.Add(protocol.Release{Cancel: true})
}

// StandIn has requests carry the checkpoint until a draft can store it.
func (t *Tracker) StandIn() { t.cycle.StandingIn = true }

// Failed notes that Pi's compaction of a context of this size has ended without an entry.
func (t *Tracker) Failed(event protocol.PiCompactionFailed, size tokens.Count) {
	a := t.attempt
	handed := a.Phase == Compacting && a.handedAt != 0
	// An extension that is loaded before us cancels without our hearing of the compaction at all.
	ours := handed || t.lowering.by != "" || a.Phase == Asked || (a.Phase != Free && (a.Lowered || a.By == stored.BySettle))
	t.neighbours.justVetoed = event.Aborted && !event.Escaped && !a.calledOff && ours
	switch {
	case t.neighbours.justVetoed:
		t.cycle.Vetoed, t.cycle.VetoedAt = true, size
	case event.Aborted || a.Phase != Compacting:
	case handed: // Pi cannot fail with our summary in hand, so it has lost it.
		t.neighbours.seen, t.cycle.PiFailed, t.cycle.StandingIn = stored.DropsSummary, true, true
	default:
		t.cycle.PiFailed, t.cycle.LoweringMissed = true, t.cycle.LoweringMissed || a.Lowered
	}
	if t.call == 0 {
		t.trigger = Armed
	}
	t.lowering = lowering{}
	t.endAttempt()
}

// PiMovedOn notes that a turn has started or a run has ended, so any compaction is over, even if we never heard how.
func (t *Tracker) PiMovedOn(aborted bool) {
	t.cycle.LoweringMissed = t.cycle.LoweringMissed || (t.lowering.atTurnEnd && !aborted)
	t.lowering = lowering{}
	t.endAttempt()
	t.storeNeighbour()
}

func (t *Tracker) endAttempt() {
	t.StepAside()
	if t.attempt.Phase != Asked {
		t.attempt = Attempt{}
	}
}

// Moved notes a move in the tree, away from a branch whose last compaction was leftBase.
func (t *Tracker) Moved(leftBase string) {
	t.trigger = Armed
	t.lowering, t.cycle = lowering{}, Cycle{PiFailed: t.cycle.PiFailed && t.branch.Outline.Base == leftBase}
}

// Revised notes that the user has changed the compaction in force. That is no consent from an extension that has vetoed.
func (t *Tracker) Revised() {
	t.lowering, t.cycle, t.trigger = lowering{}, Cycle{Vetoed: t.cycle.Vetoed, VetoedAt: t.cycle.VetoedAt}, Armed
}

// Compacted notes that the branch has just gained a compaction, whoever made it.
func (t *Tracker) Compacted(entry protocol.Entry) {
	t.judgeNeighbours(entry)
	t.StepAside()
	t.attempt, t.lowering, t.cycle, t.trigger = Attempt{}, lowering{}, Cycle{}, Satisfied

	if row := t.branch.Ledger.Last(); row.By.Ours() {
		t.out.Add(protocol.Announce{
			EntryID: t.branch.Outline.Base, FirstKeptEntryID: t.branch.FirstKept,
			By: string(row.By), TokensBefore: int(row.Before), TokensAfter: int(row.After),
		})
	}
}

// unnoticedMs is the longest that handing over a ready summary is taken to last.
const unnoticedMs = 100

// Witness says why Pi made the compaction that has just ended, and how long the user waited for its summary.
func (t *Tracker) Witness(now int64) (by stored.Origin, waitedMs int64) {
	switch a := t.attempt; {
	case a.Phase == Free:
		return stored.ByOther, 0
	case a.handedAt != 0 && a.handedAt-a.since < unnoticedMs:
		return a.By, 0
	default:
		return a.By, max(0, now-a.since)
	}
}
