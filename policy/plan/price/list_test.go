package price_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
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

func TestASummaryIsPreparedAtSevenTenthsOfThePrice(t *testing.T) {
	for waste, want := range map[float64][2]bool{6.9: {false, false}, 7: {true, false}, 10: {true, true}} {
		balance := price.Balance{Waste: waste, Summary: 4, Rewrite: 6}
		assert.Equal(t, want, [2]bool{balance.Near(), balance.Reached()}, waste)
	}
	assert.False(t, price.Balance{}.Near() || price.Balance{}.Reached(), "nothing is wasted yet")
}
