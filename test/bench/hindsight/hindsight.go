// Package hindsight finds what a conversation would have cost, had each compaction been timed by
// someone who knew all that was to come. It searches over the replay that /auto-compact savings uses.
//
// A compaction may come before any request. Its summary is bought before the pause, while the
// cache is warm, and none goes unused. The record and Pi's warming are as under economy.
package hindsight

import (
	"math"
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/state/branch"
)

// Timing is a choice of compactions, and its cost.
type Timing struct {
	Dollars float64
	// Before lists the agent's requests that are the first after a compaction.
	Before []int
}

// Rules narrow the search.
type Rules struct {
	// Floor is the size up to which no context is compacted.
	Floor tokens.Count
	// LeftOpen adds what Pi spends on warming after the last request.
	LeftOpen bool
}

// candidate is a timing so far.
type candidate struct {
	whatif.Conversation
	before []int
}

// Best is the cheapest timing for a conversation's requests. It costs +Inf if none fits the window.
//
// What follows a compaction does not depend on how it was reached. So of all the candidates
// that could compact before a request, only the cheapest needs to.
func Best(requests []branch.Request, terms whatif.Terms, rules Rules) Timing {
	candidates, keep := []candidate{{Conversation: *whatif.New(terms, config.Economy)}}, terms.Setup.Pi.Keep
	var turns whatif.Turns
	played := 0
	for _, request := range requests {
		turn := turns.Next(request, &terms)
		if turn == nil {
			continue
		}
		var cheapest *candidate
		for i := range candidates {
			c := &candidates[i]
			if c.Grow(turn); played > 0 && c.Older(keep) > 0 && c.Size() > rules.Floor {
				compacted := *c
				if compacted.Summarize(keep); cheapest == nil || compacted.Dollars < cheapest.Dollars {
					cheapest = new(compacted)
				}
			}
			c.Pause(c.Refreshes())
		}
		if cheapest != nil {
			cheapest.Pause(0)
			cheapest.Compact()
			candidates = append(candidates, candidate{cheapest.Conversation, append(slices.Clip(cheapest.before), played)})
		}
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.Size() > terms.Window })
		for i := range candidates {
			candidates[i].Send()
		}
		played++
	}

	best := Timing{Dollars: math.Inf(1)}
	for _, c := range candidates {
		if rules.LeftOpen {
			c.Dollars = leftOpen(c.Conversation, turns, requests[len(requests)-1], &terms, rules)
		}
		if c.Dollars < best.Dollars {
			best = Timing{Dollars: c.Dollars, Before: c.before}
		}
	}
	return best
}

// leftOpen is the cost after a last pause, in which Pi warms the cache unless a summary is cheaper.
func leftOpen(c whatif.Conversation, turns whatif.Turns, last branch.Request, terms *whatif.Terms, rules Rules) float64 {
	const dayMs = 24 * 60 * 60_000
	never := branch.Request{OpensRun: true}
	never.At, never.CacheWrite = last.At+2*dayMs, int(last.Size())
	c.Grow(turns.Next(never, terms))
	summarized := c
	summarized.Summarize(terms.Setup.Pi.Keep)
	if c.Pause(c.Refreshes()); c.Size() > rules.Floor {
		return min(c.Dollars, summarized.Dollars)
	}
	return c.Dollars
}
