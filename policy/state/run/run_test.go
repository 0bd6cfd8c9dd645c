package run_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
)

func TestALimitIsReachedAtItsSizeAndPassedAbove(t *testing.T) {
	status := run.Status{Size: 100, SizeKnown: true}
	assert.True(t, status.Reached(100))
	assert.False(t, status.Reached(101))
	assert.True(t, status.Over(99))
	assert.False(t, status.Over(100))
	assert.False(t, run.Status{Size: 100}.Reached(1))
}

func TestPromptsCountUntilTheyReachTheBranch(t *testing.T) {
	var w run.Watcher
	w.Settled(true)
	w.Prompted(100)
	w.Prompted(30)
	w.Delivered(100)
	assert.Equal(t, run.Status{Watched: true, Incoming: 30}, w.Status())
	w.Settled(true)
	assert.Equal(t, run.Status{Watched: true, Resting: true}, w.Status())
	w.TurnStarted()
	assert.Equal(t, run.Status{Watched: true, Running: true}, w.Status(), "a run needs no prompt")
}

func TestAReplyWithoutUsageAddsItsEstimate(t *testing.T) {
	var w run.Watcher
	w.Replied(protocol.Entry{Reported: 1000, Tokens: 10, Calls: 1})
	w.Replied(protocol.Entry{Tokens: 50})
	assert.Equal(t, run.Status{Size: 1050, SizeKnown: true, LastTurn: true}, w.Status())
}

func TestTheSizeWhereNobodyReportsOne(t *testing.T) {
	var w run.Watcher
	b := branch.New()
	b.Add(protocol.Entry{ID: "u", Kind: protocol.EntryUser, Tokens: 700})
	w.Measure(protocol.Input{Window: 8000}, b.State, 50)
	assert.Equal(t, run.Status{Window: 8000, Size: 750, SizeKnown: true, Fresh: true}, w.Status(), "the record counts too")
	w.Measure(protocol.Input{}, b.State, 50)
	assert.Equal(t, run.Status{Fresh: true}, w.Status(), "no model")
}
