// Package plan makes every decision about compacting. [Decide] is a pure
// function from a [Situation] to a [Plan], and whenever it waits, the plan says why.
//
// It is a list of stages. Each reads the situation and the results that it is passed, and changes neither.
//
//	rules.go      the sizes that matter (by strategy.go and auto.go), and why compacting is off
//	now.go        what becomes of /auto-compact now
//	revise.go     and of an undo, a redo or an edit
//	cancel.go     why a summary is aborted
//	prospect.go   whether the next compaction is due, and how it would reach Pi (by route.go)
//	handover.go   what Pi is told when it compacts by itself
//	summary.go    why a summary starts, or does not
//	commit.go     whether a compaction begins
//	capacity.go   what a refusal shows of the provider's limits, and which images must leave the requests
//	preload.go    whether a local server is sent the next context ahead of the prompt
//	expiry.go     what is done before the provider's cache expires
//	opening.go    what someone is told who has only opened the conversation
//	host.go       the state that the host should be in
package plan

import (
	"cmp"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/capacity"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/host"
	"pi-compact-ahead/policy/work/preload"
	"pi-compact-ahead/policy/work/summary"
)

// Situation is all that a decision depends on.
type Situation struct {
	// Event is what has just happened, and Command what the user asks for with it.
	Event   protocol.Event
	Command Command
	// Moved says that the branch has been read anew, as after a move in the tree.
	Moved bool
	// Storing says that an entry of ours is on its way to the branch.
	Storing bool

	Setup    config.Setup
	Branch   *branch.State
	Run      run.Status
	Summary  summary.Status
	Pi       compaction.Status
	Host     host.Status
	Capacity capacity.Status
	Preload  preload.Status
	Balance  price.Balance
}

// Context is what a summary would be written of now.
func (s *Situation) Context() *price.Context {
	return &price.Context{Setup: &s.Setup, Branch: s.Branch, Run: &s.Run, Summaries: &s.Summary}
}

// Command is an /auto-compact command that needs a decision.
type Command struct {
	Verb  Verb
	Focus string
}

// Verb names a Command.
type Verb int

// The verbs.
const (
	NoCommand Verb = iota
	CompactNow
	TurnOff
	Undo
	Redo
	Edit
)

// Plan is what to do in this step, and what is being waited for afterwards.
type Plan struct {
	Off      OffReason
	Limits   Limits
	Now      NowAnswer
	Revision RevisionPlan
	Summary  SummaryPlan
	Commit   CommitPlan
	Capacity CapacityPlan
	Preload  PreloadPlan
	Opening  Opening
	// HoldsExit says that Pi's exit begins to wait for the job.
	HoldsExit bool
	// Warm overrules Pi at the moment when it decides whether to warm the cache.
	Warm *protocol.Warm
	Host host.State
}

// Decide says what to do. It changes nothing, and the same situation always gives the same plan.
func Decide(s *Situation) Plan {
	rules := rulesFor(s)

	// What the user asks for comes first.
	now := answerNow(s, rules)
	revision := planRevision(s, rules)
	work := dropUnwantedWork(s, rules, now, revision.Answer)
	pause := pauseAfter(s, rules, now, revision)

	checkpoint := cmp.Or(revision.Checkpoint, s.Branch.Checkpoint)
	next := foresee(s, rules, pause, checkpoint, s.Pi.StandingIn)
	answer, awaited := answerPi(s, rules, next, work.Job, s.Storing || revision.Store != nil)
	work = planSummary(s, rules, next, work, awaited)
	if work.Promote != nil || answer == StandIn { // Either makes the checkpoint due.
		next = foresee(s, rules, pause, cmp.Or(work.Promote, checkpoint), s.Pi.StandingIn || answer == StandIn)
	}
	commit := planCommit(s, rules, next, work, answer)
	fit := planCapacity(s, rules, commit)
	if fit.Drop != nil && commit.Method == LowerWindow { // The window was worked out with the images.
		commit.Method, commit.Wait = NoCommit, UntilTurnEnd
	}
	work = dropSupersededWork(work, commit)

	host := hostState(s, rules, next, work, planTimer(s, rules, work, commit), fit.Watch)
	return Plan{
		Off: rules.off, Limits: rules.Limits, Now: now, Revision: revision, Summary: work, Commit: commit, Capacity: fit,
		Preload: planPreload(s, rules, work, commit), Opening: planOpening(s, rules, next, work, commit), Warm: planWarming(s, rules, commit),
		HoldsExit: host.Waits && at[protocol.Exiting](s), Host: host,
	}
}

// at says whether the event is of this type.
func at[E protocol.Event](s *Situation) bool {
	_, is := s.Event.(E)
	return is
}

// runEnded says that a run has just ended by itself, and that no other has begun.
// An abort is Escape, or the start of /compact or /new, so the user has taken over.
func (s *Situation) runEnded() bool {
	settled, _ := s.Event.(protocol.Settled)
	return settled.Idle && !settled.Aborted && s.Branch.LastStop != protocol.StopAborted
}
