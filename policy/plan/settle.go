package plan

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// settle prepares nothing. It asks Pi to compact when a run ends above the threshold.
type settle struct{}

func (settle) limits(s *Situation) Limits {
	l := tierLimits(s)
	l.Origin, l.PiSummarizes = stored.BySettle, true
	return l
}

func (settle) nextSummary(*decision) (proposal, SummaryWait) { return proposal{}, LeftToPi }

func (settle) commitWait(*decision) CommitWait { return SetAside }

func (settle) summaryForPi(*decision) (summary.Request, bool) { return summary.Request{}, false }
