package provider

import (
	"cmp"
	"context"
	"time"
)

// Activity is what Pi is doing.
type Activity int

// What Pi can be doing.
const (
	Working Activity = iota
	Compacting
	Idle
)

// patience is how long a reply that is held for turns outlasts the last sign of one.
func (a Activity) patience() time.Duration {
	if a == Compacting {
		return 300 * time.Millisecond // Pi's events and its requests race each other here
	}
	return 5 * time.Second
}

// Observe tells the server what Pi is doing; package pi does so in RPC mode.
//
// A reply that is held for turns would never come while Pi waits for it. So it
// is released when Pi stays Compacting for a moment, or makes no request for
// five seconds. Unless Pi was Idle, that counts as a wait.
func (s *Server) Observe(activity Activity) {
	s.state.Update(func(st *state) { st.activity = activity })
}

// hold returns when the reply is due or the client has left, and reports whether Pi waited for it.
func (s *Server) hold(ctx context.Context, r Request) (waited bool) {
	pause(ctx, r.Reply.Gate, r.Reply.Delay)
	sooner := cmp.Or(r.Reply.Sooner, NewGate())
	for {
		var turns int
		var activity Activity
		changed := s.state.View(func(st *state) { turns, activity = st.count[Agent]-r.Turn, st.activity })
		if turns >= r.Reply.Turns {
			return r.Kind == Summary && activity == Compacting && ctx.Err() == nil
		}
		select {
		case <-changed:
		case <-sooner.open:
			return false
		case <-ctx.Done():
			return false
		case <-time.After(activity.patience()):
			return r.Kind == Summary && activity != Idle
		}
	}
}

// pause waits for a gate, if there is one, and then for a time, unless the client leaves.
func pause(ctx context.Context, gate *Gate, delay time.Duration) {
	if gate != nil {
		select {
		case <-gate.open:
		case <-ctx.Done():
		}
	}
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
}
