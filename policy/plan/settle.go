package plan

import "pi-compact-ahead/policy/protocol/stored"

// settle prepares nothing. It asks Pi to compact when a run ends above the threshold.
type settle struct{}

func (settle) limits(s *Situation) Limits {
	l := tierLimits(s)
	l.Origin, l.PiSummarizes = stored.BySettle, true
	return l
}

func (settle) nextSummary(*Situation, *rules, prospect) (proposal, SummaryWait) {
	return proposal{}, LeftToPi
}
