package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// economy is ahead, with a threshold that drops to a floor once the large context has cost as much as compacting it would.
type economy struct{ ahead }

// stepMargin is the share of a price step that is left for Pi's underestimate of the newest messages.
const stepMargin = 20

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
}

func (e economy) limits(s *Situation) Limits {
	l, prices := e.ahead.limits(s), price.List(s.Setup.Prices)
	money := &Economy{Balance: s.Balance, Priced: prices.Known(), Latest: l.Commit}
	if l.Economy = money; !money.Priced {
		return l
	}
	l.Origin = stored.ByEconomy
	// Whatever the user's floor, a compaction must leave room under it.
	money.Floor = min(max(tokens.Counted(s.Setup.Settings.MinTokens), money.Base*5/4), l.Commit)
	if step := prices.Step(money.Floor, l.Commit); step > 0 {
		money.Step, money.Latest = step, max(step-step/stepMargin, money.Floor)
	}
	if saved := s.Context().Sending(s.Run.Size, 0) - s.Context().Sending(money.Base, 0); s.Run.Over(money.Floor) && saved > money.Summary {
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

func (economy) nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait) {
	if cacheExpiring(s, r) {
		return proposal{Request: summary.Request{By: r.Origin, CommitWhenReady: true}, keep: r.Keep, least: WorthSummary}, SummaryDue
	}
	return summaryBefore(s, r, next, r.Economy.Soonest())
}
