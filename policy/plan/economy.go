package plan

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/idle"
	"pi-compact-ahead/policy/work/summary"
)

// economy is ahead, with a threshold that drops to a floor once the large context has cost as much as compacting it would.
type economy struct{ ahead }

const (
	// stepMargin is the share of a price step that is left for Pi's underestimate of the newest messages.
	stepMargin = 20
	// The timer comes after Pi's own decision, which is at nine tenths of the lifetime and at least 10 seconds before its end.
	wakeShare, leastWakeMarginMs = 15, 8000
	// longestTimerMs is the most that a JavaScript timer takes.
	longestTimerMs = 1<<31 - 1
)

// Economy is why a strategy that goes by prices waits or acts.
type Economy struct {
	price.Balance
	// Priced is false for a model without prices, which gets ahead's limits.
	Priced bool
	// It compacts between Floor and Latest. Step is the rise in prices that Latest comes before, if there is one.
	Floor, Latest, Step tokens.Count
	// Expired says that the cache is gone and a summary is ready, so that compacting costs less than not to.
	Expired bool
	// ExpiryCost is what a compaction would save of writing the context to the cache again, if that pays for the summary.
	ExpiryCost float64
	// KeepsWarm says that Pi should warm the cache whenever it expects to gain by that. By itself it leaves
	// out small contexts, so a compaction would cost the user the warming that the large one had.
	KeepsWarm bool
}

func (e economy) limits(s *Situation) Limits {
	l, prices := e.ahead.limits(s), price.List(s.Setup.Prices)
	money := &Economy{Balance: s.Balance, Priced: prices.Known(), Latest: l.Commit}
	if l.Economy = money; !money.Priced {
		return l
	}
	l.Origin, money.KeepsWarm = stored.ByEconomy, s.Branch.Outline.Base != ""
	// Whatever the user's floor, a compaction must leave room under it.
	money.Floor = min(max(tokens.Counted(s.Setup.Settings.MinTokens), money.Base*5/4), l.Commit)
	if step := prices.Step(money.Floor, l.Commit); step > 0 {
		money.Step, money.Latest = step, max(step-step/stepMargin, money.Floor)
	}
	if saved := prices.Cold(s.Run.Size) - prices.Cold(money.Base); s.Run.Over(money.Floor) && saved > money.Summary {
		money.ExpiryCost = saved
	}
	cache := &s.Branch.Cache
	money.Expired = s.Branch.Checkpoint != nil && s.Run.Over(money.Floor) &&
		cache.ReportsReads() && cache.TouchedAt > 0 && !cache.Warm(s.Run.Now, s.Setup.CacheLifetimeMs)

	at := money.Latest
	if money.Reached() || money.Expired {
		at = money.Floor
	}
	if at < l.Commit {
		l.Threshold, l.Commit, l.Shown, l.Tier, l.Shift = at, at, at, string(stored.ByEconomy), NoShift
	}
	if soonest := money.Soonest(); soonest < money.Latest || money.Step > 0 {
		l.Start = min(l.Start, max(0, soonest-l.Keep))
	}
	return l
}

// Soonest is the least size at which a summary that starts now could be used.
func (e *Economy) Soonest() tokens.Count {
	if e.Near() {
		return e.Floor
	}
	return e.Latest
}

func (e economy) nextSummary(d *decision) (proposal, SummaryWait) {
	if d.cacheExpiring() {
		request := summary.Request{By: d.limits.Origin, CommitWhenReady: true}
		return proposal{Request: request, keep: d.limits.Keep, least: WorthSummary}, SummaryDue
	}
	return d.summaryBefore(d.limits.Economy.Soonest())
}

// wakeAt is when to summarize an idle conversation from its cache, or 0 if that would not pay.
// It pays only where the summary can go in before the next prompt's first request.
func (d *decision) wakeAt() int64 {
	cache, lifetime := &d.Branch.Cache, d.Setup.CacheLifetimeMs
	if money := d.limits.Economy; money == nil || money.ExpiryCost == 0 || d.Run.Running || d.Plan.Off != On ||
		!cache.ReportsReads() || !cache.Warm(d.Run.Now, lifetime) || !d.Setup.Host.Drafts || !d.lowersWindow() {
		return 0
	}
	return cache.TouchedAt + lifetime - max(lifetime/wakeShare, leastWakeMarginMs)
}

// cacheExpiring says that this is the last moment to summarize from the cache. A timer that comes later finds it cold.
func (d *decision) cacheExpiring() bool {
	if !at[WarmingDue](d) && !at[Woken](d) {
		return false
	}
	wake := d.wakeAt()
	return wake > 0 && (at[WarmingDue](d) || d.Run.Now >= wake) && d.Branch.Cache.Warm(d.Run.Now+summary.CacheMarginMs, d.Setup.CacheLifetimeMs)
}

// lastingWaits would keep a summary from starting when the timer fires, too.
var lastingWaits = []SummaryWait{LeftToNeighbour, AwaitsConsent, UserRevised, GivenUp}

// planIdle comes last, since it depends on what the next prompt will find.
func (d *decision) planIdle() idle.Plan {
	warming, piDecides := d.Moment.(WarmingDue)
	var p idle.Plan
	switch money, wake := d.limits.Economy, d.wakeAt(); {
	case d.Plan.Commit.Wait == UntilPrompt:
		// The next prompt gets a new context, so nothing is gained by keeping the old one warm.
		if piDecides && d.checkpoint != nil {
			p.Warm = &protocol.Warm{On: false}
		}
	case d.Plan.Commit.Wait == CommitDue, d.Pi.Busy, d.Summary.Job != nil && d.Summary.Job.CommitWhenReady:
	default:
		if wake > d.Run.Now && wake-d.Run.Now <= longestTimerMs && !slices.Contains(lastingWaits, d.Plan.Summary.Wait) {
			p.WakeAt = wake
		}
		if money != nil && money.KeepsWarm && d.Plan.Off == On && !warming.PiWarms && warming.Chance*warming.MissCost > warming.WarmCost {
			p.Warm = &protocol.Warm{On: true}
		}
	}
	return p
}
