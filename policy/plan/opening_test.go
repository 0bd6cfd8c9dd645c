package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

func TestWhoIsGivenBothPrices(t *testing.T) {
	back := all(economy, size(150), opened)
	rows[bool]{
		{"someone who opens a large conversation", facts{back}, true},
		{"whose cache has expired", facts{back, cacheRead(400)}, true},
		{"not while it lasts", facts{back, cacheRead(200)}, false},
		{"nor without prices", facts{size(150), opened}, false},
		{"where it saves a dime after what is read again", facts{economy, size(80), opened}, true},
		{"and not less", facts{economy, size(70), opened}, false},
		{"nor where all would be kept", facts{back, keeps(200)}, false},
		{"or a summary is ready for the prompt", facts{back, checkpoint(130), due(stored.ByNow)}, false},
		{"or is being written", facts{back, job(stored.ByNow, 130)}, false},
		{"or the user has just undone one", facts{back, undoneAt(145)}, false},
		{"or another extension has vetoed one", facts{back, vetoedAt(145)}, false},
		{"or writes them", facts{back, replaces}, false},
		{"or we are off", facts{back, switchedOff}, false},
		{"or it could not go in before the prompt", facts{back, virtual}, false},
		{"or nobody would read it", facts{back, noUI}, false},
	}.check(t, func(p plan.Plan) bool { return p.Opening.AsIs > 0 })
}

func TestBothPricesAreForWhatWouldBeSent(t *testing.T) {
	opening := plan.Decide(new(facts{economy, size(150), opened}.situation())).Opening

	// Pi's summarizer reads a prompt of 5K, 25 short exchanges and its own prompt. Then 20K are kept, with the summary and the record.
	assert.InDelta(t, 150_000*5/1e6, opening.AsIs, 1e-9)
	assert.InDelta(t, (21_505*4+1500*20+27_000*5)/1e6, opening.Compacted, 1e-6)
}

func TestWhoIsAdvisedToWaitForTheirSummary(t *testing.T) {
	rows[bool]{
		{"someone whose cache has expired", facts{economy, size(150), idle, now}, true},
		{"not while it lasts", facts{economy, size(150), idle, cacheRead(200), now}, false},
		{"nor during a run", facts{economy, size(150), now}, false},
	}.check(t, func(p plan.Plan) bool { return p.Opening.WaitingPays })
}
