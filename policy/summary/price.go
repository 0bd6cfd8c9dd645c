package summary

import (
	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/tokens"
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
	return cheaper(c, tokens.Count(float64(c.Size)*covered*read), !s.CacheMisses && cacheServes(c.Setup, b, c.Now))
}

// cheaper chooses between Pi's summarizer, which would read input, and the cache, which holds the whole context.
func cheaper(c Context, input tokens.Count, cached bool) Quote {
	output := int(max(c.Branch.Scaled(c.Branch.Outline.Summary), usualSummary))
	prices := c.Setup.Prices
	if c.Setup.SummaryModel() != c.Setup.Model {
		prices = c.Setup.Summarizer.Prices
	}
	byPi := prices.Dollars(protocol.Billed{Input: int(input) + promptTokens, Output: output})
	fromCache := prices.Dollars(protocol.Billed{CacheRead: int(c.Size), Input: promptTokens, Output: output})
	if cached && fromCache <= byPi {
		return Quote{Dollars: fromCache, FromCache: true}
	}
	return Quote{Dollars: byPi}
}

// cacheMarginMs is the time that a request may take to reach the cache.
const cacheMarginMs = 5000

// cacheServes says that the summarizer has the conversation in its cache, and that we may use it.
func cacheServes(setup *config.Setup, b *branch.State, now int64) bool {
	return setup.Settings.ReuseCache && setup.SummaryModel() == setup.Model &&
		b.Cache.ReportsReads() && b.Cache.Warm(now+cacheMarginMs, setup.CacheLifetimeMs)
}
