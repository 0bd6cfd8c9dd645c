package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

// auto has the prices and the window of [economy].
func auto(s *plan.Situation) {
	economy(s)
	s.Setup.Settings.Strategy = config.Auto
}

func defaultKeep(s *plan.Situation) { s.Setup.Pi.KeepIsDefault = true }

func TestWhatAutoStandsFor(t *testing.T) {
	type limits struct {
		by     stored.Origin
		commit tokens.Count
	}
	pays := all(auto, size(50), wasted(1))
	minTokens := func(s *plan.Situation) { s.Setup.Settings.MinTokens = 120_000 }
	rows[limits]{
		{"economy from 160K", facts{pays}, limits{stored.ByEconomy, 160_000}},
		{"at the tier at the latest", facts{auto, size(50)}, limits{stored.ByEconomy, 400_000}},
		{"sooner where prices rise", facts{pays, dearerAbove(100)}, limits{stored.ByEconomy, 95_000}},
		{"whatever has been wasted", facts{auto, size(50), dearerAbove(100)}, limits{stored.ByEconomy, 95_000}},
		{"also just above the floor", facts{pays, dearerAbove(165)}, limits{stored.ByEconomy, 156_750}},
		{"but not far above it", facts{pays, dearerAbove(272)}, limits{stored.ByEconomy, 160_000}},
		{"nor under 80K", facts{pays, dearerAbove(79)}, limits{stored.ByEconomy, 160_000}},
		{"from the user's own floor", facts{pays, minTokens, dearerAbove(100)}, limits{stored.ByEconomy, 120_000}},
		{"ahead where the tier comes first", facts{pays, window(320)}, limits{stored.ByAhead, 160_000}},
		{"though economy keeps its name there", facts{economy, size(50), window(128)}, limits{stored.ByEconomy, 64_000}},
		{"ahead without prices", facts{pays, unpriced}, limits{stored.ByAhead, 400_000}},
		{"ahead at the user's own threshold", facts{pays, minTokens, compactAt(300_000)}, limits{stored.ByAhead, 300_000}},
	}.check(t, func(p plan.Plan) limits { return limits{p.Limits.Origin, p.Limits.Commit} })
}

func TestALargeSystemPromptPutsAutoOff(t *testing.T) {
	type limits struct {
		start, commit tokens.Count
		shift         plan.Shift
	}
	prompt := func(size tokens.Estimate) fact {
		return all(auto, window(128), func(s *plan.Situation) { s.Branch.Outline.System = size })
	}
	atTheTier := limits{44_000, 64_000, plan.NoShift}
	rows[limits]{
		{"not a usual one", facts{prompt(6000)}, atTheTier},
		{"six tokens for each beyond that", facts{prompt(11_000)}, limits{74_000, 94_000, plan.ByLargePrompt}},
		{"to a run before Pi's limit", facts{prompt(20_000)}, limits{77_664, 97_664, plan.ByLargePrompt}},
		{"or to 160K", facts{prompt(20_000), window(272)}, limits{140_000, 160_000, plan.ByLargePrompt}},
		{"or to a rise in prices", facts{prompt(20_000), dearerAbove(80)}, limits{56_000, 76_000, plan.ByLargePrompt}},
		{"not from beyond 160K", facts{prompt(20_000), window(400)}, limits{180_000, 200_000, plan.NoShift}},
		{"not without prices", facts{prompt(20_000), unpriced}, atTheTier},
		{"nor from the user's threshold", facts{prompt(20_000), compactAt(64_000)}, atTheTier},
		{"nor under the user's strategy", facts{prompt(20_000), economy, window(128)}, atTheTier},
	}.check(t, func(p plan.Plan) limits { return limits{p.Limits.Start, p.Limits.Commit, p.Limits.Shift} })
}

func TestAutoOnASmallWindow(t *testing.T) {
	type limits struct {
		keep, commit, trigger tokens.Count
		shift                 plan.Shift
	}
	scale := func(by float64) fact { return func(s *plan.Situation) { s.Branch.Scale = by } }
	ahead := func(s *plan.Situation) { s.Setup.Settings.Strategy = config.Ahead }
	unsplit := func(s *plan.Situation) { s.Run.Size = 24_500 }
	rows[limits]{
		{"80K is not small", facts{defaultKeep, window(80)}, limits{20_000, 40_000, 63_616, plan.NoShift}},
		{"a quarter is kept", facts{defaultKeep, window(64)}, limits{16_000, 32_000, 47_616, plan.NoShift}},
		{"unless the user has chosen", facts{window(32)}, limits{20_000, 15_616, 15_616, plan.ByPiTrigger}},
		{"or another strategy", facts{defaultKeep, ahead, window(32)}, limits{20_000, 15_616, 15_616, plan.ByPiTrigger}},
		{"Pi's settings leave room", facts{defaultKeep, window(45), scale(1.2)}, limits{11_250, 22_500, 28_616, plan.NoShift}},
		{"or none, so we wait for Pi", facts{defaultKeep, window(44), scale(1.2)}, limits{11_000, 24_000, 27_616, plan.BySmallWindow}},
		{"past its limit", facts{defaultKeep, window(32), scale(1.2)}, limits{8000, 24_000, 24_000, plan.BySmallWindow}},
		{"which may come before the tier", facts{defaultKeep, window(32)}, limits{8000, 20_000, 20_000, plan.ByPiTrigger}},
		{"as long as it has nothing to cut", facts{defaultKeep, window(32), unsplit}, limits{8000, 24_500, 24_500, plan.BySmallWindow}},
		{"and no longer", facts{defaultKeep, window(32), size(25), scale(1)}, limits{8000, 20_000, 20_000, plan.ByPiTrigger}},
		{"while a reply still fits", facts{defaultKeep, window(32), scale(2)}, limits{8000, 26_000, 26_000, plan.BySmallWindow}},
		{"the user's threshold holds", facts{defaultKeep, window(32), scale(1.2), compactAt(22_000)}, limits{8000, 22_000, 24_000, plan.NoShift}},
		{"or just enough", facts{defaultKeep, windowOf(44_384), scale(1.2)}, limits{11_096, 22_192, 28_000, plan.NoShift}},
	}.check(t, func(p plan.Plan) limits {
		return limits{p.Limits.Keep, p.Limits.Commit, p.Limits.Trigger, p.Limits.Shift}
	})
}

func TestOnASmallWindowPiWaitsForOurSummary(t *testing.T) {
	waits := all(window(60), size(45), piWaits(stored.ByThreshold))
	rows[stretch]{
		{"which keeps less than its own", facts{defaultKeep, waits}, stretch{0, cutAt(30)}},
		{"not if it would keep as much", facts{waits}, stretch{}},
		{"nor once we have given up", facts{defaultKeep, waits, usedUp(0)}, stretch{}},
	}.check(t, started)
}
