package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/provider"
)

// request has 100 tokens of tools and 1,000 for each message, and is answered with 10.
func request(messages ...string) provider.Request {
	r := provider.Request{Kind: provider.Agent, Outcome: provider.Answered, Tools: []provider.Tool{{Name: "read"}}, Tokens: 100, Output: 10}
	for _, message := range messages {
		r.Messages = append(r.Messages, provider.Message{JSON: message, Tokens: 1000})
		r.Tokens += 1000
	}
	return r
}

func TestCost(t *testing.T) {
	first := request("system", "a")
	overflow, retooled, failed := request("system", "huge"), request("system", "a"), request("system", "a")
	overflow.Outcome = provider.Overflow
	retooled.Tools = []provider.Tool{{Name: "edit"}}
	failed.Outcome, failed.Reply = provider.Failed, interruption
	discarded := provider.Request{Kind: provider.Summary, Outcome: provider.Aborted, Tokens: 700, Output: 20}

	for name, test := range map[string]struct {
		log  provider.Log
		want Cost
	}{
		"the first request is written": {
			provider.Log{first},
			Cost{Written: 2625, Output: 50},
		},
		"the next is cached as far as it repeats": {
			provider.Log{first, request("system", "a", "b")},
			Cost{Cached: 210, Written: 2625 + 1250, Output: 100},
		},
		"a compaction misses from the summary on": {
			provider.Log{first, request("system", "summary", "a")},
			Cost{Cached: 110, Written: 2625 + 2500, Output: 100},
		},
		"other tools miss altogether": {
			provider.Log{first, retooled},
			Cost{Written: 2 * 2625, Output: 100},
		},
		"a refused request is free and leaves the cache": {
			provider.Log{first, overflow, first},
			Cost{Cached: 210, Written: 2625, Output: 100},
		},
		"an interrupted request pays for its input": {
			provider.Log{failed},
			Cost{Written: 2625},
		},
		"a discarded summary is paid for and leaves the cache": {
			provider.Log{first, discarded, first},
			Cost{Cached: 210, Written: 2625, Output: 100, Summaries: 800},
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, costOf(test.log)) })
	}
}
