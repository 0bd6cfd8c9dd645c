package hindsight_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/bench/price"
)

// conversation opens with 200K to summarize and 20K to retain, and then stops growing.
// A thousand tokens cost $1 to read, $20 to write, $16 as input and $100 as output.
func conversation(requests int) hindsight.Conversation {
	c := hindsight.Conversation{
		Messages: []hindsight.Message{{Tokens: 200_000, Estimate: 200_000, Serialized: 200_000}, {Tokens: 20_000, Estimate: 20_000}},
		Model: price.Model{
			Window: 1_000_000, CacheLifetime: 5 * time.Minute, StatesLifetime: true,
			Prices: price.List{Rates: price.Rates{Input: 16_000, Output: 100_000, CacheRead: 1000, CacheWrite: 20_000}},
		},
		Summary: 1000,
	}
	for range requests {
		c.Requests = append(c.Requests, hindsight.Request{Messages: 2, Calls: true, Idle: true})
	}
	return c
}

func TestBest(t *testing.T) {
	const (
		first   = 220 * 20  // writing the first request
		summary = 220 + 100 // from the cache
		rewrite = 21 * 20   // the summary and the retained window
	)
	for name, test := range map[string]struct {
		requests int
		change   func(*hindsight.Conversation)
		dollars  float64
		before   []int
	}{
		"too short to repay a compaction": {4, func(*hindsight.Conversation) {}, first + 3*220, nil},
		"long enough":                     {5, func(*hindsight.Conversation) {}, first + summary + rewrite + 3*21, []int{1}},
		"Pi's summarizer is cheaper for long tool output": {
			5, func(c *hindsight.Conversation) { c.Messages[0].Serialized = 1000 }, first + 16 + 100 + rewrite + 3*21, []int{1},
		},
		"the record and what is read again stay in the context": {
			9, func(c *hindsight.Conversation) { c.Reread, c.Requests[1].Record = 15_000, 2000 },
			first + summary + 23*20 + (23 + 15*20) + 6*38, []int{1},
		},
		"a tool result is not parted from its call": {
			5, func(c *hindsight.Conversation) { c.Messages[1].ToolResult = true }, first + 4*220, nil,
		},
		"the provider's count fills the retained window too": {
			5, func(c *hindsight.Conversation) { c.Messages[1].Estimate = 15_000 }, first + summary + rewrite + 3*21, []int{1},
		},
		"a step makes it pay sooner": {
			3, func(c *hindsight.Conversation) {
				c.Model.Prices.Tiers = []price.Tier{{Above: 100_000, Rates: price.Rates{CacheRead: 5000, CacheWrite: 20_000, Input: 80_000}}}
			}, first + 5*220 + rewrite + 21, []int{1},
		},
		"a pause that the cache does not outlast": {
			2, func(c *hindsight.Conversation) { c.Requests[1].Pause = 6 * time.Minute }, first + summary + rewrite, []int{1},
		},
		"warming is cheaper for a short pause": {
			2, func(c *hindsight.Conversation) { c.Warming, c.Requests[1].Pause = true, 10*time.Minute }, first + 2*220.1 + 220, nil,
		},
		"Pi stops warming after half an hour": {
			2, func(c *hindsight.Conversation) {
				c.Warming, c.Summary, c.Requests[1].Pause = true, 90_000, 33*time.Minute
			}, 2 * first, nil,
		},
		"nothing fits the window": {2, func(c *hindsight.Conversation) { c.Model.Window = 100_000 }, math.Inf(1), nil},
	} {
		t.Run(name, func(t *testing.T) {
			c := conversation(test.requests)
			test.change(&c)
			best := hindsight.Best(c)
			assert.InDelta(t, min(test.dollars, 1e9), min(best.Dollars, 1e9), 1e-6)
			assert.Equal(t, test.before, best.Before)
		})
	}
}

func TestTheWindowForcesCompactionsThatSaveNothing(t *testing.T) {
	c := conversation(0)
	c.Messages, c.Model.Window, c.Model.Prices.CacheRead = nil, 65_000, 0
	for i := range 7 {
		c.Messages = append(c.Messages, hindsight.Message{Tokens: 20_000, Estimate: 20_000})
		c.Requests = append(c.Requests, hindsight.Request{Messages: i + 1})
	}
	assert.Len(t, hindsight.Best(c).Before, 2)
}
