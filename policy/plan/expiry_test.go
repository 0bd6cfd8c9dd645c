package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

func lifetime(ms int64) fact { return func(s *plan.Situation) { s.Setup.CacheLifetimeMs = ms } }

func TestInHowManySecondsTheTimerFires(t *testing.T) {
	const never = -1
	resting := all(economy, size(150), idle, cacheRead(0))
	dearSummary := func(s *plan.Situation) { s.Balance.Summary = 0.6 }
	noReads := adds(protocol.Entry{Kind: protocol.EntryOther, Billed: &protocol.Billed{At: clock, Input: 1}})
	rows[int64]{
		{"shortly before the cache expires", facts{resting}, 280},
		{"at least eight seconds before", facts{resting, lifetime(60_000)}, 52},
		{"not once that moment has come", facts{economy, size(150), idle, cacheRead(280)}, never},
		{"for a lifetime of an hour", facts{resting, lifetime(3_600_000)}, 3360},
		{"but no longer, since that is a rough figure", facts{resting, lifetime(3_600_001)}, never},
		{"not in a run", facts{economy, size(150), cacheRead(0)}, never},
		{"not under ahead", facts{size(95), idle, cacheRead(0)}, never},
		{"not at the floor", facts{economy, size(80), idle, cacheRead(0)}, never},
		{"not for a summary that costs more than it saves", facts{resting, dearSummary}, never},
		{"not for a provider without a cache", facts{economy, size(150), idle, noReads}, never},
		{"not while off", facts{resting, switchedOff}, never},
		{"not on old Pi", facts{resting, oldPi}, never},
		{"not for a virtual model", facts{resting, virtual}, never},
		{"not while Pi compacts", facts{resting, piCompacts}, never},
		{"not once the tries are used up", facts{resting, usedUp(0)}, never},
		{"not with a summary that waits for the prompt", facts{resting, checkpoint(130), due(stored.ByEconomy)}, never},
		{"but with one that waits for the threshold", facts{resting, checkpoint(130)}, 280},
		{"not before the first prompt", facts{resting, fresh}, never},
		{"not after the clock has been set back", facts{economy, size(150), idle, cacheRead(-21)}, never},
		{"unless it is still within one lifetime", facts{economy, size(150), idle, cacheRead(-20)}, 300},
	}.check(t, func(p plan.Plan) int64 {
		if p.Host.WakeAt == 0 {
			return never
		}
		return (p.Host.WakeAt - clock) / 1000
	})
}

func TestEconomysFloorLeavesRoomAboveWhatACompactionLeaves(t *testing.T) {
	leaves := func(size tokens.Count) fact { return func(s *plan.Situation) { s.Balance.Base = size } }
	rows[tokens.Count]{
		{"a quarter more", facts{economy, leaves(100_000)}, 125_000},
		{"but no later than the tier", facts{economy, leaves(390_000)}, 400_000},
	}.check(t, func(p plan.Plan) tokens.Count { return p.Limits.Economy.Floor })
}
