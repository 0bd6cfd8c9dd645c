package stored_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol/stored"
)

// These bytes are in people's conversations. Add to them, but never change one.
var version1 = map[string]stored.Entry{
	`{"v":1,"checkpoint":{"base":"c1","through":"r9","edit":"e1","summary":"S","by":"ladder","pass":2,"due":true,"cost":0.5}}`: {
		Checkpoint: &stored.Checkpoint{
			Coverage: stored.Coverage{Base: "c1", Through: "r9", Edit: "e1"},
			Summary:  "S", By: stored.ByLadder, Pass: 2, CommitWhenReady: true, Cost: 0.5,
		},
	},
	`{"v":1,"note":{"compaction":"c1","by":"/compact","waitedMs":0,"budgetTokens":8000,"recall":true,"coordination":{"planPath":"plan.md"}}}`: {
		Note: &stored.Note{
			Compaction: "c1", By: stored.ByCommand, WaitedMs: new(int64(0)), BudgetTokens: 8000, Recall: true,
			Coordination: stored.Coordination{PlanPath: "plan.md"},
		},
	},
	`{"v":1,"pins":["Use tabs."]}`:                       {Pins: &[]string{"Use tabs."}},
	`{"v":1,"pins":[]}`:                                  {Pins: &[]string{}},
	`{"v":1,"enabled":false}`:                            {Enabled: new(false)},
	`{"v":1,"discarded":{"reason":"/tree","cost":0.03}}`: {Discarded: &stored.Discarded{Reason: "/tree", Cost: 0.03}},
	`{"v":1,"committed":{"by":"ahead","cost":0.04}}`:     {Committed: &stored.Committed{By: stored.ByAhead, Cost: 0.04}},
}

func TestTheFormatHolds(t *testing.T) {
	for data, entry := range version1 {
		assert.JSONEq(t, data, string(entry.Encode()))
		decoded, err := stored.Decode([]byte(data))
		require.NoError(t, err, data)
		entry.V = 1
		assert.Equal(t, entry, decoded)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for want, entries := range map[error][]string{
		stored.ErrNewer: {`{"v":2,"enabled":false}`, `{"pins":{"text":"x"},"v":2}`, `{"v":1,"aLaterKind":{}}`},
		stored.ErrDamaged: {
			``, `null`, `"text"`, `{"v":1}`, `{"enabled":false}`, `{"v":"1","enabled":false}`, `{"v":1,"pins":[1]}`,
			`{"v":1,"checkpoint":{"summary":"S","by":"ahead"}}`,
			`{"v":1,"checkpoint":{"through":"r9","summary":"\n","by":"ahead"}}`,
			`{"v":1,"checkpoint":{"through":"r9","summary":"S","by":"ladder","pass":4}}`,
			`{"v":1,"note":{"compaction":"c1","budgetTokens":-1}}`,
			`{"aLaterKind":{}}`, `{"v":1,"revision":{"by":"edit"}}`, `{"v":1,"revision":{"by":"ahead","summary":"S"}}`,
		},
	} {
		for _, data := range entries {
			entry, err := stored.Decode([]byte(data))
			require.ErrorIs(t, err, want, data)
			assert.Zero(t, entry, data)
		}
	}
}

// Whatever is read can be written again without loss, as /tree and /auto-compact now do.
func FuzzDecode(f *testing.F) {
	for data := range version1 {
		f.Add([]byte(data))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := stored.Decode(data)
		if err != nil {
			require.Contains(t, []error{stored.ErrDamaged, stored.ErrNewer}, err)
			return
		}
		again, err := stored.Decode(entry.Encode())
		require.NoError(t, err)
		require.JSONEq(t, string(entry.Encode()), string(again.Encode()))
	})
}

func TestPisCompactionsAndOtherExtensionsAreNotOurs(t *testing.T) {
	for _, origin := range []stored.Origin{stored.ByCommand, stored.ByThreshold, stored.ByOverflow, stored.ByOther} {
		assert.False(t, origin.Ours(), origin)
	}
	assert.True(t, stored.ByAhead.Ours())
}

func TestUsageAddsUpInEveryColumn(t *testing.T) {
	usage := func(times float64) *stored.Usage {
		return &stored.Usage{
			Input: times, Output: 2 * times, CacheRead: 3 * times, CacheWrite: 4 * times, TotalTokens: 10 * times,
			Cost: stored.Cost{Input: 5 * times, Output: 6 * times, CacheRead: 7 * times, CacheWrite: 8 * times, Total: 26 * times},
		}
	}
	assert.Equal(t, usage(3), usage(1).Plus(usage(2)))
}
