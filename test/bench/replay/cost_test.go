package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/provider"
)

func TestCost(t *testing.T) {
	prices := price.List{Rates: price.Rates{Input: 4e6, Output: 20e6, CacheRead: 1e6, CacheWrite: 5e6}}
	usage := provider.Usage{Input: 1, Output: 10, CacheRead: 1000, CacheWrite: 100}

	cost, spent := costOf(provider.Log{
		{Kind: provider.Agent, Outcome: provider.Answered, Billed: usage},
		{Kind: provider.Summary, Outcome: provider.Aborted, Billed: usage},
		{Kind: provider.Agent, Outcome: provider.Overflow},
		{Kind: provider.Agent, Outcome: provider.Failed, Billed: usage, Reply: interruption},
		{Kind: provider.Warming, Outcome: provider.Answered, Billed: provider.Usage{CacheRead: 1000, Output: 1}},
	}, prices)

	assert.Equal(t, Cost{Cached: 2000, Written: 1008, Output: 200, Summaries: 1704, Warming: 1020}, cost)
	assert.Equal(t, []float64{2 * 1704, 2*1704 + 1504 + 1020}, spent)
}
