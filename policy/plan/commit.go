package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
)

// CommitWait is why nothing is compacted in this step.
type CommitWait int

// The reasons.
const (
	CommitDue        CommitWait = iota // something is compacted in this step
	NoCheckpoint                       // Plan.Summary says why
	SetAside                           // the checkpoint waits for another pass, or for compacting to be on
	BelowThreshold                     // the checkpoint waits for the context to grow
	Vetoed                             // another extension has cancelled it, so it waits until OfferAt
	AfterRevision                      // the user has just undone or changed a compaction
	BetterSummary                      // it is due, but a newer one is worth waiting for
	PiIsCompacting                     // a compaction is under way
	PiFirst                            // the context is past Pi's trigger, so Pi compacts before the next turn
	UntilPrompt                        // all is ready for the next prompt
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
	// Window and By belong to LowerWindow.
	Window tokens.Count
	By     stored.Origin
	// OfferAt is the size from which a compaction that was vetoed is tried again.
	OfferAt tokens.Count
}

func (d *decision) planCommit() {
	p, wait := &d.Plan.Commit, d.checkpointWait()
	p.Ready = d.checkpoint != nil && (wait == CommitDue || wait == BelowThreshold || wait == Vetoed)
	p.Unconditional = p.Ready && d.checkpoint.CommitWhenReady
	// A listener makes Pi rebuild its messages at a turn's end, and after a run's
	// last turn Pi then gives up warming the cache.
	near := wait == BelowThreshold && (p.Ready || d.Run.Reached(d.limits.Commit-d.limits.Keep))
	d.Plan.WatchTurns = (d.Setup.Host.Drafts || d.mayLowerWindow()) && (wait == CommitDue || (near && !d.Run.LastTurn))
	d.Plan.WatchTurns = d.Plan.WatchTurns || d.Branch.Revisions.Pending != nil

	switch route := d.route(); {
	case d.Pi.Busy:
		p.Wait = PiIsCompacting
	case wait == CommitDue && route != NoCommit && !d.awaitsBetterSummary():
		d.commitBy(route)
	case d.asksPiToSummarize():
		p.Method, p.Wait, p.PiSummarizes = AskPi, CommitDue, true
	case wait == AfterRevision:
		p.Wait = wait
	case d.heldByVeto():
		p.Wait, p.OfferAt = Vetoed, d.Pi.VetoedAt+d.limits.Keep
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

// checkpointWait says whether the time has come for the checkpoint, or for a neighbour's summary.
func (d *decision) checkpointWait() CommitWait {
	switch checkpoint := d.checkpoint; {
	case d.Branch.Revisions.Pending != nil, d.revisionWait() && (checkpoint == nil || !checkpoint.By.Asked()):
		return AfterRevision
	case d.heldByVeto():
		return Vetoed
	case checkpoint == nil && d.leftToNeighbour():
		return d.neighbourWait()
	case checkpoint == nil:
		return NoCheckpoint
	case d.standsIn(), checkpoint.CommitWhenReady && d.wanted(checkpoint.By):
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
	case d.lowersWindow() && d.Setup.Host.Drafts && !d.Run.Running:
		return UntilPrompt
	case d.lowersWindow(), d.drafts():
		return UntilTurnEnd
	case d.Setup.Host.Drafts || d.checkpoint == nil || d.Pi.Trigger == compaction.Exhausted:
		return NothingToCompact
	default:
		return UntilSettled
	}
}

func (d *decision) awaitsBetterSummary() bool {
	// A request may never get its chance to start. Pi's compaction would end that wait, but a stand-in calls it off.
	coming := d.Summary.Job != nil || (d.Summary.Asked != nil && !d.standsIn()) || d.Plan.Summary.Wait == UntilTurn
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
	return d.limits.PiSummarizes && d.Plan.Off == On && d.settledIdle() && d.Summary.Job == nil &&
		d.Run.Over(d.limits.Threshold) && d.Pi.Trigger == compaction.Armed && !d.heldByVeto() && !d.revisionWait() &&
		(d.checkpointWait() != CommitDue || d.route() == NoCommit)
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
