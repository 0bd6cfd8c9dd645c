package price_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

var (
	rates   = protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}
	flat    = price.List{Base: rates}
	stepped = price.List{Base: rates, Tiers: []protocol.Tier{
		{Above: 300_000, Rates: protocol.Rates{Input: 16, Output: 80, CacheRead: 0.8, CacheWrite: 20}},
		{Above: 100_000, Rates: protocol.Rates{Input: 8, Output: 40, CacheRead: 0.4, CacheWrite: 10}},
		{Above: 500_000, Rates: rates},
	}}
)

func TestWaste(t *testing.T) {
	for name, c := range map[string]struct {
		prices  price.List
		paid    protocol.Billed
		old     tokens.Count
		dollars float64
	}{
		"cached":                {flat, protocol.Billed{CacheRead: 90_000, CacheWrite: 1000, Output: 500}, 50_000, 0.01},
		"written again":         {flat, protocol.Billed{CacheRead: 10_000, CacheWrite: 80_000}, 50_000, 0.002 + 0.2},
		"without a cache":       {flat, protocol.Billed{Input: 90_000}, 50_000, 0.2},
		"under the base":        {flat, protocol.Billed{CacheRead: 30_000}, -5000, 0},
		"all is dear in a step": {stepped, protocol.Billed{CacheRead: 150_000, Output: 1000}, 100_000, (0.06 + 0.04) - (0.01 + 0.02)},
	} {
		assert.InDelta(t, c.dollars, c.prices.Waste(c.paid, c.old), 1e-9, name)
	}
}

func TestStep(t *testing.T) {
	assert.EqualValues(t, 100_000, stepped.Step(80_000, 400_000))
	assert.EqualValues(t, 300_000, stepped.Step(150_000, 400_000))
	assert.Zero(t, stepped.Step(80_000, 100_000), "ahead compacts there anyway")
	assert.Zero(t, stepped.Step(400_000, 600_000), "a step down is no reason to compact")
}

func TestRewrite(t *testing.T) {
	// With 3,500 fixed, the context afterwards has 40K.
	rewrite := func(caches bool) float64 { return talk("large").Weigh(0, 0, 3500, 3000, caches).Rewrite }
	assert.InDelta(t, (37_000*5+3000*0.2-25_000*0.2)/1e6, rewrite(true), 1e-9)
	assert.InDelta(t, 15_000*4/1e6, rewrite(false), 1e-9)
}

func TestWhatTheCacheLacksCostsAtLeastInput(t *testing.T) {
	for write, dollars := range map[float64]float64{0: 4, 0.1: 4, 5: 5} {
		rates := protocol.Rates{Input: 4, CacheWrite: write}
		assert.InDelta(t, dollars, price.List{Base: rates}.Cold(1e6), 1e-9)
		assert.InDelta(t, dollars, price.List{Tiers: []protocol.Tier{{Above: 1000, Rates: rates}}}.Cold(1e6), 1e-9)
	}
}

func TestTheMeterDependsOnlyOnTheBranchAndTheTerms(t *testing.T) {
	b, size := branch.New(), 0
	context := talk("large")
	context.Branch = b.State
	var running price.Meter
	waste := func() float64 {
		balance := running.Balance(context)
		assert.Equal(t, new(price.Meter).Balance(context), balance)
		return balance.Waste
	}
	turn := func(added int) float64 {
		b.Add(protocol.Entry{Kind: protocol.EntryUser, Tokens: added})
		billed := &protocol.Billed{At: 1, CacheRead: size, CacheWrite: added}
		size += added
		b.Add(protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Reported: size, Billed: billed})
		return waste()
	}

	assert.Zero(t, turn(136_500), "a paste has to be paid for once in any case")
	assert.InDelta(t, 0.02, turn(0), 1e-9)
	b.Add(protocol.Entry{Kind: protocol.EntryWarming, Billed: &protocol.Billed{CacheRead: size, Output: 1}})
	assert.InDelta(t, 0.04, waste(), 1e-9, "warming pays for the context too")
	context.Setup.Pi.Keep = 70_000
	assert.InDelta(t, 0.02, waste(), 1e-9)
	context.Setup.Prices = protocol.Prices(stepped)
	assert.InDelta(t, 2*(136_500*0.4-86_500*0.2)/1e6, waste(), 1e-4)
	b.Add(protocol.Entry{ID: "c", Kind: protocol.EntryCompaction})
	assert.Zero(t, waste())
}
