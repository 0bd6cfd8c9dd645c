package whatif

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
)

// Pi's rules for warming the cache, from cache-warming.js in pi-ai.
const (
	warmingMarginMs                       = 10_000
	idleWarmingLimitMs, runWarmingLimitMs = 30 * 60_000, 60 * 60_000
	leastSaving                           = 0.05
)

// Refreshes is how often Pi would warm the cache before the turn.
func (c *Conversation) Refreshes() int64 {
	return min(c.terms.refreshes(c.sent, c.turn.pauseMs, c.turn.OpensRun, c.keptWarm), c.turn.mostRefreshes)
}

// Rested is the estimate after a last pause, in which Pi was there to warm the cache so many times.
func (c *Conversation) Rested(refreshes int64) Estimate {
	rested := c.Estimate
	rested.Dollars += float64(min(refreshes, c.terms.refreshes(c.sent, idleWarmingLimitMs, true, c.keptWarm))) * c.prices().Of(refresh(c.sent))
	return rested
}

// refreshes counts Pi's in a pause. Overruled says that we have it warm whenever that saves anything.
func (t *Terms) refreshes(size tokens.Count, pauseMs int64, idle, overruled bool) int64 {
	setup, limit := &t.Setup, int64(runWarmingLimitMs)
	if idle {
		limit = idleWarmingLimitMs
	}
	saving := price.List(setup.Prices).WarmingSaves(size, idle)
	warms := setup.Warming == protocol.WarmsIdle || (setup.Warming == protocol.WarmsInRuns && !idle)
	if !warms || setup.CacheLifetimeMs <= warmingMarginMs || saving <= 0 || (saving < leastSaving && !overruled) {
		return 0
	}
	return min(pauseMs, limit) / t.warmingIntervalMs()
}

func (t *Terms) warmingIntervalMs() int64 {
	return max(min(t.Setup.CacheLifetimeMs*9/10, t.Setup.CacheLifetimeMs-warmingMarginMs), 1)
}

func refresh(size tokens.Count) protocol.Billed {
	return protocol.Billed{CacheRead: int(size), Output: 1}
}
