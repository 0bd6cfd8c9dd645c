package summary_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/summary"
)

// writing is a summary of a whole conversation, whose messages are named 0, 1 and so on.
type writing struct {
	*summary.Runner
	summary.Conditions
	branch  branch.Writer
	out     *outbox.Box
	surveys int
	request protocol.Summarize
}

// newWriting takes the sizes as the summarizer reads them, with the label of each message.
func newWriting(window tokens.Count, sizes ...int) *writing {
	w := &writing{branch: branch.New(), out: new(outbox.Box)}
	for i, size := range sizes {
		w.branch.Add(protocol.Entry{ID: strconv.Itoa(i), Kind: protocol.EntryUser, Tokens: size - 5})
	}
	w.Runner = summary.NewRunner(w.branch.State, w.out)
	w.Conditions = summary.Conditions{Setup: &config.Setup{}, Method: summary.Method{Reason: "no cache", Window: window}, Threshold: 100_000}
	return w
}

func (w *writing) start() *writing {
	w.Start(summary.Order{Request: summary.Request{By: stored.ByAhead}, Cut: w.branch.Outline.Len()}, protocol.ModelRef{})
	w.surveys++
	w.Surveyed(protocol.Surveyed{ID: w.surveys, Kept: &protocol.KeptRequest{Leaf: "0", Tokens: 10_000, Cached: 10_000}})
	return w.next()
}

func (w *writing) next() *writing {
	w.Send(w.Conditions)
	actions := w.out.Drain()
	w.request = actions[len(actions)-1].(protocol.Summarize)
	return w
}

func (w *writing) answer(outcome protocol.Summarized) summary.Result {
	outcome.ID = w.request.ID
	return w.Receive(outcome, w.Setup, run.Status{})
}

// part says what the newest request holds.
func (w *writing) part() string {
	if slice := w.request.Slice; slice != nil {
		return fmt.Sprintf("%d to %d of %s", slice.From, slice.To, w.request.First)
	}
	return w.request.First + " to " + w.request.Last
}

func written(size int, usage protocol.Usage) protocol.Summarized {
	return protocol.Summarized{Text: good + strings.Repeat(".", 4*size-len(good)), Stop: protocol.StopDone, Usage: &usage}
}

func TestEachRequestLeavesRoomForThePromptTheSummarySoFarAndTheAnswer(t *testing.T) {
	// A 20K window has room for 11,500 of the provider's tokens, which are 10,000 of Pi's with a margin.
	w := newWriting(20_000, 4000, 6000, 9000, 20_000, 100).start()
	parts := []string{w.part()}
	for !w.answer(written(1000, protocol.Usage{})).Finished {
		parts = append(parts, w.next().part())
	}
	assert.Equal(t, []string{"0 to 1", "2 to 2", "0 to 9000 of 3", "9000 to 18000 of 3", "18000 to 20000 of 3", "4 to 4"}, parts)

	w = newWriting(20_000, 50_000)
	w.Setup.Settings.Instructions = strings.Repeat("word", 300)
	assert.Equal(t, "0 to 9700 of 0", w.start().part())

	w = newWriting(20_000, 50_000)
	w.branch.Scale = 2
	assert.Equal(t, "0 to 5000 of 0", w.start().part(), "dense text")
	assert.Equal(t, "0 to 500 of 0", newWriting(1000, 50_000).start().part(), "any window gets on")
}

func TestWhatShowsThatARequestWasTooLarge(t *testing.T) {
	read := func(input, sent int) protocol.Summarized {
		outcome := written(100, protocol.Usage{Input: float64(input) - 300, CacheRead: 100, CacheWrite: 200})
		outcome.Sent = sent
		return outcome
	}
	cutOff := func(stop string, output float64) protocol.Summarized {
		return protocol.Summarized{Stop: stop, Usage: &protocol.Usage{Input: 1000, Output: output}}
	}
	for name, c := range map[string]struct {
		window  tokens.Count
		outcome protocol.Summarized
		want    bool
	}{
		"the server read a full window":     {100_000, read(99_000, 0), true},
		"nearly":                            {100_000, read(98_999, 0), false},
		"it read under half":                {100_000, read(4999, 10_000), true},
		"half":                              {100_000, read(5000, 10_000), false},
		"as little as the smallest window":  {100_000, read(1000, 10_000), true},
		"less than any window":              {100_000, read(999, 10_000), false},
		"the answer reached the last tenth": {100_000, cutOff(protocol.StopLength, 89_000), true},
		"it was only long":                  {100_000, cutOff(protocol.StopLength, 88_999), false},
		"it was aborted there":              {100_000, cutOff(protocol.StopAborted, 89_000), false},
		"it reached Pi's margin":            {20_000, cutOff(protocol.StopLength, 19_000-4096), true},
		"or half of a tiny window":          {6000, cutOff(protocol.StopLength, 2000), true},
		"but not less":                      {6000, cutOff(protocol.StopLength, 1999), false},
		"it was cut off without usage":      {100_000, protocol.Summarized{Stop: protocol.StopLength}, false},
	} {
		assert.Equal(t, c.want, newWriting(c.window, 2000).start().answer(c.outcome).TooLarge, name)
	}
}

func TestTheNextTryTakesHalfOfWhatWasTooLarge(t *testing.T) {
	w := newWriting(100_000, 40_000).start()
	w.answer(protocol.Summarized{Error: "too long", Overflow: true})
	assert.Equal(t, "0 to 20000 of 0", w.start().part())

	truncated := written(100, protocol.Usage{Input: 4096})
	truncated.Sent = 20_000
	w.answer(truncated)
	assert.Equal(t, "0 to 2048 of 0", w.start().part(), "or half of what the server read")
}

func TestASummaryMayBeLittleLongerThanWhatItReplaces(t *testing.T) {
	assert.True(t, newWriting(100_000, 1000).start().answer(written(1400, protocol.Usage{})).Finished)
	require.ErrorIs(t, newWriting(100_000, 1000).start().answer(written(1401, protocol.Usage{})).Failure, summary.ErrTooLong)

	// The summarizer sees little of a tool's output, and may write up to half of its real size.
	for size, finishes := range map[int]bool{2400: true, 2401: false} {
		w := newWriting(100_000)
		w.branch.Add(protocol.Entry{ID: "0", Kind: protocol.EntryToolResult, Tokens: 4000})
		assert.Equal(t, finishes, w.start().answer(written(size, protocol.Usage{})).Finished, size)
	}
}

func TestTheSummarizerIsAskedForALengthThatSuitsTheThreshold(t *testing.T) {
	for threshold, words := range map[tokens.Count]string{10_000: "400", 50_000: "1000", 400_000: "2000"} {
		w := newWriting(1_000_000, 1000)
		w.Threshold = threshold
		assert.Contains(t, w.start().request.Instructions, "under "+words+" words")
	}
}

func TestATimeoutIsTheUsers(t *testing.T) {
	w := newWriting(100_000, 1000)
	w.Setup.Settings.TimeoutSet, w.Setup.Settings.TimeoutSeconds = true, 90
	assert.Equal(t, 90_000, w.start().request.TimeoutMs)
	assert.EqualError(t, w.answer(protocol.Summarized{TimedOut: true}).Failure, "no answer within 90 seconds")
}

func TestFourFifthsFromTheCacheAreAHit(t *testing.T) {
	for read, missed := range map[float64]bool{8000: false, 7999: true} {
		w := newWriting(100_000, 10_000)
		w.Reason, w.Cut = "", 1
		require.True(t, w.start().answer(written(100, protocol.Usage{CacheRead: read})).Finished)
		assert.Equal(t, missed, w.out.Stored()[0].Checkpoint.MissedCache)
	}
}

func TestOnlyFailuresInARowCountAgainstTheCache(t *testing.T) {
	w := newWriting(100_000, 10_000)
	w.Reason, w.Cut = "", 1
	w.start().answer(protocol.Summarized{Error: "500"})
	assert.Equal(t, 1, w.Status().CacheFailures)
	w.start().answer(written(100, protocol.Usage{}))
	assert.Zero(t, w.Status().CacheFailures)
}

func TestACheckpointCostsAllThatWentIntoIt(t *testing.T) {
	paid := protocol.Usage{Cost: protocol.Cost{Total: 0.25}}
	w := newWriting(20_000, 9000, 9000)
	w.branch.Checkpoint = &stored.Checkpoint{Cost: 1, Unbilled: &stored.Usage{Cost: stored.Cost{Total: 1}}}
	w.start().answer(written(100, paid))
	w.next().answer(written(100, paid))
	checkpoint := w.out.Stored()[0].Checkpoint
	assert.InDelta(t, 1.5, checkpoint.Cost, 1e-9)
	assert.InDelta(t, 1.5, checkpoint.Unbilled.Cost.Total, 1e-9, "a Pi that takes no usage from us is told at the commit")
}

func TestACancelledSummaryIsAccountedForOnce(t *testing.T) {
	paid := protocol.Usage{Cost: protocol.Cost{Total: 0.25}}
	w := newWriting(20_000, 9000, 9000)
	w.start().answer(written(100, paid))
	w.next().Cancel(stored.Escaped)
	w.answer(written(100, paid))
	w.answer(written(100, paid))
	assert.Equal(t, []stored.Entry{{Discarded: &stored.Discarded{Reason: stored.Escaped, Cost: 0.5}}}, w.out.Stored())
}

func TestEachFailureMakesTheNextTryWaitLonger(t *testing.T) {
	second := summary.Tries{}.Failed(0, 0, 0).Failed(0, 100_000, 10)
	assert.True(t, second.TooSoon(139_999, 15))
	assert.False(t, second.TooSoon(140_000, 15), "40 seconds")
	assert.False(t, second.TooSoon(100_000, 16), "or six replies")
}

func TestAVerdictOnALineOfItsOwnIsNoPartOfTheSummary(t *testing.T) {
	text, _ := summary.CutVerdict("Here it is.\n" + no + "\n" + good)
	assert.Equal(t, "Here it is.\n"+good, text)
}

func TestARequestFromTheCacheBringsItsOwnPrompt(t *testing.T) {
	w := newWriting(100_000, 10_000)
	w.Reason, w.Cut = "", 1
	assert.True(t, strings.HasPrefix(w.start().request.Instructions, summary.CachePrompt))
}

func TestARefusalOfAConversationsFirstRequestIsNoFailure(t *testing.T) {
	for cause, fails := range map[string]bool{"401 Unauthorized": false, "403 Forbidden": false, "500 Internal Server Error": true} {
		result := newWriting(100_000, 1000).start().answer(protocol.Summarized{Error: cause, Unprepared: true})
		assert.Equal(t, fails, result.Failure != nil, cause)
	}
}

func TestASummaryOfMessagesThatHaveGoneIsDiscarded(t *testing.T) {
	w := newWriting(100_000, 1000).start()
	w.branch.Replace(nil)
	assert.Zero(t, w.answer(written(100, protocol.Usage{})))
	assert.Nil(t, w.Status().Job)
	assert.Equal(t, []stored.Entry{{Discarded: &stored.Discarded{Reason: stored.Stale}}}, w.out.Stored())
}

func TestALateOrRepeatedSurveyIsIgnored(t *testing.T) {
	w := newWriting(100_000, 1000).start()
	w.Surveyed(protocol.Surveyed{ID: 1})
	assert.Equal(t, summary.InFlight, w.Status().Job.Stage)

	w.Cancel(stored.Escaped)
	w.Surveyed(protocol.Surveyed{ID: 1})
	w.Start(summary.Order{Cut: 1}, protocol.ModelRef{})
	w.Surveyed(protocol.Surveyed{ID: 1})
	assert.Equal(t, summary.Surveying, w.Status().Job.Stage)
}
