// Package idle owns what happens while nobody uses Pi: the one timer, and the answer to Pi's cache warming.
// Package plan decides both.
package idle

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

// Plan is what to do about the cache's expiry.
type Plan struct {
	// WakeAt is when to look again, in Unix milliseconds, or 0.
	WakeAt int64
	// Warm overrules Pi at the moment when it decides whether to warm the cache.
	Warm *protocol.Warm
}

// Watch keeps the host's timer in step with the plan.
type Watch struct {
	out    *outbox.Box
	wakeAt int64
}

// NewWatch returns a watch with no timer set.
func NewWatch(out *outbox.Box) *Watch { return &Watch{out: out} }

// Fired notes that the host has no timer any more.
func (w *Watch) Fired() { w.wakeAt = 0 }

// Apply tells the host what has changed.
func (w *Watch) Apply(p Plan, now int64) {
	if p.Warm != nil {
		w.out.Add(*p.Warm)
	}
	if p.WakeAt != w.wakeAt {
		w.wakeAt = p.WakeAt
		w.out.Add(protocol.SetTimer{AfterMs: max(p.WakeAt-now, 0)})
	}
}
