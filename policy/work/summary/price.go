package summary

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

// usualSummary is what a model writes when no earlier summary says better.
const usualSummary = 1500

// Context is a conversation that might be summarized.
type Context struct {
	Setup  *config.Setup
	Branch *branch.State
	// Now is the host's clock. Size is the context's, and Keep how much of it the summary would leave out.
	Now        int64
	Size, Keep tokens.Count
}

// Quote is what a summary would cost.
type Quote struct {
	Dollars float64
	// FromCache says that it would be written from the provider's cache, and not by Pi's summarizer.
	FromCache bool
}

// Quote estimates what a summary of a context would cost now. It takes no longer for a longer conversation.
func (s Status) Quote(c Context) Quote {
	b := c.Branch
	covered := float64(max(c.Size-c.Keep, 0)) / float64(max(c.Size, 1))
	// Pi's summarizer reads only the start of each tool result, and no system prompt.
	read := float64(b.Outline.TotalInput()+b.Outline.Summary) / float64(max(b.Outline.Total(), 1))
	input, setup := tokens.Count(float64(c.Size)*covered*read), c.Setup
	if setup.SummaryModel() != setup.Model {
		return byPi(b, setup.Summarizer.Prices, input)
	}
	if cache := (reuse{branch: b, failures: s.CacheFailures}); !cache.cacheServes(setup, setup.Model, c.Now) {
		return byPi(b, setup.Prices, input)
	}
	return cheaper(b, setup.Prices, input, c.Size)
}

// cheaper chooses between Pi's summarizer, which would read input, and the cache, which holds cached.
func cheaper(b *branch.State, prices protocol.Prices, input, cached tokens.Count) Quote {
	plain := byPi(b, prices, input)
	dollars := prices.Dollars(protocol.Billed{CacheRead: int(cached), Input: promptTokens, Output: expectedOutput(b)})
	if dollars <= plain.Dollars {
		return Quote{Dollars: dollars, FromCache: true}
	}
	return plain
}

func byPi(b *branch.State, prices protocol.Prices, input tokens.Count) Quote {
	return Quote{Dollars: prices.Dollars(protocol.Billed{Input: int(input) + promptTokens, Output: expectedOutput(b)})}
}

func expectedOutput(b *branch.State) int { return int(max(b.Scaled(b.Outline.Summary), usualSummary)) }
