package plan

import (
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// ahead summarizes once, one retained window before the threshold, and commits above it.
type ahead struct {
	// putOffTo is as far as a large system prompt may put the threshold off.
	putOffTo tokens.Count
}

const (
	// usualKeep is Pi's default retained window, which the tiers are made for.
	usualKeep = 20_000
	// freedPerKept is how many more tokens a compaction must free for each that is kept beyond that.
	freedPerKept = 2
	// usualPrompt is about twice Pi's own system prompt. Each token beyond it puts the threshold off by roomPerPromptToken.
	usualPrompt, roomPerPromptToken = 6000, 6
)

func (a ahead) limits(s *Situation) Limits {
	l := tierLimits(s)
	l.waitForPi(s)
	l.Origin, l.Start = stored.ByAhead, max(0, l.Commit-l.Keep)
	// All that is kept must be written to the cache again, so keeping more pays only if more is freed.
	worthwhile := min(l.Keep+WorthSummary+freedPerKept*(l.Keep-usualKeep), l.Trigger)
	if l.Keep > usualKeep && worthwhile > l.Commit && s.Setup.Settings.CompactAt == (threshold.CompactAt{}) {
		l.Commit, l.Shift, l.Start = worthwhile, ByLargeKeep, max(0, worthwhile-usualKeep)
	}
	// The system prompt stays, so a large one would have the context back at the threshold within a few turns.
	roomy := l.Threshold + roomPerPromptToken*max(0, s.Branch.Outline.System.AsCount()-usualPrompt)
	if roomy = min(roomy, a.putOffTo, l.nearTrigger()); roomy > l.Commit {
		l.Commit, l.Shift, l.Start = roomy, ByLargePrompt, max(0, roomy-l.Keep)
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
