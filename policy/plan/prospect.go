package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
)

// pause is what keeps us from compacting for a while.
type pause struct {
	// revised lasts until Pi has stored the user's change and, after an undo,
	// until a retained window has been added or Pi's trigger is near.
	revised bool
	// vetoed lasts until a retained window has been added since another extension cancelled a compaction.
	vetoed bool
	// until is about the size at which the pause after an undo ends.
	until tokens.Count
}

func pauseAfter(s *Situation, r *rules, now NowAnswer, revision RevisionPlan) pause {
	b := s.Branch
	added := b.Scaled(b.Outline.Total() - b.Revisions.UndoneAt)
	var until tokens.Count
	if b.Revisions.Undone && added < r.Keep && !s.Run.Over(r.nearTrigger()) {
		until = max(min(b.Expected(b.Revisions.UndoneAt, b.Revisions.Compactions() > 0)+r.Keep, r.nearTrigger()), 1)
	}
	return pause{
		until:   until,
		revised: b.Revisions.Pending != nil || revision.Store != nil || until > 0,
		vetoed:  now != NowAccepted && s.Pi.VetoedAt > 0 && !s.Run.Reached(s.Pi.VetoedAt+r.Keep),
	}
}

// prospect is how the next compaction stands, whatever summary may be on its way.
type prospect struct {
	pause
	// checkpoint is the summary that it would use, or nil. size is the next request's with it.
	checkpoint *stored.Checkpoint
	size       tokens.Count
	// standsIn says that requests carry the checkpoint, because another extension keeps Pi from storing it.
	standsIn bool
	// crossing is what has been done since the context crossed the threshold.
	crossing compaction.SettleTrigger

	// wait says whether its time has come, and route how it could reach Pi at this moment.
	wait  CommitWait
	route CommitMethod
	// urgent says that Pi is about to make the user wait for a summary, and that the checkpoint would prevent it.
	// Without a checkpoint it says that Pi must be made to, or its next request would be refused.
	urgent bool
	// byPi says that a run has ended above the threshold, under a strategy that leaves summaries to Pi.
	byPi bool
}

func foresee(s *Situation, r *rules, pause pause, checkpoint *stored.Checkpoint, standingIn bool) prospect {
	next := prospect{pause: pause, checkpoint: checkpoint, crossing: s.Pi.Trigger}
	if s.Run.SizeKnown && s.Run.Size <= max(r.Threshold, r.Commit) {
		next.crossing = compaction.Armed
	}
	next.urgent = r.narrowed && s.Run.Over(r.Trigger) && next.crossing == compaction.Armed
	if checkpoint != nil {
		next.size = sizeAfter(s, r, checkpoint, s.Branch.Cut())
		next.standsIn = standingIn && s.Setup.Host.Drafts && r.want(checkpoint.By)
		// After a run has settled, Pi has had its chance already.
		next.urgent = !at[protocol.Settled](s) && s.Run.Over(r.Trigger) && comfortable(next.size, r.Trigger)
	}
	next.wait, next.route = timeWait(s, r, next), route(s, r, next)
	next.byPi = r.PiSummarizes && r.off == On && s.runEnded() && s.Run.Over(r.Threshold) &&
		next.crossing == compaction.Armed && !pause.vetoed && !pause.revised && !next.possible()
	return next
}

// timeWait says whether the time has come for the checkpoint, or for another extension's summary.
func timeWait(s *Situation, r *rules, next prospect) CommitWait {
	switch checkpoint := next.checkpoint; {
	case s.Branch.Revisions.Pending != nil, next.revised && (checkpoint == nil || !checkpoint.By.Asked()):
		return AfterRevision
	case next.vetoed:
		return Vetoed
	case checkpoint == nil && next.urgent:
		return CommitDue
	case checkpoint == nil && !r.leftToNeighbour:
		return NoCheckpoint
	case next.standsIn, next.unconditional() && r.want(checkpoint.By):
		return CommitDue
	case checkpoint != nil && (checkpoint.CommitWhenReady || r.off != On || r.PiSummarizes || r.Passes != nil):
		return SetAside
	case !s.Run.Over(r.Commit):
		return BelowThreshold
	case checkpoint == nil && next.crossing != compaction.Armed: // The other extension is called on once for each crossing.
		return AlreadyCompacted
	default:
		return CommitDue
	}
}

// possible says that the compaction could begin in this step.
func (p prospect) possible() bool { return p.wait == CommitDue && p.route != NoCommit }

// ready says that there is a checkpoint which needs only its moment.
func (p prospect) ready() bool {
	return p.checkpoint != nil && (p.wait == CommitDue || p.wait == BelowThreshold || p.wait == Vetoed)
}

// unconditional says that there is a checkpoint which needs no threshold.
func (p prospect) unconditional() bool { return p.checkpoint != nil && p.checkpoint.CommitWhenReady }

// typicalSummary stands in for the size of a summary that has not arrived.
const typicalSummary = 2000

// sizeAfter projects the next request's size after a compaction at cut, with a summary as long as the checkpoint's, if there is one.
func sizeAfter(s *Situation, r *rules, checkpoint *stored.Checkpoint, cut int) tokens.Count {
	outline := &s.Branch.Outline
	summarySize := max(outline.Summary, typicalSummary)
	if checkpoint != nil {
		summarySize = tokens.Of(checkpoint.Summary)
	}
	kept := outline.System + summarySize + outline.Tokens(cut, outline.Len()) + s.Run.Incoming
	return s.Branch.Scaled(kept) + min(s.Branch.Said.AsCount(), r.RecordBudget)
}

// comfortable says whether a size leaves enough room under a limit to be worth compacting to.
func comfortable(size, limit tokens.Count) bool { return size*5 < limit*4 }
