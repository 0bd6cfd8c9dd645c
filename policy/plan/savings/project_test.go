package savings_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/plan/savings"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/outbox"
)

func totalsOf(parts ...protocol.ConversationRead) *savings.Totals {
	project := savings.NewProject(new(outbox.Box))
	project.Start(terms())
	for _, part := range parts {
		project.Read(part)
	}
	return project.Finish()
}

func TestAForkCountsOnlyWhatItAdded(t *testing.T) {
	shared, own := exchange(0, 0, 200_000), exchange(1, 200_000, 0)
	shared[1].Cost, own[1].Cost = 3, 0.5
	shared = append(shared, protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Cost: 0.25})
	totals := totalsOf(
		protocol.ConversationRead{Entries: shared, Last: true},
		protocol.ConversationRead{Entries: shared, Inherited: true}, protocol.ConversationRead{Entries: own, Last: true},
		protocol.ConversationRead{Entries: shared, Inherited: true, Last: true},
	)
	assert.Equal(t, []int{2, 2, 1}, []int{totals.Conversations, totals.Requests, totals.Spent.Compactions})
	assert.InDelta(t, 1+0.25+0.04, totals.Spent.Dollars, 1e-9)
	assert.InDelta(t, 3+0.25+0.5, totals.Recorded, 1e-9)
}

func TestWhatCannotBeReadIsCountedAndTheFirstIsNamed(t *testing.T) {
	totals := totalsOf(
		protocol.ConversationRead{Name: "good.jsonl", Entries: exchange(0, 0, 100), DamagedLines: 2, Last: true},
		protocol.ConversationRead{Name: "notes.jsonl", NoHeader: true, DamagedLines: 1, Last: true},
		protocol.ConversationRead{Name: "locked.jsonl", Error: "permission denied", Entries: exchange(0, 0, 100), Last: true},
	)
	assert.Equal(t, []int{1, 2, 3}, []int{totals.Conversations, totals.Unreadable, totals.DamagedLines})
	assert.Equal(t, "notes.jsonl: not a conversation", totals.FirstProblem)
}

func TestAReadingEndsOnce(t *testing.T) {
	out := new(outbox.Box)
	project := savings.NewProject(out)
	project.Start(terms())
	require.True(t, project.Reading())
	project.Stop()
	assert.Equal(t, []protocol.Action{protocol.ReadConversations{}, protocol.StopReading{}}, out.Drain())
	assert.NotNil(t, project.Finish())

	project.Read(protocol.ConversationRead{Entries: exchange(0, 0, 100), Last: true})
	assert.False(t, project.Reading())
	assert.Nil(t, project.Finish())
}

func TestSummariesCountTowardsWhatWasSpent(t *testing.T) {
	checkpoint := stored.Entry{Checkpoint: &stored.Checkpoint{Coverage: stored.Coverage{Through: "u"}, Summary: "S", By: stored.ByAhead, Cost: 0.5}}
	failure := stored.Entry{Discarded: &stored.Discarded{Reason: stored.Failed, Cost: 0.1}}
	report := reportOn(
		slices.Repeat([]protocol.Entry{{Kind: protocol.EntryStored, Data: failure.Encode()}}, 50),
		[]protocol.Entry{{ID: "u", Kind: protocol.EntryUser}, {Kind: protocol.EntryStored, Data: checkpoint.Encode()}},
	)
	assert.InDelta(t, 5.5, report.Spent.Dollars, 1e-9)
	assert.InDelta(t, 5.5, report.Recorded, 1e-9)
}
