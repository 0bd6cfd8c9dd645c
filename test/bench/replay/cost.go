package replay

import (
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/provider"
)

// Cost is what a conversation costs, in dollars.
type Cost struct {
	Cached, Written, Output float64 // of the agent's requests
	Summaries               float64
	Warming                 float64 // Pi's requests that keep the cache warm
}

// Total is the sum of the parts.
func (c Cost) Total() float64 { return c.Cached + c.Written + c.Output + c.Summaries + c.Warming }

// costOf prices every request that was not refused. One that was aborted is
// paid in full, and so is a summary that was never used. See [Result] for spent.
func costOf(log provider.Log, prices price.List) (cost Cost, spent []float64) {
	for _, r := range log.Where(accepted) {
		dollars := prices.Of(billed(r))
		switch r.Kind {
		case provider.Agent:
			cost.Cached, cost.Written, cost.Output = cost.Cached+dollars.Read, cost.Written+dollars.New, cost.Output+dollars.Output
			spent = append(spent, 0)
		case provider.Summary:
			cost.Summaries += dollars.Total()
		case provider.Warming:
			cost.Warming += dollars.Total()
		}
		if len(spent) > 0 {
			spent[len(spent)-1] = cost.Total()
		}
	}
	return cost, spent
}

func accepted(r provider.Request) bool {
	return r.Outcome != provider.Overflow && r.Outcome != provider.Invalid
}

// billed is what the provider says it read and wrote. An interrupted request has no output.
func billed(r provider.Request) price.Tokens {
	tokens := price.Tokens{Input: r.Billed.Input, Read: r.Billed.CacheRead, Written: r.Billed.CacheWrite}
	if r.Reply.Status == 0 {
		tokens.Output = r.Billed.Output
	}
	return tokens
}
