// Package preload has a local server read a compacted context while the user
// is away, so that the next prompt does not wait for that. Package plan decides when.
package preload

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

// timeoutMs only ends a request that would stay open for ever. A slow machine reads a few tokens a second.
const timeoutMs = 3600_000

// Context tells one compacted context from another.
type Context struct {
	Model                    protocol.ModelRef
	Summary, Base, FirstKept string
	// Pins are joined.
	Pins string
}

// Phase is how far the server has come with a Context.
type Phase int

// The phases.
const (
	Unread Phase = iota // or the request has failed, was cancelled, or could not be sent
	Reading
	Read
)

// Status is the last context that was tried since the agent's last request.
type Status struct {
	Context Context
	Phase   Phase
}

// Order is a context to send, and the record that it is to get.
type Order struct {
	Context Context
	Record  *protocol.RecordSpec
}

// Sender owns the Status.
type Sender struct {
	out    *outbox.Box
	status Status
	id     int
}

// NewSender returns a sender that has sent nothing.
func NewSender(out *outbox.Box) *Sender { return &Sender{out: out} }

// Status returns a copy of the sender's state.
func (s *Sender) Status() Status { return s.status }

// Send has the server read a context.
func (s *Sender) Send(order Order) {
	c := order.Context
	s.status, s.id = Status{Context: c, Phase: Reading}, s.out.NextID()
	s.out.Add(protocol.Preload{ID: s.id, Summary: c.Summary, Base: c.Base, FirstKept: c.FirstKept, Record: order.Record, TimeoutMs: timeoutMs})
}

// Forget aborts the request, if it is open, and no longer counts on what the server has read.
func (s *Sender) Forget() {
	if s.status.Phase == Reading {
		s.out.Add(protocol.Cancel{ID: s.id})
	}
	s.status = Status{}
}

// Answered takes in the request's outcome, unless it is late or repeated.
func (s *Sender) Answered(event protocol.Preloaded) {
	if s.status.Phase != Reading || event.ID != s.id {
		return
	}
	if s.status.Phase = Unread; event.Read {
		s.status.Phase = Read
	}
}
