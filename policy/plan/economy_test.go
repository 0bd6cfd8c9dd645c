package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// economy is on a 1M window, where the tier is 400K and a compaction costs a dollar.
func economy(s *plan.Situation) {
	s.Setup.Settings.Strategy, s.Run.Window, s.Setup.CacheLifetimeMs = config.Economy, 1_000_000, 300_000
	s.Setup.Prices.Base = protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}
	s.Balance = price.Balance{Base: 40_000, Summary: 0.2, Rewrite: 0.8}
}

func wasted(dollars float64) fact { return func(s *plan.Situation) { s.Balance.Waste = dollars } }

func cacheRead(secondsAgo int64) fact {
	return adds(protocol.Entry{Kind: protocol.EntryOther, Billed: &protocol.Billed{At: clock - secondsAgo*1000, CacheRead: 1}})
}

func pastes(k int) fact {
	return all(adds(protocol.Entry{Kind: protocol.EntryUser, Tokens: k * 1000}), func(s *plan.Situation) { s.Run.Size += tokens.Count(k * 1000) })
}

func unpriced(s *plan.Situation) { s.Setup.Prices = protocol.Prices{} }

func dearerAbove(k int) fact {
	return func(s *plan.Situation) {
		s.Setup.Prices.Tiers = []protocol.Tier{{Above: k * 1000, Rates: protocol.Rates{Input: 8}}}
	}
}

func TestWhereEconomyCommits(t *testing.T) {
	rows[tokens.Count]{
		{"at the tier, while little is wasted", facts{economy, size(150), wasted(0.9)}, 400_000},
		{"at the floor, once the price is", facts{economy, size(150), wasted(1)}, 80_000},
		{"at the tier, without prices", facts{economy, size(150), wasted(1), unpriced}, 400_000},
		{"before a step in prices", facts{economy, size(150), dearerAbove(200)}, 190_000},
		{"at the floor, with a summary and a cold cache", facts{economy, size(150), checkpoint(130), cacheRead(400)}, 80_000},
		{"but not with a warm one", facts{economy, size(150), checkpoint(130), cacheRead(100)}, 400_000},
		{"nor with one that has never been used", facts{economy, size(150), checkpoint(130)}, 400_000},
		{"nor with a cold one and no summary", facts{economy, size(150), cacheRead(400)}, 400_000},
		{"nor under the floor", facts{economy, size(75), checkpoint(50), cacheRead(400)}, 400_000},
		{"nor right after an edit, when the cache's age is unknown", facts{economy, size(150), cacheRead(400), adds(protocol.Entry{Kind: protocol.EntryEdit, Ref: "r29", Tokens: 900}), checkpoint(130)}, 400_000},
	}.check(t, func(p plan.Plan) tokens.Count { return p.Limits.Commit })
}

func TestPricesDoNotDecideWhatAWaitingPiIsGiven(t *testing.T) {
	pays := all(economy, size(185), wasted(1), byOverflow)
	rows[plan.CommitMethod]{
		{"a checkpoint that leaves more than the floor", facts{pays, checkpoint(100)}, plan.HandOver},
		{"a job that will", facts{pays, job(stored.ByEconomy, 100)}, plan.NoCommit},
		{"but not one that leaves no room before prices rise", facts{pays, checkpoint(100), dearerAbove(100)}, plan.StepAside},
	}.check(t, method)
}

func TestWhenEconomySummarizes(t *testing.T) {
	resting := all(economy, size(150), idle)
	rows[plan.SummaryWait]{
		{"not before it pays", facts{economy, size(150), wasted(0.99), turnStarts}, plan.TooEarly},
		{"once it does", facts{economy, size(150), wasted(1), turnStarts}, plan.SummaryDue},
		{"but only above the floor", facts{economy, size(80), wasted(1), turnStarts}, plan.TooEarly},
		{"and not again", facts{economy, size(85), checkpoint(80), wasted(1), turnStarts}, plan.TooEarly},
		{"nor while a paste would be written to the cache again", facts{economy, size(50), pastes(46), wasted(1), turnStarts}, plan.KeepsTooMuch},
		{"unless twice as much is freed", facts{economy, size(50), pastes(45), wasted(1), turnStarts}, plan.SummaryDue},
		{"or that gets it under the tier", facts{economy, size(50), pastes(399), turnStarts}, plan.SummaryDue},
		{"or Pi's limit is near", facts{economy, size(50), pastes(914), turnStarts}, plan.SummaryDue},
		{"as it is not yet", facts{economy, size(50), pastes(913), turnStarts}, plan.KeepsTooMuch},
		{"in time for the tier", facts{economy, size(380), turnStarts}, plan.SummaryDue},
		{"or for a rise in prices", facts{economy, size(170), dearerAbove(200), turnStarts}, plan.SummaryDue},
		{"and no sooner", facts{economy, size(165), dearerAbove(200), turnStarts}, plan.TooEarly},
		{"as the cache is about to expire", facts{resting, cacheRead(280), at(protocol.TimerFired{})}, plan.SummaryDue},
		{"or Pi is about to warm it", facts{resting, cacheRead(270), at(protocol.WarmingDue{})}, plan.SummaryDue},
		{"not for a timer that is early", facts{resting, cacheRead(200), at(protocol.TimerFired{})}, plan.TooEarly},
		{"or late", facts{resting, cacheRead(310), at(protocol.TimerFired{})}, plan.TooEarly},
		{"or too late for a request to reach the cache", facts{resting, cacheRead(297), at(protocol.TimerFired{})}, plan.TooEarly},
	}.check(t, summaryWait)
}

func TestWhenEconomyStopsTheWarming(t *testing.T) {
	resting := all(economy, size(150), idle, cacheRead(270), at(protocol.WarmingDue{}))
	rows[bool]{
		{"not before there is a summary", facts{resting}, false},
		{"once it waits for a slow tool", facts{economy, size(150), cacheRead(270), at(protocol.WarmingDue{}), checkpoint(130), due(stored.ByEconomy)}, true},
		{"or for the next prompt", facts{resting, checkpoint(130), due(stored.ByEconomy)}, true},
	}.check(t, func(p plan.Plan) bool { return p.Warm != nil && !p.Warm.On })
}
