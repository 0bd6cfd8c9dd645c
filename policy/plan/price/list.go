// Package price turns tokens into dollars. The summary that is sent, the economy strategy and package whatif all go by it.
//
//	summary.go     who writes a summary, and why not the cache
//	compaction.go  what a compaction will cost, and when that pays
//	change.go      what an undo, a redo or an edit costs, and what a compaction has cost
package price

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

// List is a model's prices.
type List protocol.Prices

// Known says that input costs anything.
func (l List) Known() bool { return l.Base.Input > 0 || l.Base.CacheRead > 0 || l.Base.CacheWrite > 0 }

// at returns the rates for a request with this much input, cached or not.
func (l List) at(input int) protocol.Rates {
	inForce := protocol.Tier{Above: -1, Rates: l.Base}
	for _, tier := range l.Tiers {
		if input > tier.Above && tier.Above > inForce.Above {
			inForce = tier
		}
	}
	return inForce.Rates
}

// Of prices a request. What the cache lacks never costs less than input: a lower price for writing is a fee for storage, or none.
func (l List) Of(b protocol.Billed) float64 {
	rates := l.at(b.Input + b.CacheRead + b.CacheWrite)
	if rates.CacheWrite < rates.Input {
		rates.CacheWrite = rates.Input
	}
	return (rates.Input*float64(b.Input) + rates.Output*float64(b.Output) +
		rates.CacheRead*float64(b.CacheRead) + rates.CacheWrite*float64(b.CacheWrite)) / 1e6
}

// Request is a request of which some is cached.
func Request(size, cached tokens.Count) protocol.Billed {
	cached = min(max(cached, 0), size)
	return protocol.Billed{CacheRead: int(cached), CacheWrite: int(size - cached)}
}

// Unwritten is a request as a provider bills it that takes what is new to its cache for plain input.
func Unwritten(b protocol.Billed) protocol.Billed {
	b.Input, b.CacheWrite = b.Input+b.CacheWrite, 0
	return b
}

// Cold prices a context that the cache has lost.
func (l List) Cold(size tokens.Count) float64 { return l.Of(Request(size, 0)) }

// Warm prices a context that is all in the cache.
func (l List) Warm(size tokens.Count) float64 { return l.Of(Request(size, size)) }

// WarmingSaves is what Pi expects to save by warming the cache once more, from cache-warming.js in pi-ai.
func (l List) WarmingSaves(size tokens.Count, idle bool) float64 {
	chance := 1.0 // that a request comes in time
	if idle {
		chance = 0.15
	}
	return chance*(l.Cold(size)-l.Warm(size)) - l.Warm(size)
}

// Step is the lowest size between two others above which input is dearer, or 0.
func (l List) Step(from, to tokens.Count) tokens.Count {
	step := tokens.Count(0)
	for _, tier := range l.Tiers {
		above := tokens.Counted(tier.Above)
		dearer := tier.Rates.Input > l.at(tier.Above).Input
		if dearer && from <= above && above < to && (step == 0 || above < step) {
			step = above
		}
	}
	return step
}
