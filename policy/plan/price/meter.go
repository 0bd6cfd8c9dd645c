package price

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/work/summary"
)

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

// Balance says where a context stands, at the active model's prices.
func (m *Meter) Balance(c summary.Context, summaries summary.Status) Balance {
	b, prices := c.Branch, List(c.Setup.Prices)
	if !prices.Known() {
		return Balance{}
	}
	if m.since != b.Bill.Since || m.keep != c.Keep || m.prices.Base != prices.Base || !slices.Equal(m.prices.Tiers, prices.Tiers) {
		*m = Meter{prices: prices, keep: c.Keep, since: b.Bill.Since, read: b.Bill.Since}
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

	base := Base(max(m.fixed, (b.Outline.System+b.Outline.Summary).AsCount()), c.Keep)
	return Balance{
		Base: base, Waste: m.waste, Summary: summaries.Quote(c).Dollars,
		Rewrite: prices.Rewrite(base, b.Outline.System.AsCount(), b.Cache.ReportsReads() || m.read-m.since < 2),
	}
}
