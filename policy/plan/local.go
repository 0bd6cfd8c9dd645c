package plan

import "pi-compact-ahead/policy/work/summary"

// local compacts as late as it can, since each compaction makes the server read the kept messages again.
// It comes sooner than Pi only between runs, where the user waits for none of it.
type local struct{ ahead }

// runsRemembered is how many of the last runs say how large the next may be. It outgrows them all about once in nine times.
const runsRemembered = 8

func (a local) limits(s *Situation) Limits {
	l := a.ahead.limits(s)
	if l.OutOfReach {
		return l
	}
	at := max(l.Trigger, l.Commit)
	l.Threshold, l.Commit, l.Shown, l.Tier, l.Shift = at, at, at, "configured", NoShift // by Pi's own settings
	l.Start = max(0, at-l.Keep)
	// To compact with more than half the room unused would cost more reading than summaries from the cache save.
	room := at - s.Branch.Scaled(s.Branch.Outline.System) - typicalSummary - l.Keep
	l.Soonest = at - max(0, room/2)
	l.BetweenRuns = max(at-s.Branch.LargestRun(runsRemembered), l.Soonest)
	return l
}

func (a local) nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait) {
	near := s.Run.Over(r.BetweenRuns)
	switch {
	case !s.Setup.OneSlot() && (s.Run.Running || !near): // To prepare one takes nothing from the agent.
		return a.ahead.nextSummary(s, r, next)
	case near:
		return proposal{Request: summary.Request{By: r.Origin, CommitWhenReady: true}, keep: r.Keep, least: WorthSummary}, SummaryDue
	default:
		return proposal{}, TooEarly
	}
}
