package summary

import (
	"math"

	"pi-compact-ahead/policy/base/tokens"
)

const (
	// MaxTries is how often a summary may fail, for each pass, before the context must grow for another try.
	MaxTries = 3
	// LastPass is the ladder's.
	LastPass = 3

	// After the nth failure, the next try waits for n times either of these.
	retryAfterReplies = 3
	retryAfterMs      = 20_000
	// leastGrowth stands in for a retained window of next to nothing, and mostDoublings takes it past any model's window.
	leastGrowth, mostDoublings = 1000, 20
)

// Tries bounds and spaces the attempts at a summary.
type Tries struct {
	// failures is indexed by pass; 0 is for summaries that are no pass.
	failures [LastPass + 1]int
	// largestChunk is half the last chunk that was too large for the summarizer, or 0.
	largestChunk tokens.Estimate

	notBeforeMs    int64
	notBeforeReply int

	// resting says that tries were used up at the size givenUpAt, and have not resumed. That has happened givenUp times.
	resting   bool
	givenUp   int
	givenUpAt tokens.Estimate
}

// ResumeAt is the outline's total that earns another try: a retained window on, then two, then four.
func (t Tries) ResumeAt(keep tokens.Count) tokens.Estimate {
	return t.givenUpAt + tokens.Estimate(max(keep, leastGrowth))<<min(max(t.givenUp-1, 0), mostDoublings)
}

func (t *Tries) gaveUp(total tokens.Estimate) {
	t.resting, t.givenUp, t.givenUpAt = true, t.givenUp+1, total
}

func (t *Tries) resume() {
	t.resting = false
	for pass, failures := range t.failures {
		t.failures[pass] = min(failures, MaxTries-1)
	}
}

// Failures counts a pass's failures.
func (t Tries) Failures(pass int) int { return t.failures[pass] }

// UsedUp says that a pass gets no further try for now.
func (t Tries) UsedUp(pass int) bool { return t.failures[pass] >= MaxTries }

// TooSoon says that neither enough time nor enough replies have followed the last failure.
func (t Tries) TooSoon(now int64, replies int) bool {
	return now < t.notBeforeMs && replies < t.notBeforeReply
}

// Renewed forgets the failures, but not what they showed of the summarizer's window.
func (t Tries) Renewed() Tries { return Tries{largestChunk: t.largestChunk} }

// Failed counts one more failure.
func (t Tries) Failed(pass int, now int64, replies int) Tries {
	t.failures[pass]++
	t.notBeforeMs = now + int64(t.failures[pass])*retryAfterMs
	t.notBeforeReply = replies + t.failures[pass]*retryAfterReplies
	return t
}

// Postponed waits for the next reply, and counts no failure.
func (t Tries) Postponed(replies int) Tries {
	t.notBeforeMs, t.notBeforeReply = math.MaxInt64, replies+1
	return t
}
