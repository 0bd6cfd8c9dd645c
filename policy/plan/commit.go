package plan

import (
	"slices"

	"pi-compact-ahead/policy/compaction"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/tokens"
)

// CommitMethod is how a compaction comes about in this step.
type CommitMethod int

// The methods.
const (
	NoCommit  CommitMethod = iota
	Draft                  // the checkpoint is added at the turn's end
	AskPi                  // Pi is called on to compact, and is then offered any checkpoint
	HandOver               // a waiting Pi gets the checkpoint
	StepAside              // a waiting Pi writes the summary itself
)

// CommitWait is why nothing is compacted in this step.
type CommitWait int

// The reasons.
const (
	CommitDue        CommitWait = iota // something is compacted in this step
	NoCheckpoint                       // Plan.Summary says why
	SetAside                           // the checkpoint waits for another pass, or for compacting to be on
	BelowThreshold                     // the checkpoint waits for the context to grow
	BetterSummary                      // it is due, but a newer one is worth waiting for
	PiIsCompacting                     // a compaction is under way
	PiFirst                            // the context is past Pi's trigger, so Pi compacts before the next turn
	UntilTurnEnd                       // all is ready for the next turn's end
	UntilSettled                       // all is ready for the next run's end
	NothingToCompact                   // Pi has said so, and is not asked again until the context crosses the threshold anew
	AlreadyCompacted                   // someone has, since the context crossed the threshold
)

// CommitPlan is what becomes of the checkpoint.
type CommitPlan struct {
	Method CommitMethod
	Wait   CommitWait
	// Ready says that there is a checkpoint which needs only its moment, and Unconditional that it needs no threshold.
	Ready, Unconditional bool
	// PiSummarizes says that AskPi makes the user wait for Pi's own summary.
	PiSummarizes bool
}

func (d *decision) planCommit() {
	p, wait := &d.Plan.Commit, d.checkpointWait()
	p.Ready = wait == CommitDue || wait == BelowThreshold
	p.Unconditional = p.Ready && d.checkpoint.CommitWhenReady
	// A listener makes Pi rebuild its messages at a turn's end, and after a run's
	// last turn Pi then gives up warming the cache.
	d.Plan.WatchTurns = d.Setup.Host.Drafts && p.Ready && (wait == CommitDue || !d.Run.LastTurn)

	switch method := d.commitMethod(); {
	case d.Pi.Busy:
		p.Wait = PiIsCompacting
	case wait == CommitDue && method != NoCommit && !d.awaitsBetterSummary() && (method == AskPi || d.Branch.Committable()):
		d.cancel(stored.Superseded)
		p.Method, p.Wait = method, CommitDue
	case d.asksPiToSummarize():
		p.Method, p.Wait, p.PiSummarizes = AskPi, CommitDue, true
	case p.Ready && d.Run.Over(d.limits.Trigger):
		p.Wait = PiFirst
	case wait == CommitDue:
		p.Wait = d.dueWait()
	case d.limits.PiSummarizes && d.Run.Over(d.limits.Threshold):
		p.Wait = settleWaits[d.Pi.Trigger]
	default:
		p.Wait = wait
	}
}

var settleWaits = [...]CommitWait{
	compaction.Armed: UntilSettled, compaction.Satisfied: AlreadyCompacted, compaction.Exhausted: NothingToCompact,
}

// checkpointWait says whether the checkpoint's time has come.
func (d *decision) checkpointWait() CommitWait {
	switch checkpoint := d.checkpoint; {
	case checkpoint == nil:
		return NoCheckpoint
	case checkpoint.CommitWhenReady && d.wanted(checkpoint.By):
		return CommitDue
	case checkpoint.CommitWhenReady, d.Plan.Off != On:
		return SetAside
	default:
		return d.strategy.commitWait(d)
	}
}

// dueWait says what a checkpoint that is due still waits for.
func (d *decision) dueWait() CommitWait {
	switch {
	case d.awaitsBetterSummary():
		return BetterSummary
	case d.Setup.Host.Drafts:
		return UntilTurnEnd
	case d.Pi.Trigger == compaction.Exhausted:
		return NothingToCompact
	default:
		return UntilSettled
	}
}

// commitMethod says how a checkpoint could be committed at this moment, if at all.
func (d *decision) commitMethod() CommitMethod {
	turn, ended := d.Moment.(TurnEnded)
	switch {
	case d.Pi.Busy:
		return NoCommit
	case ended && d.Setup.Host.Drafts && d.takesCompaction(turn):
		return Draft
	case d.settledIdle() && !d.Setup.Host.Drafts && d.Pi.Trigger != compaction.Exhausted:
		return AskPi
	default:
		return NoCommit
	}
}

// takesCompaction says that a turn has ended well, and that no other extension is about to void the checkpoint.
// After a reply that failed or was cut off, a compaction would cost Pi its one overflow retry.
func (d *decision) takesCompaction(turn TurnEnded) bool {
	return protocol.Completed(turn.Stop) && !turn.Contested && !slices.ContainsFunc(turn.Edited, func(id string) bool {
		i := d.Branch.Outline.Index(id)
		return i >= 0 && i < d.Branch.Cut()
	})
}

func (d *decision) awaitsBetterSummary() bool {
	coming := d.Summary.Job != nil || d.Summary.Asked != nil || d.Plan.Summary.Wait == UntilTurn
	return coming && !d.urgent()
}

// urgent says that Pi is about to make the user wait for a summary, and that the checkpoint would prevent it.
// After a run has settled, Pi has had its chance already.
func (d *decision) urgent() bool {
	trigger := d.limits.Trigger
	return !at[Settled](d) && d.Run.Over(trigger) && comfortable(d.sizeAfter(d.Branch.Cut()), trigger)
}

// asksPiToSummarize says that a run has ended above the threshold, under a strategy that leaves summaries to Pi.
func (d *decision) asksPiToSummarize() bool {
	return d.limits.PiSummarizes && d.Plan.Off == On && d.settledIdle() && !d.Pi.Busy && d.Summary.Job == nil &&
		d.Run.Over(d.limits.Threshold) && d.Pi.Trigger == compaction.Armed &&
		(d.checkpointWait() != CommitDue || d.commitMethod() == NoCommit)
}

// typicalSummary stands in for the size of a summary that has not arrived.
const typicalSummary = 2000

// sizeAfter projects the next request's size after a compaction at cut.
func (d *decision) sizeAfter(cut int) tokens.Count {
	outline := &d.Branch.Outline
	summarySize := max(outline.Summary, typicalSummary)
	if d.checkpoint != nil {
		summarySize = tokens.Of(d.checkpoint.Summary)
	}
	kept := outline.System + summarySize + outline.Tokens(cut, outline.Len()) + d.Run.Incoming
	return d.Branch.Scaled(kept) + min(d.Branch.Said.AsCount(), d.limits.RecordBudget)
}

// comfortable says whether a size leaves enough room under a limit to be worth compacting to.
func comfortable(size, limit tokens.Count) bool { return size*5 < limit*4 }
