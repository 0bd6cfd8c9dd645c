package savings

import (
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
)

// Pi's rules for warming the cache, from cache-warming.js in pi-ai.
const (
	warmingMarginMs                       = 10_000
	idleWarmingLimitMs, runWarmingLimitMs = 30 * 60_000, 60 * 60_000
	idleChance, leastSaving               = 0.15, 0.05
)

// pause plays the time before a turn. It says whether that has made a compaction due, and whether the cache has lasted.
func (p *paper) pause(l *plan.Limits, t turn) (due, warm bool) {
	lifetime := p.situation.Setup.CacheLifetimeMs
	interval := max(min(lifetime*9/10, lifetime-warmingMarginMs), 1)
	if t.gapMs < interval || t.cache == lost || (t.cache == held && t.gapMs > lifetime) {
		return false, t.cache == held || t.cache == paused
	}
	refreshes := p.refreshes(l, t, interval)
	if money := l.Economy; money != nil && money.ExpiryCost > 0 && t.OpensRun {
		p.summarize(l.Keep, true)
		due, refreshes = true, min(refreshes, 1)
	}
	p.pay(float64(refreshes), protocol.Billed{CacheRead: int(p.sent), Output: 1}, p.sent)
	return due, t.gapMs-refreshes*interval <= lifetime
}

// refreshes is how often Pi would warm the cache before a turn.
func (p *paper) refreshes(l *plan.Limits, t turn, interval int64) int64 {
	chance, limit, mode := 1.0, int64(runWarmingLimitMs), p.situation.Setup.Warming
	if t.OpensRun {
		chance, limit = idleChance, idleWarmingLimitMs
	}
	least := leastSaving
	if l.Economy != nil && l.Economy.KeepsWarm {
		least = 0
	}
	saving := chance*(p.prices.Cold(p.sent)-p.prices.Warm(p.sent)) - p.prices.Warm(p.sent)
	if warms := mode == protocol.WarmsIdle || (mode == protocol.WarmsInRuns && !t.OpensRun); !warms || saving <= least ||
		p.situation.Setup.CacheLifetimeMs <= warmingMarginMs {
		return 0
	}
	return min(t.gapMs, limit) / interval
}
