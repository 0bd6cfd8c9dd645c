package plan

import (
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// ahead summarizes once, one retained window before the threshold, and commits above it.
type ahead struct{}

const (
	// usualKeep is Pi's default retained window, which the tiers are made for.
	usualKeep = 20_000
	// freedPerKept is how many more tokens a compaction must free for each that is kept beyond that.
	freedPerKept = 2
)

func (ahead) limits(s *Situation) Limits {
	l := tierLimits(s)
	l.waitForPi(s)
	l.Origin, l.Start = stored.ByAhead, max(0, l.Commit-l.Keep)
	// All that is kept must be written to the cache again, so keeping more pays only if more is freed.
	worthwhile := min(l.Keep+WorthSummary+freedPerKept*(l.Keep-usualKeep), l.Trigger)
	if l.Keep > usualKeep && worthwhile > l.Commit && s.Setup.Settings.CompactAt == (threshold.CompactAt{}) {
		l.Commit, l.Shift, l.Start = worthwhile, ByLargeKeep, max(0, worthwhile-usualKeep)
	}
	l.Shown = l.Commit
	return l
}

func (ahead) nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait) {
	size := s.Run.Size
	growth := max(0, r.Commit-size)
	// With this cut, what is kept at the threshold is Pi's retained window.
	wanted := proposal{Request: summary.Request{By: r.Origin}, keep: max(r.Keep-growth, 0), least: WorthSummary}
	switch baseline := s.Branch.Baseline; {
	case next.checkpoint == nil && s.Summary.Tries.UsedUp(0):
		return wanted, GivenUp
	case size < r.Start:
		return wanted, TooEarly
	case next.checkpoint != nil:
		return wanted, refreshWait(s, r, next.size+growth)
	// A context that cannot get under the threshold would otherwise be summarized at every turn.
	case baseline > r.Commit && size-baseline < WorthSummary:
		return wanted, TooLittleNew
	default:
		return wanted, SummaryDue
	}
}
