// Package outbox collects the actions of the step under way.
package outbox

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// Box is where the owners of state put what the host must do.
type Box struct {
	branch  *branch.State
	actions []protocol.Action
	storing bool
	lastID  int
}

// New returns an empty box that stores entries on a branch.
func New(b *branch.State) *Box { return &Box{branch: b} }

// Add queues an action.
func (b *Box) Add(action protocol.Action) { b.actions = append(b.actions, action) }

// Store has the host append one of our entries. It holds at once, without waiting to be read back.
func (b *Box) Store(entry stored.Entry) {
	b.branch.Apply(entry)
	b.storing = true
	b.Add(protocol.Persist{Data: entry.Encode()})
}

// Storing says that this step has stored an entry, so another step follows at once.
func (b *Box) Storing() bool { return b.storing }

// NextID returns an id for an action that is owed an answer.
func (b *Box) NextID() int {
	b.lastID++
	return b.lastID
}

// Drain ends the step, and returns its actions in order.
func (b *Box) Drain() []protocol.Action {
	actions := b.actions
	b.actions, b.storing = nil, false
	return actions
}
