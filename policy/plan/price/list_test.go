package price_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

func TestAllOfARequestsInputDecidesItsTier(t *testing.T) {
	prices := price.List{
		Base:  protocol.Rates{Output: 10},
		Tiers: []protocol.Tier{{Above: 500_000, Rates: protocol.Rates{Output: 30}}, {Above: 200_000, Rates: protocol.Rates{Output: 20}}},
	}
	for billed, dollars := range map[protocol.Billed]float64{
		{Input: 100_000, CacheRead: 50_000, CacheWrite: 50_000}: 10,
		{Input: 100_000, CacheRead: 50_000, CacheWrite: 50_001}: 20,
		{CacheRead: 600_000}: 30,
	} {
		billed.Output = 1_000_000
		assert.InDelta(t, dollars, prices.Of(billed), 1e-9, billed)
	}
}

func TestAnyPriceForInputMakesAModelPriced(t *testing.T) {
	for rates, known := range map[protocol.Rates]bool{{Input: 1}: true, {CacheRead: 1}: true, {CacheWrite: 1}: true, {Output: 1}: false} {
		assert.Equal(t, known, price.List{Base: rates}.Known(), rates)
	}
}

func TestAStepCountsFromTheFloorOn(t *testing.T) {
	assert.EqualValues(t, 100_000, stepped.Step(100_000, 400_000))
	same := price.List{Base: rates, Tiers: []protocol.Tier{{Above: 100_000, Rates: rates}}}
	assert.Zero(t, same.Step(0, 400_000), "equal prices are no step")
}

func TestCompactingPaysOnceItsPriceHasBeenWasted(t *testing.T) {
	assert.False(t, price.Balance{Waste: 9.9, Summary: 4, Rewrite: 6}.Reached())
	assert.True(t, price.Balance{Waste: 10, Summary: 4, Rewrite: 6}.Reached())
	assert.False(t, price.Balance{}.Reached(), "nothing is wasted yet")
}

func TestNoMoreIsCachedThanIsSent(t *testing.T) {
	assert.Equal(t, protocol.Billed{CacheRead: 100}, price.Request(100, 500))
	assert.Equal(t, protocol.Billed{CacheWrite: 100}, price.Request(100, -500))
}

func TestAfterACompactionTheSummaryIsReadAndStays(t *testing.T) {
	context := talk("large", protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Ref: "1", Tokens: 1000, System: 9000})
	balance := new(price.Meter).Balance(context)
	assert.EqualValues(t, 9000+1000+1500+20_000+15_000, balance.Base)
	// Pi's summarizer reads the 91% that is not the system prompt, of the 80K that is not kept.
	assert.InDelta(t, ((72_800+1000)*4+1500*20)/1e6, balance.Summary, 0.0005)
}

func TestTwoRequestsWithoutAReadShowThatThereIsNoCache(t *testing.T) {
	compaction := protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Ref: "9"}
	uncached := protocol.Entry{Kind: protocol.EntryAssistant, Billed: &protocol.Billed{At: minute, Input: 1}}
	rewrite := func(more ...protocol.Entry) float64 { return new(price.Meter).Balance(talk("large", more...)).Rewrite }
	assert.Greater(t, rewrite(uncached, uncached, compaction, uncached), 0.15)
	assert.InDelta(t, 0.06, rewrite(uncached, compaction, uncached, uncached), 1e-9)
}

func TestTheCacheLacksTheUsersEditOfAPreparedSummary(t *testing.T) {
	context := talk("large")
	context.Branch.Checkpoint = &stored.Checkpoint{Summary: "mine", Model: branch.UsersEdit}
	reason, _ := context.Forecast(100_000, 80_000, 1500)
	assert.Equal(t, price.NeverSent, reason)
}

func TestAProviderThatBillsWritesAsInputIsPricedSo(t *testing.T) {
	assert.InDelta(t, 5, talk("large").Sending(1e6, 0), 1e-9)
	plain := protocol.Entry{Kind: protocol.EntryAssistant, Billed: &protocol.Billed{At: minute, Input: 2000, CacheRead: 1}}
	assert.InDelta(t, 4, talk("large", plain).Sending(1e6, 0), 1e-9)
}

func TestTheWasteIsPricedAnewForAnotherModel(t *testing.T) {
	hit := protocol.Entry{Kind: protocol.EntryAssistant, Billed: &protocol.Billed{At: minute, CacheRead: 140_000}}
	context, meter := talk("large", hit, hit), new(price.Meter)
	before := meter.Balance(context).Waste
	context.Setup.Prices.Base.CacheRead *= 2
	assert.Positive(t, before)
	assert.InDelta(t, 2*before, meter.Balance(context).Waste, 1e-9)
}

func TestOfTwoTiersAtOneSizeTheFirstHolds(t *testing.T) {
	prices := price.List{Tiers: []protocol.Tier{{Above: 1000, Rates: protocol.Rates{Input: 8}}, {Above: 1000, Rates: protocol.Rates{Input: 9}}}}
	assert.InDelta(t, 8, prices.Cold(1e6), 1e-9)
}
