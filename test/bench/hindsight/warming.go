package hindsight

import (
	"math"
	"time"

	"pi-compact-ahead/test/bench/price"
)

// The rules of pi-ai's cache-warming.js.
const (
	warmingMargin    = 10 * time.Second
	leastSaving      = 0.05
	idleChance       = 0.15
	idleWarmingLimit = 30 * time.Minute
	runWarmingLimit  = time.Hour
)

// keepWarm is the price of the fewest refreshes that keep a context cached until
// the next request, or +Inf if Pi would not make them. After a compaction it
// makes them for any expected saving, since economy has it do so.
func keepWarm(model price.Model, tokens int, next Request, compacted bool) float64 {
	least := leastSaving
	if compacted {
		least = 0
	}
	chance, limit := 1.0, runWarmingLimit
	if next.Idle {
		chance, limit = idleChance, idleWarmingLimit
	}
	prices, interval := model.Prices, min(model.CacheLifetime*9/10, model.CacheLifetime-warmingMargin)
	refresh := prices.Of(price.Tokens{Read: tokens, Output: 1}).Total()
	miss := prices.Of(prices.Request(tokens, 0, 0)).Total() - prices.Of(price.Tokens{Read: tokens}).Total()
	if !model.StatesLifetime || interval <= 0 || chance*miss-refresh < least {
		return math.Inf(1)
	}
	refreshes := (next.Pause - model.CacheLifetime + interval - 1) / interval
	if refreshes*interval > limit {
		return math.Inf(1)
	}
	return float64(refreshes) * refresh
}
