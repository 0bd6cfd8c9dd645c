package plan

import (
	"slices"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

const (
	// The timer comes after Pi's own decision, which is at nine tenths of the lifetime and at least 10 seconds before its end.
	wakeShare, leastWakeMarginMs = 15, 8000
	// Providers give a longer lifetime than this only roughly, so no moment is known to be the last.
	longestExactLifetimeMs = 3600_000
)

// lastingWaits would keep a summary from starting when the timer fires, too.
var lastingWaits = []SummaryWait{LeftToNeighbour, AwaitsConsent, UserRevised, GivenUp}

// planTimer says when to look again, if a summary would pay before the cache expires.
func planTimer(s *Situation, r *rules, work SummaryPlan, commit CommitPlan) (wakeAt int64) {
	switch last := lastChance(s, r); {
	case compactsFirst(s, commit), commit.Wait == CommitDue, s.Pi.Busy, work.Job != nil && work.Job.CommitWhenReady:
		return 0
	case last <= s.Run.Now, last > s.Run.Now+s.Setup.CacheLifetimeMs, slices.Contains(lastingWaits, work.Wait):
		return 0
	default:
		return last
	}
}

// planWarming overrules Pi where our compactions have made its reckoning wrong.
func planWarming(s *Situation, r *rules, commit CommitPlan) *protocol.Warm {
	switch due, asked := s.Event.(protocol.WarmingDue); {
	case !asked:
		return nil
	// Nothing is gained by keeping warm a context that is about to go. Until there is a summary, one may yet fail.
	case compactsFirst(s, commit) && commit.Checkpoint != nil:
		return &protocol.Warm{}
	// Pi takes the last extension's word, and shows it no earlier one, which may have been to stop.
	case due.First && keepsWarm(s, r):
		return &protocol.Warm{On: true}
	default:
		return nil
	}
}

// keepsWarm says that a strategy which goes by prices has made the context small, and that warming it pays.
// Pi bothers only with a large one, so it would make the user pay for each pause after our compaction.
func keepsWarm(s *Situation, r *rules) bool {
	last := s.Branch.Ledger.Last()
	return r.off == On && r.Economy != nil && last != nil && (last.By == stored.ByEconomy || last.By == stored.ByAhead) &&
		price.List(s.Setup.Prices).WarmingSaves(s.Run.Size, !s.Run.Running) > 0
}

// compactsFirst says that the next request gets a new context.
func compactsFirst(s *Situation, commit CommitPlan) bool {
	return commit.Wait == UntilPrompt || (commit.Wait == UntilTurnEnd && s.Run.Running)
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
