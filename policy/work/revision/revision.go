// Package revision carries out the user's changes to the compaction in force: undo,
// redo and edit. Package plan decides on them, and package branch knows what they mean.
//
// Pi will not compact again so soon, so a change is first stored as an entry of
// ours and laid over each request. At the next turn's end a draft makes it Pi's own.
package revision

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// Desk owns what the host has been told about a pending change, and what the user has.
type Desk struct {
	branch *branch.State
	out    *outbox.Box

	overlay protocol.Overlay
	// reported holds the dropped changes that need no notice any more.
	reported map[branch.Drop]bool
	// drafted is the change that Pi was last asked to store, until the user has heard of it.
	drafted stored.Origin
	redrawn bool
}

// NewDesk returns a desk whose host changes no request.
func NewDesk(b *branch.State, out *outbox.Box) *Desk {
	return &Desk{branch: b, out: out, reported: map[branch.Drop]bool{}}
}

// Overlay has the host lay a change over each request, or stop.
func (d *Desk) Overlay(overlay protocol.Overlay) {
	if overlay != d.overlay {
		d.overlay = overlay
		d.out.Add(overlay)
	}
}

// Draft has Pi store the pending change as a compaction.
func (d *Desk) Draft() {
	b, summary := d.branch, d.branch.Outline.Source.ForPi()
	d.drafted = b.Revisions.Pending.By
	d.out.Add(protocol.Commit{Compaction: protocol.Compaction{
		Summary: summary.Text, Base: summary.Entry, FirstKept: b.FirstKept,
		Details: stored.Entry{Committed: &stored.Committed{By: b.Revisions.Pending.By}}.Encode(),
	}})
}

// Moved notes that the branch has been read anew. A notice comes before the next request,
// so a drop that a reply has followed is no news, and any other may be.
func (d *Desk) Moved() {
	if drop := d.branch.Revisions.Dropped; drop.Replies < d.branch.Replies {
		d.reported[drop] = true
	}
	d.drafted = ""
}

// Redrawn notes that a notice would now stay on Pi's screen.
func (d *Desk) Redrawn() { d.redrawn = true }

// News is what has become of a change. Each field names it, or is empty.
type News struct {
	Stored  stored.Origin
	Dropped branch.Drop
}

// News returns, once, what the user should hear. Storing says that another step follows at once.
func (d *Desk) News(storing bool) (news News) {
	if !d.redrawn {
		return News{}
	}
	switch r := &d.branch.Revisions; {
	case r.Dropped.By != "" && !d.reported[r.Dropped]:
		d.reported[r.Dropped], news.Dropped = true, r.Dropped
	case r.Pending == nil:
		news.Stored = d.drafted
	}
	d.drafted, d.redrawn = "", storing
	return news
}
