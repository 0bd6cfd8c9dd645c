package replay

import "pi-compact-ahead/test/provider"

// Prices, in uncached input tokens.
const (
	priceCached       = 0.1
	priceWritten      = 1.25
	priceSummaryInput = 1
	priceOutput       = 5
)

// Cost is what a conversation costs with a prefix cache, in uncached input tokens.
type Cost struct {
	Cached, Written, Output float64 // of the agent's requests
	Summaries               float64
}

// Total is the sum of the parts.
func (c Cost) Total() float64 { return c.Cached + c.Written + c.Output + c.Summaries }

// costOf prices every request that was not refused. One that was aborted is
// paid in full, and so is a summary that was never used. The cache holds the
// agent's previous request and does not expire.
func costOf(log provider.Log) Cost {
	var cost Cost
	var previous provider.Request
	for _, r := range log.Where(accepted) {
		output := priceOutput * float64(r.Output)
		if r.Reply.Status != 0 {
			output = 0
		}
		if r.Kind == provider.Summary {
			cost.Summaries += priceSummaryInput*float64(r.Tokens) + output
			continue
		}
		cached := cachedTokens(previous, r)
		cost.Cached += priceCached * float64(cached)
		cost.Written += priceWritten * float64(r.Tokens-cached)
		cost.Output += output
		previous = r
	}
	return cost
}

func accepted(r provider.Request) bool {
	return r.Outcome != provider.Overflow && r.Outcome != provider.Invalid
}

func cachedTokens(previous, r provider.Request) int {
	shared := r.Shared(previous)
	if shared == 0 {
		return 0
	}
	cached := r.Tokens
	for _, m := range r.Messages[shared:] {
		cached -= m.Tokens
	}
	return cached
}
