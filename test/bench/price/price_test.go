package price_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/bench/price"
)

func TestAStepRaisesThePriceOfTheWholeRequest(t *testing.T) {
	list := price.List{
		Rates: price.Rates{Input: 4, Output: 20, CacheRead: 1, CacheWrite: 5},
		Tiers: []price.Tier{
			{Above: 5e6, Rates: price.Rates{CacheRead: 100}},
			{Above: 3e6, Rates: price.Rates{Input: 8, Output: 30, CacheRead: 2, CacheWrite: 10}},
		},
	}
	assert.Equal(t, price.Dollars{Read: 1, New: 9, Output: 20}, list.Of(price.Tokens{Input: 1e6, Read: 1e6, Written: 1e6, Output: 1e6}))
	assert.Equal(t, price.Dollars{Read: 4, New: 18, Output: 30}, list.Of(price.Tokens{Input: 1e6, Read: 2e6, Written: 1e6, Output: 1e6}))
	assert.Equal(t, price.Dollars{Read: 600}, list.Of(price.Tokens{Read: 6e6}))
}

func TestNewTokensAreInputWhereWritingHasNoPrice(t *testing.T) {
	list := price.List{Rates: price.Rates{Input: 4, CacheRead: 1}}
	assert.Equal(t, price.Dollars{Read: 1, New: 8}, list.Of(list.Request(3e6, 1e6, 0)))
}

func TestLookUp(t *testing.T) {
	assert.Equal(t, price.Model{
		Name: "anthropic/claude-opus-5-5", Window: 1_000_000, CacheLifetime: 5 * time.Minute, StatesLifetime: true,
		Prices: price.List{Rates: price.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
	}, price.LookUp(t, ""))

	stepped := price.LookUp(t, "openai/gpt-6.2-sol")
	assert.Equal(t, []price.Tier{{Above: 272_000, Rates: price.Rates{Input: 4, Output: 15, CacheRead: 0.2, CacheWrite: 5}}}, stepped.Prices.Tiers)
	assert.Equal(t, 5*time.Minute, stepped.CacheLifetime)
	assert.False(t, stepped.StatesLifetime)
}
