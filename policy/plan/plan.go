// Package plan makes every decision about compacting. [Decide] is a pure
// function from a [Situation] to a [Plan], and whenever it waits, the plan says why.
//
//	summary.go    why a summary starts, or does not
//	cancel.go     why one is aborted
//	commit.go     when a checkpoint becomes a compaction
//	route.go      how it then reaches Pi
//	handover.go   what Pi is told when it compacts by itself
//	revise.go     what becomes of an undo, a redo or an edit
//	off.go        why compacting is left to Pi altogether
//	strategy.go   what a strategy decides, and how to add one
package plan

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/idle"
	"pi-compact-ahead/policy/work/summary"
)

// Situation is all that a decision depends on.
type Situation struct {
	Moment  Moment
	Setup   config.Setup
	Branch  *branch.State
	Run     run.Status
	Summary summary.Status
	Pi      compaction.Status
	Balance price.Balance
	// Storing says that an entry of ours is on its way to the branch.
	Storing bool
}

// Context is what a summary would be written of now.
func (s *Situation) Context() summary.Context {
	return summary.Context{Setup: &s.Setup, Branch: s.Branch, Now: s.Run.Now, Size: s.Run.Size, Keep: s.Setup.Pi.Keep}
}

// Moment is what has just happened, where that gives a chance to act. It is nil otherwise.
type Moment interface{ isMoment() }

// The moments.
type (
	// Opened comes when a conversation is on the screen, before any run.
	Opened struct{}
	// Prompted comes when the agent is about to need the model.
	Prompted protocol.Prompted
	// TurnStarted comes before each of the agent's requests.
	TurnStarted struct{}
	// TurnEnded comes after a reply and its tool results.
	TurnEnded protocol.TurnEnded
	// Settled comes when a run is over.
	Settled protocol.Settled
	// Moved comes after a move in the tree.
	Moved struct{}
	// Escaped comes when the user gives up on a compaction that is waiting for us.
	Escaped struct{}
	// AskedNow is /auto-compact now.
	AskedNow struct{ Focus string }
	// TurnedOff is /auto-compact off.
	TurnedOff struct{}
	// Woken comes when the timer has fired.
	Woken struct{}
	// WarmingDue comes when Pi is about to warm the cache, or to let it expire.
	WarmingDue protocol.WarmingDue
)

func (Opened) isMoment()      {}
func (Prompted) isMoment()    {}
func (TurnStarted) isMoment() {}
func (TurnEnded) isMoment()   {}
func (Settled) isMoment()     {}
func (Moved) isMoment()       {}
func (Escaped) isMoment()     {}
func (AskedNow) isMoment()    {}
func (TurnedOff) isMoment()   {}
func (Woken) isMoment()       {}
func (WarmingDue) isMoment()  {}

// Plan is what to do in this step, and what is being waited for afterwards.
type Plan struct {
	Off    OffReason
	Limits Limits
	// Now answers the moment AskedNow.
	Now      NowAnswer
	Summary  SummaryPlan
	Commit   CommitPlan
	Idle     idle.Plan
	Revision RevisionPlan
	// Rearm lets settle compact again.
	Rearm bool
	// WatchTurns says that a turn's end may have something to commit.
	WatchTurns bool
	// Trim and Overlay are how requests must differ from the branch.
	Trim    protocol.Trim
	Overlay protocol.Overlay
}

// decision is a plan in the making. Its situation is a copy, which each part
// brings up to date for the next.
type decision struct {
	Situation
	Plan     Plan
	strategy strategy
	limits   *Limits
	// checkpoint is the branch's, as it will be once the plan is applied.
	checkpoint *stored.Checkpoint
}

// Decide says what to do. It changes nothing, and the same situation always gives the same plan.
func Decide(s Situation) Plan {
	d := &decision{Situation: s, strategy: strategyFor(s.Setup.Settings.Strategy), checkpoint: s.Branch.Checkpoint}
	d.limits = &d.Plan.Limits
	*d.limits = d.strategy.limits(&d.Situation)
	d.Plan.Off = d.offReason()

	if s.Run.SizeKnown && s.Run.Size <= max(d.limits.Threshold, d.limits.Commit) {
		d.Plan.Rearm, d.Pi.Trigger = true, compaction.Armed
	}
	d.answerNow()
	d.planRevision()
	d.dropUnwantedWork()
	if d.Pi.Phase == compaction.Held {
		d.answerPi()
	}
	d.planSummary()
	d.planCommit()
	d.Plan.Idle = d.planIdle()

	d.Plan.Summary.Job, d.Plan.Summary.Asked = d.Summary.Job, d.Summary.Asked
	d.Plan.Trim, d.Plan.Overlay = d.trim(), d.overlay()
	return d.Plan
}

// at says whether the moment is of this type.
func at[M Moment](d *decision) bool {
	_, is := d.Moment.(M)
	return is
}

// trim puts a summary that Pi has not stored into each request, and keeps one by doompi-autocompact there exactly once.
func (d *decision) trim() protocol.Trim {
	switch b := d.Branch; {
	case d.Setup.Rival == config.DoomPiRival:
		return protocol.Trim{}
	case b.DoomMessage != "":
		return protocol.Trim{Marker: b.DoomMessage, FirstKept: d.firstSent()}
	case d.standsIn():
		return protocol.Trim{Summary: d.checkpoint.Summary, FirstKept: d.firstSent()}
	default:
		return protocol.Trim{Omit: b.RedundantDoomMessage()}
	}
}

// firstSent is the first message after the checkpoint that requests hold. Pi omits an attempt that overflowed.
func (d *decision) firstSent() string {
	outline, cut := &d.Branch.Outline, d.Branch.Cut()
	for cut < outline.Len()-1 && outline.Tokens(cut, cut+1) == 0 {
		cut++
	}
	return outline.FirstKept(cut)
}
