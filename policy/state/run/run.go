// Package run follows what the branch does not show: whether the agent is
// working, how large its context is, and the prompts that are on their way.
package run

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

// Status is what the agent is doing.
type Status struct {
	// Now is the host's clock, in Unix milliseconds.
	Now int64
	// Window is 0 without a model.
	Window tokens.Count
	// Size is the context's. It means nothing unless SizeKnown.
	Size      tokens.Count
	SizeKnown bool
	// Incoming is the size of the prompts that have yet to reach the branch.
	Incoming tokens.Estimate

	// Running is only sure once Watched. A machine that starts after a trap may be in the midst of a run.
	Running, Watched bool
	// Fresh says that no reply has come since the conversation was opened, or the user moved in its tree.
	Fresh bool
	// Kept says that the selected model has replied since then, so that the host has a request to send again.
	Kept bool
	// Resting says that a run has ended, and that no prompt has come since.
	Resting bool
	// LastTurn says that the newest reply calls no tool, so the run ends with it.
	LastTurn bool
	// Closed says that the conversation has been left.
	Closed bool
}

// Over says whether the context is known to be larger than a limit.
func (s Status) Over(limit tokens.Count) bool { return s.SizeKnown && s.Size > limit }

// Reached says whether the context is known to be at least as large as a limit.
func (s Status) Reached(limit tokens.Count) bool { return s.SizeKnown && s.Size >= limit }

// Watcher owns the Status.
type Watcher struct {
	status Status
	// found counts the replies that the branch had when it was last read whole.
	found int
	// switched counts those that it had when the model was last changed.
	switched int
}

// Status returns a copy of what is known.
func (w *Watcher) Status() Status { return w.status }

// Measure takes the time and the sizes from an input that the branch has taken in already.
// The record is in every request, but not on the branch.
func (w *Watcher) Measure(in protocol.Input, b *branch.State, record tokens.Count) {
	if in.Whole {
		w.found, w.switched = b.Replies, b.Replies
	}
	s := &w.status
	s.Now, s.Window, s.SizeKnown, s.Fresh = in.Now, tokens.Counted(in.Window), true, b.Replies == w.found
	s.Kept = b.Replies > w.switched
	switch reported, ok := b.Reported(); {
	case s.Window == 0:
		s.Size, s.SizeKnown = 0, false
	// Until a reply has measured it, Pi knows nothing of a change that the user has made to the context.
	case in.Tokens != nil && (b.Revisions.Pending == nil || b.Answered):
		s.Size = tokens.Counted(*in.Tokens)
	case ok:
		s.Size = reported
	case b.Answered || b.Outline.Base == "":
		// Some providers never report usage, and after a compaction Pi then has no figure for good.
		s.Size = b.Outline.Total().AsCount() + record
	default:
		s.Size, s.SizeKnown = 0, false
	}
}

// Switched notes a change of the model, after so many replies.
func (w *Watcher) Switched(replies int) { w.switched, w.status.Kept = replies, false }

// Prompted counts a prompt that is on its way.
func (w *Watcher) Prompted(size int) {
	w.status.Incoming += tokens.Estimated(size)
	w.status.Resting = false
}

// Delivered stops counting a prompt that has reached the branch.
func (w *Watcher) Delivered(size int) {
	w.status.Incoming = max(0, w.status.Incoming-tokens.Estimated(size))
}

// TurnStarted notes that a request is about to go out.
func (w *Watcher) TurnStarted() {
	w.status.Running, w.status.Watched, w.status.LastTurn = true, true, false
	w.status.Resting = false
}

// Replied counts a reply that is not on the branch yet.
func (w *Watcher) Replied(reply protocol.Entry) {
	s := &w.status
	if reply.Reported > 0 {
		s.Size, s.SizeKnown = tokens.Counted(reply.Reported), true
	} else {
		s.Size += tokens.Estimated(reply.Tokens).AsCount()
	}
	s.LastTurn = reply.Calls == 0
}

// Settled notes that a run is over. Another may have begun already.
func (w *Watcher) Settled(idle bool) {
	w.status.Running, w.status.Watched, w.status.Incoming = !idle, true, 0
	w.status.Resting = idle
}

// Close notes that the conversation is being left.
func (w *Watcher) Close() { w.status.Closed = true }
