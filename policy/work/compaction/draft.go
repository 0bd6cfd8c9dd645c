package compaction

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// Draft commits the checkpoint at the end of a turn.
func (t *Tracker) Draft(checkpoint *stored.Checkpoint) {
	t.out.Add(protocol.Commit{Compaction: fromCheckpoint(t.branch, checkpoint), Omit: t.branch.DoomMessage})
}

// DraftRevision has Pi store the user's undo, redo or edit as a compaction. Pi will not compact
// again so soon, so until this turn's end the change was an entry of ours, laid over each request.
func (t *Tracker) DraftRevision() {
	b, summary := t.branch, t.branch.Outline.Source.ForPi()
	t.out.Add(protocol.Commit{Compaction: protocol.Compaction{
		Summary: summary.Text, Base: summary.Entry, FirstKept: b.FirstKept,
		Details: stored.Entry{Committed: &stored.Committed{By: b.Revisions.Pending.By}}.Encode(),
	}})
}

// fromCheckpoint is the branch's checkpoint as Pi will store it.
func fromCheckpoint(b *branch.State, checkpoint *stored.Checkpoint) protocol.Compaction {
	return protocol.Compaction{
		Summary: checkpoint.Summary, FirstKept: b.Outline.FirstKept(b.Cut()), Usage: checkpoint.Unbilled,
		Details: stored.Entry{Committed: &stored.Committed{By: checkpoint.By, Cost: checkpoint.Cost}}.Encode(),
	}
}
