package replay

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/recording"
)

func TestEconomySavesWhatSavingsSays(t *testing.T) {
	t.Parallel()
	conversation, large := recording.Synthetic(24), setup
	large.Model.Window, large.Pauses, large.Reread, large.SummaryTokens = 1_000_000, true, 15_000, 1500
	plain := Play(t, conversation, Plain, large, quiet)
	economy := Play(t, conversation, "economy", large, quiet)

	assert.Less(t, economy.Cost.Total(), 0.9*plain.Cost.Total())
	assert.Empty(t, economy.Waits)
	assert.Empty(t, economy.Warnings)
	assert.Equal(t, Share{Kept: 24, Of: 24}, economy.Messages)
	for _, result := range []Result{plain, economy} {
		estimate, made := WorstEstimate(result, []Result{economy})
		require.True(t, made)
		assert.InEpsilon(t, result.Shown, estimate, 0.05, result.Strategy)
	}
}

func TestEconomyCompactsBeforeAnIdleCacheExpires(t *testing.T) {
	t.Parallel()
	// Twelve calls bring the context to 120K, too quickly to waste much. Then the user is away for an hour.
	read := recording.Reply{Calls: []recording.Call{{Name: "read", Arguments: "{}", Result: recording.Content{Text: strings.Repeat("ab ", 10_000)}}}}
	first := recording.Run{Sent: time.Unix(0, 0)}
	for range 12 {
		first.Replies = append(first.Replies, read)
	}
	first.Replies = append(first.Replies, recording.Reply{Text: "done"})
	conversation := recording.Conversation{Runs: []recording.Run{first, {Sent: time.Unix(3600, 0), Replies: first.Replies[12:]}}}

	const refresh = 0.024
	for name, warming := range map[string]float64{"Pi warms": refresh, "warming is off": 0} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			idle := setup
			idle.Model.Window, idle.Pauses, idle.NoWarming = 1_000_000, true, warming == 0

			result := Play(t, conversation, "economy", idle, quiet)

			require.Len(t, result.Sizes, 14)
			assert.Greater(t, result.Sizes[12], 120_000)
			assert.Less(t, result.Sizes[13], 30_000, "the first request after the pause")
			assert.Empty(t, result.Waits)
			assert.InDelta(t, refresh+0.012, result.Cost.Summaries, 0.005, "one summary, from the cache")
			assert.InDelta(t, warming, result.Cost.Warming, 0.002, "Pi would warm six times")
		})
	}
}
