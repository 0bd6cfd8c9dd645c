package branch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// pictures is a prompt with 100 tokens of text, and images of these sizes.
func pictures(sizes ...int) protocol.Entry {
	return protocol.Entry{Kind: protocol.EntryUser, Tokens: 100 + 1200*len(sizes), Images: sizes}
}

func TestTheLoadFollowsImagesThroughEditsAndCompactions(t *testing.T) {
	state := stateOf(protocol.Entry{Kind: protocol.EntrySystem, Tokens: 10}, pictures(10_000, 20_000), pictures(50_000))
	assert.Equal(t, branch.Load{Bytes: 80_840, Images: 3}, state.Load())
	assert.Equal(t, branch.Load{Bytes: 70_840, Images: 2}, state.Load().Without(state.Outline.Images()[0]))
	assert.Equal(t, branch.Load{Bytes: 50_640, Images: 1}, state.LoadAfter(2, 50))

	state.Add(protocol.Entry{ID: "e1", Kind: protocol.EntryEdit, Ref: "1", Tokens: 1300, Images: []int{20_000}, DropsImages: true})
	assert.Equal(t, branch.Load{Bytes: 70_840, Images: 2}, state.Load())
	assert.Equal(t, "e1", state.Shape.VoidedAt)

	state.Add(protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Ref: "2"})
	assert.Equal(t, branch.Load{Bytes: 50_400, Images: 1}, state.Load())
	state.Add(protocol.Entry{ID: "e2", Kind: protocol.EntryEdit, Ref: "1", Tokens: 100})
	assert.Equal(t, branch.Load{Bytes: 50_400, Images: 1}, state.Load(), "that message has left the context")
	state.Add(protocol.Entry{ID: "e3", Kind: protocol.EntryEdit, Ref: "2", Tokens: 100})
	assert.Equal(t, branch.Load{Bytes: 400}, state.Load())
}

func TestAnImageIsAsOldAsTheRepliesThatFollowIt(t *testing.T) {
	answer := protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Tokens: 5}
	state := stateOf(pictures(1, 2), answer, pictures(3), answer, pictures(4), stopped(protocol.StopError))
	assert.Equal(t, []branch.Image{
		{Entry: "0", Bytes: 1, Replies: 2}, {Entry: "0", Bytes: 2, Replies: 2}, {Entry: "2", Bytes: 3, Replies: 1}, {Entry: "4", Bytes: 4},
	}, state.Outline.Images())
}

func TestALearnedWindowHoldsForOneModelAsItWasDeclared(t *testing.T) {
	small, other := protocol.ModelRef{Provider: "p", ID: "small"}, protocol.ModelRef{Provider: "p", ID: "other"}
	state := stateOf(
		ours(stored.Entry{Limits: &stored.Limits{Model: small.String(), Window: 32_000, Declared: 128_000}}),
		ours(stored.Entry{Limits: &stored.Limits{Model: other.String(), Images: 5, Declared: 128_000}}),
	)
	assert.Equal(t, tokens.Count(32_000), state.Window(small, 128_000))
	assert.Equal(t, tokens.Count(64_000), state.Window(small, 64_000))
	assert.Equal(t, tokens.Count(128_000), state.Window(other, 128_000))
}

func TestTheLargestRunIsAmongTheLastFewPrompts(t *testing.T) {
	answer := protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Tokens: 50}
	state := stateOf(prompt(900), answer, prompt(300), answer, prompt(100), answer)
	for prompts, want := range []tokens.Count{0, 150, 350, 950, 950} {
		assert.Equal(t, want, state.LargestRun(prompts), prompts)
	}
}

func TestAProviderShowsHowItBillsWhatIsNewToItsCache(t *testing.T) {
	state := stateOf()
	for i, step := range []struct {
		usage protocol.Billed
		want  bool
	}{
		{protocol.Billed{Input: 1023}, false},
		{protocol.Billed{Input: 1024}, true},
		{protocol.Billed{Input: 10}, true},
		{protocol.Billed{Input: 10, CacheWrite: 1}, false},
	} {
		state.Add(billed(reply(2000), step.usage))
		assert.Equal(t, step.want, state.Bill.Requests[i].WritesAsInput, i)
	}
}

func TestTheBillCountsCompactionsButNotTheUsersChanges(t *testing.T) {
	request := billed(reply(2000), protocol.Billed{Input: 2000, Output: -5})
	request.Cost = 0.25
	undo := ours(stored.Entry{Revision: &stored.Revision{By: stored.ByUndo}})
	bill := stateOf(prompt(10), request, compaction("1"), request, undo, request).Bill
	assert.Equal(t, 1, bill.Compactions)
	assert.InDelta(t, 0.75, bill.Recorded, 1e-9)
	assert.Zero(t, bill.Requests[0].Output, "no count is negative")
	assert.False(t, bill.Requests[1].Revised)
	assert.True(t, bill.Requests[2].Revised)
}
