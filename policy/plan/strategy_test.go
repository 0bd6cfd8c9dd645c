package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
)

func compactAt(count int) fact {
	return func(s *plan.Situation) { s.Setup.Settings.CompactAt = threshold.CompactAt{Tokens: count} }
}

func TestLimits(t *testing.T) {
	type limits struct {
		start, commit tokens.Count
		shift         plan.Shift
	}
	rows[limits]{
		{"by default", nil, limits{80_000, 100_000, plan.NoShift}},
		{"as the user has set", facts{compactAt(60_000)}, limits{40_000, 60_000, plan.NoShift}},
		{"no later than Pi", facts{window(32)}, limits{0, 15_616, plan.ByPiTrigger}},
		{"later where Pi keeps much", facts{keeps(50)}, limits{98_000, 118_000, plan.ByLargeKeep}},
		{"but never sooner", facts{keeps(25)}, limits{75_000, 100_000, plan.NoShift}},
		{"unless the user has chosen", facts{keeps(50), compactAt(60_000)}, limits{10_000, 60_000, plan.NoShift}},
		{"settle prepares nothing", facts{settle}, limits{0, 100_000, plan.NoShift}},
		{"nor where the threshold frees just enough", facts{keeps(44)}, limits{56_000, 100_000, plan.NoShift}},
		{"nor for the usual retained window", facts{window(52)}, limits{6000, 26_000, plan.NoShift}},
	}.check(t, func(p plan.Plan) limits { return limits{p.Limits.Start, p.Limits.Commit, p.Limits.Shift} })
}

func TestWhenPisSettingsLeaveNextToNothingToCompact(t *testing.T) {
	rows[bool]{
		{"not with room for a summary of 8K", facts{windowOf(44_384)}, false},
		{"with any less", facts{windowOf(44_383)}, true},
	}.check(t, func(p plan.Plan) bool { return p.Limits.Cramped() })
}

func TestAStrategyWishesForNothingOnAWindowThatIsTooSmall(t *testing.T) {
	assert.True(t, plan.WishOf(new(facts{size(15), window(32)}.situation())).Summarize)
	assert.False(t, plan.WishOf(new(facts{size(15), window(20)}.situation())).Summarize)
}
