// Package host keeps the host in the state that the plan wants. [State] is all that lasts there,
// and [Link.Send] tells the host of each difference, in the step in which it arises. plan/host.go fills the State in.
//
// The other actions are sent once, by the owner that carries out that part of the plan:
//
//	Survey, Summarize, Cancel       work/summary, for the job
//	LowerWindow, Commit, Compact    work/compaction, to begin a compaction
//	Release, Announce               work/compaction, when Pi waits and when it has compacted
//	Preload, Cancel                 work/preload, between runs on a local server
//	Warm                            policy/apply.go, when Pi is about to warm the cache
//	DropImages                      work/capacity, when a request would pass a limit
//	Persist                         any owner, for what must outlast a restart
//	Tell                            memory/record, for a pin
//
// The rest answer commands, or put words on the screen: see ui/view.
package host

import (
	"slices"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// State is what the host does without being told again. A new host is in the zero State.
type State struct {
	Request Request
	// WakeAt is when the one timer fires, in Unix milliseconds. It is set while a summary would pay before the cache expires.
	WakeAt int64
	// WatchTurns has it report the ends of turns, while one may have something to commit.
	WatchTurns bool
	// NoRecall takes the recall tool away, while the user's setting is off.
	NoRecall bool
	// Waits keeps it from returning from the event in which this begins.
	Waits bool
	// Stopped says that no request will follow, so that only what would outlive the conversation is put right.
	Stopped bool
}

// Request is how each request to the model differs from the context that Pi knows.
type Request struct {
	// Overlay is the user's undo, redo or edit, until Pi has stored it.
	Overlay protocol.Overlay
	// Record follows the summary, once there is a compaction.
	Record record.Terms
	// Thinking leaves out the thinking that a change has voided, for a model that would refuse it.
	Thinking protocol.GuardThinking
	// Trim puts in a summary that Pi has not stored, and keeps one by doompi-autocompact there exactly once.
	Trim protocol.Trim
}

// Status is what the host's configuration means for its State.
type Status struct {
	// AllowsRecall is false if the user or another extension has chosen tools without recall.
	AllowsRecall bool
	// BindsThinking says that the model refuses thinking once anything before it has changed.
	BindsThinking bool
	// Waits is that of the State that it is in.
	Waits bool
}

// Link owns what the host has been told.
type Link struct {
	branch *branch.State
	out    *outbox.Box

	told   State
	status Status
	// record is what has come of the BuildRecord whose id is building.
	record   record.Status
	building int
}

// NewLink returns a link to a new host.
func NewLink(b *branch.State, out *outbox.Box) *Link { return &Link{branch: b, out: out} }

// Send tells the host how the state that is wanted differs from the one that it is in.
func (l *Link) Send(want State, now int64) {
	told := &l.told
	if update(&told.Request.Overlay, want.Request.Overlay) {
		l.out.Add(want.Request.Overlay)
	}
	if update(&told.WakeAt, want.WakeAt) {
		l.out.Add(protocol.SetTimer{AfterMs: max(want.WakeAt-now, 0)})
	}
	if update(&told.Waits, want.Waits) {
		l.out.Add(protocol.Wait{On: want.Waits})
	}
	if want.Stopped {
		return
	}
	if !l.record.Meets(want.Request.Record) {
		l.replaceRecord(want.Request.Record)
	}
	l.record.Terms = want.Request.Record
	if update(&told.WatchTurns, want.WatchTurns) {
		l.out.Add(protocol.WatchTurns{On: want.WatchTurns})
	}
	if update(&told.NoRecall, want.NoRecall) {
		l.out.Add(protocol.OfferRecall{On: !want.NoRecall})
	}
	if update(&told.Request.Thinking, want.Request.Thinking) {
		l.out.Add(want.Request.Thinking)
	}
	if update(&told.Request.Trim, want.Request.Trim) {
		l.out.Add(want.Request.Trim)
	}
}

func update[T comparable](told *T, want T) (changed bool) {
	changed, *told = *told != want, want
	return changed
}

func (l *Link) replaceRecord(want record.Terms) {
	if l.building = 0; want.Budget > 0 {
		l.building = l.out.NextID()
		l.out.Add(protocol.BuildRecord{ID: l.building, Spec: want.Spec(l.branch)})
	} else if l.record.Budget > 0 {
		l.out.Add(protocol.DropRecord{})
	}
	l.record = record.Status{Building: want.Budget > 0}
}

// Status returns a copy of what is known of the host.
func (l *Link) Status() Status {
	status := l.status
	status.Waits = l.told.Waits
	return status
}

// Record describes the record that the host has, or is building.
func (l *Link) Record() record.Status { return l.record }

// HasRecall says that the model can call the recall tool.
func (l *Link) HasRecall() bool { return l.status.AllowsRecall && !l.told.NoRecall }

// Configured catches up with the model and with the active tools, which Pi restores from
// the conversation on a resume and after /tree. Recall comes back only if we took it away.
func (l *Link) Configured(event protocol.Configured) {
	listed := slices.Contains(event.Tools, recall.ToolName)
	l.told.NoRecall = !listed && (l.told.NoRecall || l.branch.NoRecall)
	l.status = Status{AllowsRecall: listed || l.told.NoRecall, BindsThinking: bindsThinking(event.Model.ID, event.Wire)}
}

// TurnStarted stores a change to NoRecall, in the turn in which Pi stores the change of tools.
func (l *Link) TurnStarted() {
	if l.branch.NoRecall != l.told.NoRecall {
		l.out.Store(stored.Entry{Recall: new(!l.told.NoRecall)})
	}
}

// TimerFired notes that the host has no timer any more.
func (l *Link) TimerFired() { l.told.WakeAt = 0 }

// RecordBuilt takes in the host's answer, unless it is late or repeated.
func (l *Link) RecordBuilt(event protocol.RecordBuilt) {
	if l.record.Building && event.ID == l.building {
		l.record = l.record.Built(event)
	}
}
