// Package price weighs what a large context costs against what compacting it would.
// The economy strategy acts on these figures, and package savings replays them on paper.
package price

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

const (
	// Reread is what a model is taken to read again after a compaction.
	Reread tokens.Count = 15_000
	// gain is what a compaction is taken to add to the summary and the record.
	gain tokens.Count = 1500
	// preparedShare of the price leaves a summary the time to be written.
	preparedShare = 0.7
)

// List is a model's prices.
type List protocol.Prices

// Known says that input costs anything.
func (l List) Known() bool { return l.Base.Input > 0 || l.Base.CacheRead > 0 || l.Base.CacheWrite > 0 }

// Of prices a request, which may have gone to another model. A provider with no price for writing bills that as input.
func (l List) Of(b protocol.Billed) float64 {
	if l.Base.CacheWrite == 0 {
		b.Input, b.CacheWrite = b.Input+b.CacheWrite, 0
	}
	return protocol.Prices(l).Dollars(b)
}

// Request is a request of which some is cached.
func Request(size, cached tokens.Count) protocol.Billed {
	cached = min(max(cached, 0), size)
	return protocol.Billed{CacheRead: int(cached), CacheWrite: int(size - cached)}
}

// Cold prices a context that the cache has lost.
func (l List) Cold(size tokens.Count) float64 { return l.Of(Request(size, 0)) }

// Warm prices a context that is all in the cache.
func (l List) Warm(size tokens.Count) float64 { return l.Of(Request(size, size)) }

// Step is the lowest size between two others above which input is dearer, or 0.
func (l List) Step(from, to tokens.Count) tokens.Count {
	step := tokens.Count(0)
	for _, tier := range l.Tiers {
		above := tokens.Counted(tier.Above)
		dearer := tier.Rates.Input > protocol.Prices(l).At(tier.Above).Input
		if dearer && from <= above && above < to && (step == 0 || above < step) {
			step = above
		}
	}
	return step
}

// Base is the size to expect soon after a compaction, from the part of a context that stays and the retained window.
func Base(fixed, keep tokens.Count) tokens.Count { return fixed + gain + keep + Reread }

// Waste is what a request paid for carrying this many old tokens. They come first, so they are the cached ones.
func (l List) Waste(paid protocol.Billed, old tokens.Count) float64 {
	without, left := paid, int(max(old, 0))
	for _, part := range []*int{&without.CacheRead, &without.CacheWrite, &without.Input} {
		taken := min(left, max(*part, 0))
		*part, left = *part-taken, left-taken
	}
	return max(l.Of(paid)-l.Of(without), 0)
}

// Rewrite is what a compaction costs besides its summary: all of base after the system prompt is new to the cache.
// Without a cache, only what is read again costs more than it would have.
func (l List) Rewrite(base, system tokens.Count, caches bool) float64 {
	if !caches {
		return l.Of(protocol.Billed{Input: int(Reread)})
	}
	return max(l.Of(Request(base, system))-l.Warm(base-Reread), 0)
}

// Balance is where a conversation stands. Compacting once Waste has reached the price is the
// rent-or-buy rule, which needs no guess about how long the conversation will last.
type Balance struct {
	Base tokens.Count
	// Waste is what the requests since the last compaction have paid for context beyond their Base.
	Waste float64
	// Summary and Rewrite make up the price.
	Summary, Rewrite float64
}

// Price is what a compaction would cost.
func (b Balance) Price() float64 { return b.Summary + b.Rewrite }

// Near says that it is time to prepare a summary.
func (b Balance) Near() bool { return b.Waste > 0 && b.Waste >= preparedShare*b.Price() }

// Reached says that it is time to compact.
func (b Balance) Reached() bool { return b.Waste > 0 && b.Waste >= b.Price() }
