package price

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/summary"
)

// A compaction costs its summary, and then the writing of the new context to the cache.
// [Meter.Balance] works both out, from these two assumptions.
const (
	// UsualSummary is what a model writes when no earlier summary says better.
	UsualSummary tokens.Count = 1500
	// Reread is what a model is taken to read again after a compaction.
	Reread tokens.Count = 15_000
)

// Summary prices one that reads the whole context from the cache, or else the older messages as input.
// It is the cheaper of the two, unless the cache is ruled out.
func (l List) Summary(cached, input, output tokens.Count) float64 {
	return l.Of(protocol.Billed{CacheRead: int(cached), Input: int(input) + summary.PromptTokens, Output: int(output)})
}

func expectedOutput(b *branch.State) tokens.Count {
	return max(b.Scaled(b.Outline.Summary), UsualSummary)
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

// Weigh sets some waste against a compaction whose summary costs so much. Fixed is the part of the context that stays.
// All of the new context after the system prompt must be written to the cache. Without a
// cache, only what is read again costs more than it would have.
func (c *Context) Weigh(waste, summary float64, fixed, system tokens.Count, caches bool) Balance {
	prices, base := List(c.Setup.Prices), Base(fixed, c.Setup.Pi.Keep)
	b := Balance{Base: base, Waste: waste, Summary: summary}
	if caches {
		b.Rewrite = max(c.Sending(base, system)-prices.Warm(base-Reread), 0)
	} else {
		b.Rewrite = prices.Of(protocol.Billed{Input: int(Reread)})
	}
	return b
}

// Sending prices a request to the active model, of which some is cached.
func (c *Context) Sending(size, cached tokens.Count) float64 {
	request := Request(size, cached)
	if c.Branch.Cache.WritesAsInput {
		request = Unwritten(request)
	}
	return List(c.Setup.Prices).Of(request)
}

// Resuming prices a summary of the entries between two cuts that no cache helps with, and the request of this size after it.
func (c *Context) Resuming(from, cut int, after tokens.Count) float64 {
	b := c.Branch
	_, summary := c.Forecast(0, b.Scaled(b.Outline.Summary+b.Outline.Input(from, cut)), expectedOutput(b))
	return summary + c.Sending(after, 0)
}

// Price is what a compaction would cost.
func (b Balance) Price() float64 { return b.Summary + b.Rewrite }

// Reached says that it is time to compact.
func (b Balance) Reached() bool { return b.Waste > 0 && b.Waste >= b.Price() }

// Base is the size to expect soon after a compaction, from the part of a context that stays and the retained window.
func Base(fixed, keep tokens.Count) tokens.Count { return fixed + UsualSummary + keep + Reread }

// Waste is what a request paid for carrying this many old tokens. They come first, so they are the cached ones.
func (l List) Waste(paid protocol.Billed, old tokens.Count) float64 {
	without, left := paid, int(max(old, 0))
	for _, part := range []*int{&without.CacheRead, &without.CacheWrite, &without.Input} {
		taken := min(left, max(*part, 0))
		*part, left = *part-taken, left-taken
	}
	return max(l.Of(paid)-l.Of(without), 0)
}

// Meter keeps a running total of a branch's waste, so that a turn adds only its own request.
// A new Meter comes to the same total.
type Meter struct {
	// The total holds for these prices and this retained window, and for the requests from since up to read.
	prices      List
	keep        tokens.Count
	since, read int

	waste float64
	// size and fixed are the agent's last request's.
	size, fixed tokens.Count
}

// Moved forgets the total, which was another branch's.
func (m *Meter) Moved() { *m = Meter{} }

// Balance says where a context stands, at the active model's prices. It takes no longer for a longer conversation.
func (m *Meter) Balance(c *Context) Balance {
	b, prices, keep := c.Branch, List(c.Setup.Prices), c.Setup.Pi.Keep
	if !prices.Known() {
		return Balance{}
	}
	if m.since != b.Bill.Since || m.keep != keep || m.prices.Base != prices.Base || !slices.Equal(m.prices.Tiers, prices.Tiers) {
		*m = Meter{prices: prices, keep: keep, since: b.Bill.Since, read: b.Bill.Since}
	}
	for _, r := range b.Bill.Requests[m.read:] {
		// What a request adds would have been paid for after a compaction too.
		old := min(r.Size(), m.size)
		if !r.Warming {
			m.size, m.fixed = r.Size(), r.Fixed
		}
		m.waste += prices.Waste(r.Billed, old-Base(m.fixed, m.keep))
	}
	m.read = len(b.Bill.Requests)

	// Pi's summarizer reads only the start of each tool result, and no system prompt.
	read := float64(b.Outline.TotalInput()+b.Outline.Summary) / float64(max(b.Outline.Total(), 1))
	_, summary := c.Forecast(c.Run.Size, tokens.Count(float64(max(c.Run.Size-keep, 0))*read), expectedOutput(b))
	if written := b.Checkpoint; written != nil && written.CommitWhenReady && written.Cost > 0 {
		summary = written.Cost
	}
	fixed := max(m.fixed, (b.Outline.System + b.Outline.Summary).AsCount())
	return c.Weigh(m.waste, summary, fixed, b.Outline.System.AsCount(), b.Cache.ReportsReads() || m.read-m.since < 2)
}
