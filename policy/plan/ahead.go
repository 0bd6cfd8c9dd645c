package plan

import (
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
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
	l.Origin, l.Start = stored.ByAhead, max(0, l.Commit-l.Keep)
	// All that is kept must be written to the cache again, so keeping more pays only if more is freed.
	worthwhile := min(l.Keep+WorthSummary+freedPerKept*(l.Keep-usualKeep), l.Trigger)
	if l.Keep > usualKeep && worthwhile > l.Commit && s.Setup.Settings.CompactAt == (threshold.CompactAt{}) {
		l.Commit, l.Shift, l.Start = worthwhile, ByLargeKeep, max(0, worthwhile-usualKeep)
	}
	l.Shown = l.Commit
	return l
}

func (ahead) nextSummary(d *decision) (proposal, SummaryWait) {
	return d.summaryBefore(d.limits.Commit)
}

// summaryBefore is the one summary for a compaction that comes at this size, or later.
func (d *decision) summaryBefore(soonest tokens.Count) (proposal, SummaryWait) {
	l, size := d.limits, d.Run.Size
	growth := max(0, soonest-size)
	// With this cut, what is kept at the threshold is Pi's retained window.
	next := proposal{Request: summary.Request{By: l.Origin}, keep: max(l.Keep-growth, 0), least: WorthSummary}
	switch baseline := d.Branch.Baseline; {
	case d.checkpoint == nil && d.Summary.Tries.UsedUp(0):
		return next, GivenUp
	case size < l.Start:
		return next, TooEarly
	case d.checkpoint != nil:
		return next, d.refreshWait(growth)
	// A context that cannot get under the threshold would otherwise be summarized at every turn.
	case baseline > l.Commit && size-baseline < WorthSummary:
		return next, TooLittleNew
	default:
		return next, SummaryDue
	}
}

func (ahead) commitWait(d *decision) CommitWait {
	if d.Run.Over(d.limits.Commit) {
		return CommitDue
	}
	return BelowThreshold
}

func (ahead) summaryForPi(*decision) (summary.Request, bool) { return summary.Request{}, false }
