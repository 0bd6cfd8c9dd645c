package whatif_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

// terms have a 200K window, on which the threshold is 100K and Pi compacts above 183.6K.
func terms() whatif.Terms {
	var store config.Store
	store.Configure(protocol.Configured{
		Host:    protocol.Host{Drafts: true, LowersWindow: true},
		Pi:      protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
		Prices:  protocol.Prices{Base: protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
		Warming: protocol.WarmsIdle,
	})
	return whatif.Usual(store.Setup(), 200_000)
}

// firstCompaction plays requests that each add 10K, and returns the size in K at which it compacts.
// One of them follows a prompt, after some minutes.
func firstCompaction(terms whatif.Terms, strategy config.Strategy, promptAt int, minutes int64) (int, *whatif.Conversation) {
	c, turns, at := whatif.New(terms, strategy), whatif.Turns{}, int64(1)
	for k := 10; k <= 200; k += 10 {
		r := branch.Request{Added: 10_000, Summarized: 10_000, Density: 1, OpensRun: k == promptAt}
		r.CacheRead, r.CacheWrite = (k-10)*1000, 10_000
		if r.OpensRun && minutes > 0 {
			at, r.CacheRead, r.CacheWrite = at+minutes*60_000, 0, k*1000
		}
		r.At = at
		if c.Play(turns.Next(r, &terms)); c.Compactions > 0 {
			return k, c
		}
	}
	return 0, c
}

func TestItCompactsWhenThePlanWould(t *testing.T) {
	idleBeforeRun := func(t *whatif.Terms) { t.Setup.Host.IdleBeforeRun = true }
	for name, c := range map[string]struct {
		strategy config.Strategy
		change   func(*whatif.Terms)
		promptAt int
		minutes  int64
		want     int
	}{
		"plain Pi, at its own limit":         {strategy: whatif.PlainPi, want: 190},
		"ahead, above the threshold":         {strategy: config.Ahead, want: 110},
		"whatever the switches say":          {strategy: config.Ahead, change: func(t *whatif.Terms) { t.Setup.Settings.Enabled = false }, want: 110},
		"ladder, at its last pass":           {strategy: config.Ladder, change: func(t *whatif.Terms) { t.Setup.Settings.PassTokens[2] = 170_000 }, want: 170},
		"settle, once a run has ended":       {strategy: config.Settle, promptAt: 130, want: 130},
		"or else at Pi's limit":              {strategy: config.Settle, promptAt: 100, want: 190},
		"plain Pi, not at exactly its limit": {strategy: whatif.PlainPi, change: func(t *whatif.Terms) { t.Window = 190_000 + 16_384 }, want: 200},
		"ahead, before a prompt":             {strategy: config.Ahead, promptAt: 110, want: 110},
		"or a turn later, where it must":     {strategy: config.Ahead, change: idleBeforeRun, promptAt: 110, want: 120},
		"which holds up no other turn":       {strategy: config.Ahead, change: idleBeforeRun, want: 110},
		"economy, before a cache expires":    {strategy: config.Economy, promptAt: 90, minutes: 60, want: 90},
		"but not under its floor":            {strategy: config.Economy, promptAt: 30, minutes: 60, want: 110},
		"nor for a prompt that comes early":  {strategy: config.Economy, promptAt: 90, want: 110},
	} {
		terms := terms()
		if c.change != nil {
			c.change(&terms)
		}
		got, _ := firstCompaction(terms, c.strategy, c.promptAt, c.minutes)
		assert.Equal(t, c.want, got, name)
	}
}

func TestALargeSystemPromptPutsAutoOffHereToo(t *testing.T) {
	terms := terms()
	c, turns := whatif.New(terms, config.Auto), whatif.Turns{}
	size := 20_000
	for ; c.Compactions == 0; size += 10_000 {
		r := branch.Request{Added: 10_000, Summarized: 10_000, Density: 2, Fixed: 20_000}
		r.CacheRead, r.CacheWrite = size, 10_000
		c.Play(turns.Next(r, &terms))
	}
	assert.Equal(t, 130_000, size, "the first request above 124K")
}

func TestASummaryCostsWhatWouldBeBought(t *testing.T) {
	cost := func(thinking string) (float64, tokens.Count) {
		terms := terms()
		terms.Setup.Settings.Thinking = thinking
		_, c := firstCompaction(terms, config.Ahead, 0, 0)
		return c.Dollars, c.Size()
	}
	fromCache, size := cost("")
	byPi, _ := cost("low")

	// The summary starts at 80K and covers all of it. The request before had 70K.
	assert.EqualValues(t, 30_000+1500, size)
	assert.InDelta(t, (80_000*4-70_000*0.2)/1e6, byPi-fromCache, 1e-9)
}

func TestEconomyStopsTheWarmingOnlyWhereItCanCompactBeforeAPrompt(t *testing.T) {
	current := terms()
	current.Setup.Prices.Base.CacheWrite = 8 // so that Pi warms 80K
	older := current
	older.Setup.Host.Drafts = false
	_, stopped := firstCompaction(current, config.Economy, 90, 60)
	at, warmed := firstCompaction(older, config.Economy, 90, 60)

	assert.Equal(t, 90, at, "the cache has expired, and a summary is ready")
	assert.InDelta(t, 5*80_000*0.2/1e6, warmed.Dollars-stopped.Dollars, 0.001, "five more refreshes")
}

func TestACutKeepsAPromptWholeButNotAToolResult(t *testing.T) {
	for opensRun, older := range map[bool]tokens.Count{true: 0, false: 100_000} {
		terms, turns := terms(), whatif.Turns{}
		c := whatif.New(terms, whatif.PlainPi)
		c.Grow(turns.Next(branch.Request{Billed: protocol.Billed{Input: 100_000}, OpensRun: opensRun}, &terms))
		c.Grow(turns.Next(branch.Request{Billed: protocol.Billed{Input: 101_000}}, &terms))

		assert.Equal(t, older, c.Older(20_000))
		assert.EqualValues(t, 101_000, c.Older(0))
	}
}
