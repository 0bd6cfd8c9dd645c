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
