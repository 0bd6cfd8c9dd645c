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

// Status is the state of Pi's compaction.
type Status struct {
	Phase Phase
	// Busy says that a compaction is under way, or that our call for one has yet to return.
	Busy bool
	// By is why Pi compacts, and FirstKept where it would cut.
	By        stored.Origin
	FirstKept string
	// Lowered says that Pi compacts because it was shown a smaller window.
	Lowered bool
	// SummaryFailed says that a summary of ours has failed since Pi began to wait.
	SummaryFailed bool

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

	attempt attempt
	// call is the id of our Compact, until it returns.
	call       int
	lowering   lowering
	cycle      Cycle
	neighbours neighbours
	trigger    SettleTrigger
}

// attempt is one compaction by Pi.
type attempt struct {
	phase         Phase
	by            stored.Origin
	firstKept     string
	lowered       bool
	summaryFailed bool
	// calledOff says that we cancelled it.
	calledOff bool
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
		By: a.by, FirstKept: a.firstKept, Lowered: a.lowered, SummaryFailed: a.summaryFailed,
		Trigger: t.trigger, Neighbour: t.neighbour(), Learned: t.neighbours.seen != "", Cycle: t.cycle,
	}
}

// Rearm lets settle compact again.
func (t *Tracker) Rearm() { t.trigger = Armed }

// Ask calls for a compaction by Pi.
func (t *Tracker) Ask(now int64) {
	t.neighbours.justVetoed = false
	t.attempt, t.call = attempt{phase: Asked, since: now}, t.out.NextID()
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
	t.attempt, t.call = attempt{}, 0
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
	case t.attempt.phase == Asked && !event.Focused: // Pi reports our call just as it does /compact.
		by = stored.BySettle
	default:
		by = stored.ByCommand
	}
	t.attempt = attempt{phase: Held, by: by, firstKept: event.FirstKept, lowered: lowered, since: now}
	t.lowering = lowering{}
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
	t.out.Add(protocol.Release{Compaction: new(fromCheckpoint(t.branch, t.branch.Checkpoint))})
}

// CallOff cancels the compaction that is waiting.
func (t *Tracker) CallOff() {
	t.attempt.phase, t.attempt.calledOff = Compacting, true
	t.out.Add(protocol.Release{Cancel: true})
}

// StandIn has requests carry the checkpoint until a draft can store it.
func (t *Tracker) StandIn() { t.cycle.StandingIn = true }

// Failed notes that Pi's compaction of a context of this size has ended without an entry.
func (t *Tracker) Failed(event protocol.PiCompactionFailed, size tokens.Count) {
	a := t.attempt
	handed := a.phase == Compacting && a.handedAt != 0
	// An extension that is loaded before us cancels without our hearing of the compaction at all.
	ours := handed || t.lowering.by != "" || a.phase == Asked || (a.phase != Free && (a.lowered || a.by == stored.BySettle))
	t.neighbours.justVetoed = event.Aborted && !event.Escaped && !a.calledOff && ours
	switch {
	case t.neighbours.justVetoed:
		t.cycle.Vetoed, t.cycle.VetoedAt = true, size
	case event.Aborted || a.phase != Compacting:
	case handed: // Pi cannot fail with our summary in hand, so it has lost it.
		t.neighbours.seen, t.cycle.PiFailed, t.cycle.StandingIn = stored.DropsSummary, true, true
	default:
		t.cycle.PiFailed, t.cycle.LoweringMissed = true, t.cycle.LoweringMissed || a.lowered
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
	if t.attempt.phase != Asked {
		t.attempt = attempt{}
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
func (t *Tracker) Compacted(entry protocol.Entry, now int64) {
	t.judgeNeighbours(entry)
	if a := t.attempt; a.phase == Free {
		t.branch.Ledger.Witness(stored.ByOther, 0)
	} else {
		t.branch.Ledger.Witness(a.by, a.waited(now))
	}
	t.StepAside()
	t.attempt, t.lowering, t.cycle, t.trigger = attempt{}, lowering{}, Cycle{}, Satisfied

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
