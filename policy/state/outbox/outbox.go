// Package outbox collects the actions of the step under way.
package outbox

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// Box is where the owners of state put what the host must do.
type Box struct {
	actions []protocol.Action
	stored  []stored.Entry
	lastID  int
}

// Add queues an action.
func (b *Box) Add(action protocol.Action) { b.actions = append(b.actions, action) }

// Store has the host append one of our entries. Another step follows at once, which brings it back.
func (b *Box) Store(entry stored.Entry) {
	b.stored = append(b.stored, entry)
	b.Add(protocol.Persist{Data: entry.Encode()})
}

// Stored lists the entries that this step has stored so far.
func (b *Box) Stored() []stored.Entry { return b.stored }

// NextID returns an id for an action that is owed an answer.
func (b *Box) NextID() int {
	b.lastID++
	return b.lastID
}

// Drain ends the step, and returns its actions in order.
func (b *Box) Drain() []protocol.Action {
	actions := b.actions
	b.actions, b.stored = nil, nil
	return actions
}
