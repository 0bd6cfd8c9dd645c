package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// economy is ahead, with a threshold that drops to a floor once the large context has cost as much as compacting it would.
type economy struct {
	ahead
	floor tokens.Count
}

const economyFloor tokens.Count = 80_000

// beforeStep leaves a twentieth of a step in prices for Pi's underestimate of the newest messages.
func beforeStep(step tokens.Count) tokens.Count { return step - step/20 }

// Economy is why a strategy that goes by prices waits or acts.
type Economy struct {
	price.Balance
	// Priced is false for a model without prices, which gets ahead's limits.
	Priced bool
	// It compacts between Floor and Latest. Step is the rise in prices that Latest comes before, if there is one.
	Floor, Latest, Step tokens.Count
	// Ahead is where it would compact without prices.
	Ahead tokens.Count
	// Expired says that the cache is gone and a summary is ready, so that compacting costs less than not to.
	Expired bool
	// ExpiryCost is what a compaction would save of writing the context to the cache again, if that pays for the summary.
	ExpiryCost float64
}

func (e economy) limits(s *Situation) Limits {
	l, prices := e.ahead.limits(s), price.List(s.Setup.Prices)
	money := &Economy{Balance: s.Balance, Priced: prices.Known(), Latest: l.Commit, Ahead: l.Commit}
	if l.Economy = money; !money.Priced {
		return l
	}
	// Whatever the user's floor, a compaction must leave room under it.
	money.Floor = min(max(e.floor, money.Base*5/4), l.Commit)
	// Where the tier comes before auto's floor, it is ahead that sets every moment.
	if money.Floor < money.Ahead || s.Setup.Settings.Strategy == config.Economy {
		l.Origin = stored.ByEconomy
	}
	if step := prices.Step(money.Floor, l.Commit); step > 0 {
		money.Step, money.Latest = step, max(beforeStep(step), money.Floor)
		l.Start = min(l.Start, max(0, money.Latest-l.Keep))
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
	return l
}

// nextSummary prepares only for Latest. Before that there is no wall, so a summary is bought once it pays, and used when it lands.
func (e economy) nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait) {
	money := r.Economy
	atOnce := proposal{Request: summary.Request{By: r.Origin, CommitWhenReady: true, KeepOnLanding: r.Keep}, keep: r.Keep, least: WorthSummary}
	due := r.Origin == stored.ByEconomy && next.checkpoint == nil && s.Run.Over(r.Commit)
	switch {
	case cacheExpiring(s, r):
		return atOnce, SummaryDue
	case due && keepsTooMuch(s, r):
		return atOnce, KeepsTooMuch
	case due && !s.Run.Over(money.Latest):
		return atOnce, SummaryDue
	default:
		return e.ahead.nextSummary(s, r, next)
	}
}

// keepsTooMuch says that a large message is among the newest, and that writing it to the cache again would cost more
// than the rest saves. A little later it can go too. That does not hold up a compaction that a wall calls for.
func keepsTooMuch(s *Situation, r *rules) bool {
	b := s.Branch
	cut := b.CutKeeping(r.Keep)
	freed, kept := b.Weight(0, cut), b.Weight(cut, b.Outline.Len())
	wall := s.Run.Over(r.Trigger-r.Keep) || (s.Run.Over(r.Economy.Latest) && s.Run.Size-freed < r.Economy.Latest)
	return freed < freedPerKept*(kept-r.Keep) && !wall
}
