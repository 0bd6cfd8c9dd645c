package summary_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/summary"
)

const minute = 60_000

// pricedContext is 100K tokens of talk, whose last request was sent at the first minute.
func pricedContext(model string) summary.Context {
	var store config.Store
	store.Configure(protocol.Configured{
		Model:  protocol.ModelRef{Provider: "acme", ID: model},
		Prices: protocol.Prices{Base: protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
	})
	b := branch.New()
	for i := range 10 {
		billed := &protocol.Billed{At: minute, CacheRead: 1}
		b.Add(protocol.Entry{ID: strconv.Itoa(i), Kind: protocol.EntryAssistant, Tokens: 10_000, Billed: billed})
	}
	return summary.Context{Setup: new(store.Setup()), Branch: b.State, Now: 2 * minute, Size: 100_000, Keep: 20_000}
}

func TestQuote(t *testing.T) {
	cached, byPi := summary.Quote{Dollars: 0.054, FromCache: true}, summary.Quote{Dollars: 0.354}
	for name, c := range map[string]struct {
		change func(*summary.Context)
		want   summary.Quote
	}{
		"a warm cache":     {func(*summary.Context) {}, cached},
		"an expired cache": {func(c *summary.Context) { c.Now = 6 * minute }, byPi},
		"a cache that Pi has warmed": {func(c *summary.Context) {
			branch.Writer{State: c.Branch}.Add(protocol.Entry{Kind: protocol.EntryWarming, Billed: &protocol.Billed{At: 5 * minute, CacheRead: 1}})
			c.Now = 9 * minute
		}, cached},
		"a recent GPT's longer lifetime": {func(c *summary.Context) { *c = pricedContext("gpt-5.6-sol"); c.Now = 30 * minute }, cached},
		"an older GPT":                   {func(c *summary.Context) { *c = pricedContext("gpt-5.5"); c.Now = 6 * minute }, byPi},
		"replies that no longer read": {func(c *summary.Context) {
			for range 3 {
				branch.Writer{State: c.Branch}.Add(protocol.Entry{Kind: protocol.EntryAssistant, Billed: &protocol.Billed{At: minute, Input: 1}})
			}
		}, byPi},
		"an edit": {func(c *summary.Context) {
			branch.Writer{State: c.Branch}.Add(protocol.Entry{Kind: protocol.EntryEdit, Ref: "none"})
		}, byPi},
		"reuseCache is off": {func(c *summary.Context) { c.Setup.Settings.ReuseCache = false }, byPi},
		"a dear cache":      {func(c *summary.Context) { c.Setup.Prices.Base.CacheRead = 3.5 }, byPi},
		"a step that only the whole context is over": {func(c *summary.Context) {
			c.Setup.Prices.Tiers = []protocol.Tier{{Above: 90_000, Rates: protocol.Rates{Input: 8, Output: 40, CacheRead: 0.4}}}
		}, summary.Quote{Dollars: 0.108, FromCache: true}},
		"another summarizer": {func(c *summary.Context) {
			c.Setup.Summarizer = &protocol.ModelFound{Prices: protocol.Prices{Base: protocol.Rates{Input: 2, Output: 10}}}
		}, summary.Quote{Dollars: 0.177}},
	} {
		t.Run(name, func(t *testing.T) {
			context := pricedContext("large")
			c.change(&context)
			got := summary.Status{}.Quote(context)
			assert.Equal(t, c.want.FromCache, got.FromCache)
			assert.InDelta(t, c.want.Dollars, got.Dollars, 0.001)
		})
	}
}
