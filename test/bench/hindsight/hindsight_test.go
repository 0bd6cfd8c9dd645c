package hindsight_test

import (
	"flag"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/test/bench/hindsight"
)

const minute = 60_000

// terms make a thousand tokens cost $1 to read, $20 to write, $16 as input and $100 as output.
func terms() whatif.Terms {
	var store config.Store
	store.Configure(protocol.Configured{
		Pi:     protocol.PiSettings{Enabled: true, KeepRecentTokens: 20_000},
		Prices: protocol.Prices{Base: protocol.Rates{Input: 16_000, Output: 100_000, CacheRead: 1000, CacheWrite: 20_000}},
	})
	return whatif.Terms{Setup: store.Setup(), Window: 1_000_000, Summary: 1000}
}

// step is what a request adds, and the minutes before it.
type step struct{ added, minutes int }

// bill is that of a provider whose cache lasts five minutes.
func bill(steps ...step) (requests []branch.Request) {
	size, at := 0, int64(1)
	for _, s := range steps {
		billed := protocol.Billed{CacheRead: size, CacheWrite: s.added}
		if size, at = size+s.added, at+int64(s.minutes)*minute; s.minutes > 5 {
			billed = protocol.Billed{CacheWrite: size}
		}
		billed.At = at
		added := tokens.Count(s.added)
		requests = append(requests, branch.Request{Billed: billed, Added: added, Summarized: added, OpensRun: true, Calls: true})
	}
	return requests
}

// talk opens with 200K to summarize, adds 20K to retain, and then stops growing.
func talk(requests, minutes int) []branch.Request {
	steps := append([]step{{200_000, 0}, {20_000, minutes}}, make([]step, requests-2)...)
	return bill(steps...)
}

func TestBest(t *testing.T) {
	const (
		first   = 200 * 20
		second  = 200 + 20*20
		summary = 200 + 16 + 100 // from the cache, with its prompt
		rewrite = 21 * 20        // the summary and the retained window
	)
	for name, c := range map[string]struct {
		requests []branch.Request
		change   func(*whatif.Terms)
		dollars  float64
		before   []int
	}{
		"too short to repay a compaction": {talk(2, 0), nil, first + second, nil},
		"long enough":                     {talk(3, 0), nil, first + summary + rewrite + 21, []int{1}},
		"what is read again stays in the context": {
			talk(5, 0), func(t *whatif.Terms) { t.Reread = 15_000 }, first + summary + rewrite + (21 + 15*20) + 2*36, []int{1},
		},
		"a pause that the cache does not outlast": {talk(2, 6), nil, first + summary + rewrite, []int{1}},
		"warming is cheaper than a long summary": {
			talk(2, 6), func(t *whatif.Terms) { t.Setup.Warming, t.Summary = protocol.WarmsIdle, 5000 }, first + 200.1 + second, nil,
		},
		"the window forces a compaction": {talk(2, 0), func(t *whatif.Terms) { t.Window = 210_000 }, first + summary + rewrite, []int{1}},
		"nothing fits the window":        {talk(2, 0), func(t *whatif.Terms) { t.Window = 100_000 }, math.Inf(1), nil},
	} {
		t.Run(name, func(t *testing.T) {
			terms := terms()
			if c.change != nil {
				c.change(&terms)
			}
			best := hindsight.Best(c.requests, terms, hindsight.Rules{})
			assert.InDelta(t, min(c.dollars, 1e9), min(best.Dollars, 1e9), 1e-6)
			assert.Equal(t, c.before, best.Before)
		})
	}
}

func TestNoTimingIsCheaper(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step {
		return step{rapid.IntRange(1, 60_000).Draw(t, "added"), rapid.SampledFrom([]int{0, 0, 10, 60}).Draw(t, "minutes")}
	}), 1, 8)
	rapid.Check(t, func(t *rapid.T) {
		requests, terms := bill(steps.Draw(t, "steps")...), terms()
		terms.Setup.Warming = protocol.WarmsIdle
		least, keep := math.Inf(1), terms.Setup.Pi.Keep
		for timing := 0; timing < 1<<len(requests); timing += 2 {
			c, turns := whatif.New(terms, config.Economy), whatif.Turns{}
			for i, request := range requests {
				if c.Grow(turns.Next(request, &terms)); timing>>i&1 == 1 && c.Older(keep) > 0 {
					c.Summarize(keep)
					c.Pause(0)
					c.Compact()
				} else {
					c.Pause(c.Refreshes())
				}
				c.Send()
			}
			least = min(least, c.Dollars)
		}
		assert.InEpsilon(t, least, hindsight.Best(requests, terms, hindsight.Rules{}).Dollars, 1e-9)
	})
}
