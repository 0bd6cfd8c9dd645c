package capacity_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/refusal"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/work/capacity"
)

func TestDroppedImagesAreNewsOnceTheTurnIsOver(t *testing.T) {
	out := new(outbox.Box)
	keeper, order := capacity.NewKeeper(out), protocol.DropImages{From: []protocol.Drop{{Entry: "a", Count: 2}, {Entry: "b", Count: 3}}}
	keeper.ImagesComing()
	keeper.Drop(order)
	assert.Equal(t, []protocol.Action{order}, out.Drain())
	assert.Equal(t, capacity.Status{ImagesComing: true}, keeper.Status())
	assert.Zero(t, keeper.TakeNews())

	keeper.TurnOver()
	assert.Zero(t, keeper.Status())
	assert.Equal(t, capacity.News{Dropped: 5}, keeper.TakeNews())
	assert.Zero(t, keeper.TakeNews(), "it is told once")
}

func TestRetriesAddUpUntilATurnNeedsNone(t *testing.T) {
	keeper := capacity.NewKeeper(new(outbox.Box))
	for range 2 {
		keeper.Drop(protocol.DropImages{From: []protocol.Drop{{Count: 1}}, Retry: true})
		keeper.TurnOver()
		assert.Equal(t, capacity.News{Dropped: 1, Retried: true}, keeper.TakeNews())
	}
	assert.Equal(t, 2, keeper.Status().Retries)
	keeper.TurnOver()
	assert.Zero(t, keeper.Status().Retries)
}

func TestASmallerWindowIsStoredAndTold(t *testing.T) {
	out := new(outbox.Box)
	keeper, limits := capacity.NewKeeper(out), &stored.Limits{Window: 32_000}
	keeper.Learn(limits, refusal.TooManyTokens)
	assert.Equal(t, []stored.Entry{{Limits: limits}}, out.Stored())
	assert.Equal(t, refusal.TooManyTokens, keeper.Status().Refused)
	keeper.TurnOver()
	assert.Equal(t, capacity.News{Narrowed: true}, keeper.TakeNews())
}
