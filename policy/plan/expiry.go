package plan

import (
	"slices"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
)

const (
	// The timer comes after Pi's own decision, which is at nine tenths of the lifetime and at least 10 seconds before its end.
	wakeShare, leastWakeMarginMs = 15, 8000
	// Providers give a longer lifetime than this only roughly, so no moment is known to be the last.
	longestExactLifetimeMs = 3600_000
)

// lastingWaits would keep a summary from starting when the timer fires, too.
var lastingWaits = []SummaryWait{LeftToNeighbour, AwaitsConsent, UserRevised, GivenUp}

// planExpiry sets the timer, and stops Pi's warming. Both depend on what the next prompt will find.
func planExpiry(s *Situation, r *rules, work SummaryPlan, commit CommitPlan) (wakeAt int64, stopWarming bool) {
	switch last := lastChance(s, r); {
	// The next request gets a new context, so nothing is gained by keeping the old one warm.
	case commit.Wait == UntilPrompt, commit.Wait == UntilTurnEnd && s.Run.Running:
		return 0, at[protocol.WarmingDue](s) && commit.Checkpoint != nil
	case commit.Wait == CommitDue, s.Pi.Busy, work.Job != nil && work.Job.CommitWhenReady:
		return 0, false
	case last <= s.Run.Now, last > s.Run.Now+s.Setup.CacheLifetimeMs, slices.Contains(lastingWaits, work.Wait):
		return 0, false
	default:
		return last, false
	}
}

// lastChance is when to summarize a paused conversation from its cache, or 0 if that would not pay.
// It pays only where the summary can go in before the next prompt's first request.
func lastChance(s *Situation, r *rules) int64 {
	cache, lifetime := &s.Branch.Cache, s.Setup.CacheLifetimeMs
	if r.Economy == nil || r.Economy.ExpiryCost == 0 || s.Run.Running || s.Run.Fresh || r.off != On || lifetime > longestExactLifetimeMs ||
		!cache.ReportsReads() || !cache.Warm(s.Run.Now, lifetime) || !s.compactsBeforePrompt() {
		return 0
	}
	return cache.TouchedAt + lifetime - max(lifetime/wakeShare, leastWakeMarginMs)
}

// cacheExpiring says that this is the last moment to summarize from the cache. A timer that comes later finds it cold.
func cacheExpiring(s *Situation, r *rules) bool {
	piDecides := at[protocol.WarmingDue](s)
	if !piDecides && !at[protocol.TimerFired](s) {
		return false
	}
	last := lastChance(s, r)
	return last > 0 && (piDecides || s.Run.Now >= last) && s.Branch.Cache.Warm(s.Run.Now+price.CacheMarginMs, s.Setup.CacheLifetimeMs)
}
