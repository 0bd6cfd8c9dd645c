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
	// Checkpoint is the prepared summary once the plan is applied, or nil.
	Checkpoint *stored.Checkpoint
	// Ready says that there is a checkpoint which needs only its moment, and Unconditional that it needs no threshold.
	Ready, Unconditional bool
	// PiSummarizes says that AskPi makes the user wait for Pi's own summary.
	PiSummarizes bool
	// Window and By belong to LowerWindow.
	Window tokens.Count
	By     stored.Origin
	// OfferAt is the size from which compacting resumes after a veto or an undo.
	OfferAt tokens.Count
	// Rearm says that the context is under the threshold again, so that the next crossing counts anew.
	Rearm bool
}

// planCommit begins the compaction that is due, or says why none begins. A Pi that waits gets the answer.
func planCommit(s *Situation, r *rules, next prospect, work SummaryPlan, answer CommitMethod) CommitPlan {
	p := CommitPlan{
		Checkpoint: next.checkpoint, Ready: next.ready(), Unconditional: next.ready() && next.unconditional(),
		Rearm: next.crossing != s.Pi.Trigger,
	}
	// A request may never get its chance to start. Pi's compaction would end that wait, but a stand-in calls it off.
	coming := work.Job != nil || (work.Asked != nil && !next.standsIn) || work.Wait == UntilTurn
	switch awaitsBetter := coming && !next.urgent; {
	case s.Pi.Busy:
		p.Method, p.Wait = answer, PiIsCompacting
	case next.possible() && !awaitsBetter:
		p.Method = next.route
	case next.byPi && work.Job == nil:
		p.Method, p.PiSummarizes = AskPi, true
	case next.wait == AfterRevision:
		p.Wait, p.OfferAt = AfterRevision, next.until
	case next.vetoed:
		p.Wait, p.OfferAt = Vetoed, s.Pi.VetoedAt+r.Keep
	case p.Ready && s.Run.Over(r.Trigger):
		p.Wait = PiFirst
	case next.wait == CommitDue && awaitsBetter:
		p.Wait = BetterSummary
	case next.wait == CommitDue:
		p.Wait = routeWait(s, next)
	case r.PiSummarizes && s.Run.Over(r.Threshold):
		p.Wait = settleWaits[next.crossing]
	default:
		p.Wait = next.wait
	}
	if p.Method == LowerWindow {
		p.Window, p.By = loweredWindow(s), r.Origin
		if next.checkpoint != nil {
			p.By = next.checkpoint.By
		}
	}
	return p
}

var settleWaits = [...]CommitWait{
	compaction.Armed: UntilSettled, compaction.Satisfied: AlreadyCompacted, compaction.Exhausted: NothingToCompact,
}
