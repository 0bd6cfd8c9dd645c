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
	idleChance, leastSaving               = 0.15, 0.05
)

// Refreshes is how often Pi would warm the cache before the turn.
func (c *Conversation) Refreshes() int64 {
	return min(c.terms.refreshes(c.sent, c.turn.pauseMs, c.turn.OpensRun), c.turn.mostRefreshes)
}

// Rested is the estimate after a last pause, in which Pi was there to warm the cache so many times.
func (c *Conversation) Rested(refreshes int64) Estimate {
	rested := c.Estimate
	rested.Dollars += float64(min(refreshes, c.terms.refreshes(c.sent, idleWarmingLimitMs, true))) * c.prices().Of(refresh(c.sent))
	return rested
}

func (t *Terms) refreshes(size tokens.Count, pauseMs int64, idle bool) int64 {
	setup, prices, chance, limit := &t.Setup, price.List(t.Setup.Prices), 1.0, int64(runWarmingLimitMs)
	if idle {
		chance, limit = idleChance, idleWarmingLimitMs
	}
	saving := chance*(prices.Cold(size)-prices.Warm(size)) - prices.Warm(size)
	warms := setup.Warming == protocol.WarmsIdle || (setup.Warming == protocol.WarmsInRuns && !idle)
	if !warms || setup.CacheLifetimeMs <= warmingMarginMs || saving < leastSaving {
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
