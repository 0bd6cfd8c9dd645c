package price

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// Rewrite is what the next request will pay for the cache, once the context has been changed to one of this size.
func (c *Context) Rewrite(size tokens.Count) float64 {
	return c.missed(size, c.Branch.Outline.System.AsCount())
}

// Change is Rewrite for a change that the user is making, unless that brings back the context that is cached.
func (c *Context) Change(change *stored.Revision, size tokens.Count) float64 {
	if c.Branch.Revisions.RestoredBy(change) {
		return 0
	}
	return c.Rewrite(size)
}

// Redo is the whole price of writing the summary in force again.
func (c *Context) Redo() float64 {
	b := c.Branch
	before, cut := b.BeforeLast()
	_, dollars := c.Forecast(0, b.Scaled(before.Summary+before.Input(0, cut)), expectedOutput(b))
	return dollars + c.Rewrite(b.Expected(b.Outline.Total(), true))
}

// Paid is the whole price of a row of the history: its summary, and what the next request missed of the cache.
func (c *Context) Paid(row *branch.Row) float64 {
	next := c.Branch.Bill.Requests[row.Request:]
	replaced := func(later *branch.Row) bool { return later.Number > row.Number && later.Request == row.Request }
	switch {
	case row.Number == 0, slices.ContainsFunc(c.Branch.Ledger.Rows, replaced), len(next) == 0 && c.Branch.Revisions.Restored():
		return row.Cost
	case len(next) == 0:
		return row.Cost + c.Rewrite(row.After)
	default:
		// What a request adds would have been written anyway.
		return row.Cost + c.missed(next[0].Size()-next[0].Added, tokens.Counted(next[0].CacheRead))
	}
}

// missed is what a context costs beyond reading it all from the cache. Where nothing is ever cached, nothing is missed.
func (c *Context) missed(size, cached tokens.Count) float64 {
	if !slices.ContainsFunc(c.Branch.Bill.Requests, func(r branch.Request) bool { return r.CacheRead+r.CacheWrite > 0 }) {
		return 0
	}
	return max(c.Sending(size, cached)-List(c.Setup.Prices).Warm(size), 0)
}
