package traces_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/traces"
)

var setup = replay.Setup{
	Model: price.Model{
		Window: 1_000_000, CacheLifetime: 5 * time.Minute, StatesLifetime: true,
		Prices: price.List{Rates: price.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}},
	},
	CharsPerToken: 3, SummaryTurns: 2, SummaryTokens: 2500, SummaryThinking: 1000, Reread: 15_000, Pauses: true,
}

// madeUp grows by about so much at each request. One in eight follows a prompt, and one of those in four a long pause.
func madeUp(seed uint64, requests, growth int) traces.Trace {
	dice := rand.New(rand.NewPCG(seed, 0))
	trace := traces.Trace{ID: "made-up", System: 15_000, Requests: []traces.Request{{Added: 500, Output: 300, OpensRun: true}}}
	for len(trace.Requests) < requests {
		next := traces.Request{Added: 500 + dice.IntN(2*growth), Output: 100 + dice.IntN(400), Pause: 15 * time.Second}
		if next.OpensRun = dice.IntN(8) == 0; next.OpensRun {
			next.Added, next.Pause = 600, []time.Duration{1, 2, 3, 40}[dice.IntN(4)]*time.Minute
		}
		trace.Requests = append(trace.Requests, next)
	}
	return trace
}

func read(t *testing.T, text string) ([]traces.Trace, error) {
	path := filepath.Join(t.TempDir(), "traces.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return traces.Read(path)
}

func TestRead(t *testing.T) {
	got, err := read(t, "\uFEFF"+`{"id": "a", "system": 100, "requests": [[150, 7, 9, 0], [20, 5, 1.5, 1]]}`+"\r\n\r\n"+`{"requests": [[1, 2, 0, 1]]}`)

	require.NoError(t, err)
	assert.Equal(t, []traces.Trace{
		{ID: "a", System: 100, Requests: []traces.Request{{Added: 50, Output: 7, OpensRun: true}, {Added: 20, Output: 5, Pause: 1500 * time.Millisecond, OpensRun: true}}},
		{ID: "line 3", Requests: []traces.Request{{Added: 1, Output: 2, OpensRun: true}}},
	}, got)
}

func TestABadLineIsNamed(t *testing.T) {
	for line, cause := range map[string]string{
		`{"requests": [[1, 2, 0`:                      "unexpected end",
		`{"type": "session"}`:                         "no requests",
		`{"requests": [[1, 2, 0]]}`:                   "request 1",
		`{"requests": [[1, 2, 0, 1], [1, 2, -1, 0]]}`: "request 2",
		`{"requests": [[1e12, 2, 0, 1]]}`:             "request 1",
		`{"system": 5, "requests": [[1, 2, 0, 1]]}`:   "system",
	} {
		_, err := read(t, `{"requests": [[1, 2, 0, 1]]}`+"\n"+line)
		require.ErrorContains(t, err, "line 2")
		require.ErrorContains(t, err, cause)
	}
	_, err := read(t, "\n")
	assert.ErrorContains(t, err, "no conversations")
}

func TestPlainPiPaysForEachPause(t *testing.T) {
	const write, read, warm = 1.0, 0.04, 0.04002 // for 200K tokens
	for name, c := range map[string]struct {
		pause    time.Duration
		opensRun bool
		dollars  float64
	}{
		"a short one":                    {time.Minute, true, read},
		"one that Pi bridges":            {10 * time.Minute, true, 2*warm + read},
		"one that outlasts its patience": {40 * time.Minute, true, 6*warm + write},
		"which is longer within a run":   {40 * time.Minute, false, 8*warm + read},
	} {
		trace := traces.Trace{System: 199_000, Requests: []traces.Request{{Added: 1000, OpensRun: true}, {Pause: c.pause, OpensRun: c.opensRun}}}
		const lastPause = 6 * warm

		assert.InDelta(t, write+c.dollars+lastPause, traces.Play(trace, replay.Plain, setup).Cost.Total(), 1e-6, name)
		assert.InDelta(t, write+c.dollars+lastPause, traces.Hindsight(trace, 300_000, setup).Dollars, 1e-6, name)
	}
}

func TestAutoSavesOnLongConversationsAndLeavesShortOnesAlone(t *testing.T) {
	var all []traces.Trace
	for seed := range uint64(12) {
		all = append(all, madeUp(seed, 20+20*int(seed), 1500))
	}

	c := traces.Compare(all, []replay.Strategy{replay.Plain, "ahead", "auto", "economy"}, setup)

	var totals []float64
	for _, row := range c.Rows {
		ratio, _ := c.Ratio(row, 0, 0)
		totals = append(totals, ratio)
		assert.Zero(t, row.Sum.Waits, row.Name)
	}
	auto, best, bestAtTheFloor := totals[2], totals[4], totals[5]
	assert.IsDecreasing(t, []float64{totals[1], auto, totals[3], best})
	assert.Less(t, auto, 0.85)
	assert.Less(t, bestAtTheFloor, auto)
	short, count := c.Ratio(c.Rows[2], 0, 160_000)
	assert.Positive(t, count)
	assert.InDelta(t, 1, short, 0.01)
	assert.Regexp(t, `(?m)^auto +\$\d+\.\d\d +0\.\d{3}× +[1-9]\d* +0 +\d+ +1\.0\d\d×`, c.String())
}

func TestAPasteIsNotWrittenToTheCacheTwice(t *testing.T) {
	trace := madeUp(1, 14, 1000)
	trace.Requests[9] = traces.Request{Added: 420_000, Output: 100, OpensRun: true}

	assert.Less(t, traces.Play(trace, "auto", setup).Cost.Total(), 1.02*traces.Play(trace, replay.Plain, setup).Cost.Total())
}

func TestTheModelAgreesWithTheRealPi(t *testing.T) {
	trace, like := madeUp(3, 45, 5000), setup
	like.Pauses, like.System = false, trace.System
	for strategy, window := range map[replay.Strategy]int{replay.Plain: 160_000, "auto": 1_000_000} {
		t.Run(string(strategy), func(t *testing.T) {
			t.Parallel()
			like := like
			like.Model.Window = window

			played := replay.Play(t, trace.Conversation(like.CharsPerToken), strategy, like, func(int, int) {})
			modelled := traces.Play(trace.Spoken(), strategy, like)

			assert.Positive(t, played.Compactions)
			assert.Equal(t, []int{played.Compactions, len(played.Waits)}, []int{modelled.Compactions, modelled.Waits})
			assert.InEpsilon(t, played.Cost.Total(), modelled.Cost.Total(), 0.03)
		})
	}
}
