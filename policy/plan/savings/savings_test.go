package savings_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/savings"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

func terms() whatif.Terms {
	var store config.Store
	store.Configure(protocol.Configured{
		Pi:              protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
		Prices:          protocol.Prices{Base: protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
		CacheLifetimeMs: 300_000, Warming: protocol.WarmsIdle,
	})
	return whatif.Usual(store.Setup(), 1_000_000)
}

// exchange is a prompt and its answer, a number of minutes into the conversation.
func exchange(minute int64, read, written int) []protocol.Entry {
	billed := &protocol.Billed{At: 1 + minute*60_000, CacheRead: read, CacheWrite: written}
	return []protocol.Entry{
		{Kind: protocol.EntryUser, Tokens: 10},
		{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Reported: read + written, Billed: billed},
	}
}

func warmed(times int) []protocol.Entry {
	return slices.Repeat([]protocol.Entry{{Kind: protocol.EntryWarming, Billed: &protocol.Billed{CacheRead: 200_000}}}, times)
}

func reportOn(exchanges ...[]protocol.Entry) savings.Report {
	b := branch.New()
	for _, entries := range exchanges {
		for _, entry := range entries {
			b.Add(entry)
		}
	}
	return savings.Of(b.State, terms())
}

func TestPlainPiMeetsTheCacheAsRecorded(t *testing.T) {
	const write, read = 1.0, 0.04 // for 200K tokens
	first := exchange(0, 0, 200_000)
	for name, c := range map[string]struct {
		second  []protocol.Entry
		dollars float64
	}{
		"a hit":                           {exchange(1, 200_000, 0), write + read},
		"a miss that no pause explains":   {exchange(1, 0, 200_000), 2 * write},
		"a cache that outlives its term":  {exchange(20, 200_000, 0), write + read},
		"a pause that Pi bridges":         {append(warmed(2), exchange(10, 200_000, 0)...), write + (2+1)*read},
		"a pause that outlasts its limit": {append(warmed(6), exchange(60, 0, 200_000)...), 2*write + 6*read},
		"a pause in which Pi was closed":  {exchange(10, 0, 200_000), 2 * write},
		"and a system prompt was kept":    {exchange(10, 20_000, 180_000), 1.9*write + 0.1*read},
		"a pause that has not ended":      {warmed(3), write + 3*read},
	} {
		plain := reportOn(first, c.second).Estimates[0]
		require.Equal(t, whatif.PlainPi, plain.Strategy)
		assert.InDelta(t, c.dollars, plain.Dollars, 0.001, name)
	}
}

func TestAnyUsageGivesSaneFiguresInAnyPieces(t *testing.T) {
	require.NoError(t, flag.Set("rapid.seed", "1"))
	figure := rapid.OneOf(rapid.IntRange(0, 300_000), rapid.Int())
	entry := rapid.Custom(func(t *rapid.T) protocol.Entry {
		kinds := []protocol.EntryKind{protocol.EntryAssistant, protocol.EntryAssistant, protocol.EntryUser, protocol.EntryWarming, protocol.EntryCompaction}
		return protocol.Entry{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Tokens: figure.Draw(t, "tokens"), Billed: &protocol.Billed{
			At: int64(figure.Draw(t, "at")) * 10, Input: 1, Output: figure.Draw(t, "output"),
			CacheRead: figure.Draw(t, "read"), CacheWrite: figure.Draw(t, "write"),
		}}
	})
	rapid.Check(t, func(t *rapid.T) {
		entries := append(exchange(0, 0, 100), rapid.SliceOf(entry).Draw(t, "entries")...)
		project := savings.NewProject(new(outbox.Box))
		project.Start(terms())
		for i := range entries {
			project.Read(protocol.ConversationRead{Entries: entries[i : i+1], Last: i == len(entries)-1})
		}

		whole := reportOn(entries)

		assert.Equal(t, whole, project.Finish().Report)
		for _, estimate := range append(whole.Estimates, whole.Spent) {
			assert.True(t, estimate.Dollars > 0 && !math.IsInf(estimate.Dollars, 0), "%+v", estimate)
		}
	})
}

func TestTheTokensThatWereSentAreCounted(t *testing.T) {
	spent := reportOn(exchange(0, 0, 200_000), warmed(1), exchange(5, 200_000, 1000)).Spent
	assert.EqualValues(t, 401_000, spent.Input, "without Pi's warming")
	assert.EqualValues(t, 201_000, spent.Uncached)
}
