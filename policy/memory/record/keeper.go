package record

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// Keeper stores what later records need: the pins, and the note that fixes a record's terms.
type Keeper struct {
	branch *branch.State
	out    *outbox.Box

	// compaction is that of the host's record, as of the last step.
	compaction string
	// witnessed says that the compaction happened while this keeper looked on.
	witnessed   bool
	receiptOwed bool
	// The note waits for the first request, since any entry after a compaction
	// hides from Pi that it has just compacted. The receipt waits for Pi's redraw.
	noteDue, receiptDue bool
	// awaited is the number of the reply to a virtual model's newest request.
	awaited int
}

// NewKeeper returns a keeper that has seen no compaction.
func NewKeeper(b *branch.State, out *outbox.Box) *Keeper { return &Keeper{branch: b, out: out} }

// Witnessed says that the last compaction happened since the conversation was opened.
func (k *Keeper) Witnessed() bool { return k.witnessed }

// Compacted notes that the branch has just gained a compaction.
func (k *Keeper) Compacted() {
	k.witnessed, k.receiptOwed, k.receiptDue = true, true, false
	k.noteDue = k.awaited == k.branch.Replies+1
}

// Moved notes a move in the tree, away from a branch whose last compaction was leftBase.
func (k *Keeper) Moved(leftBase string) {
	k.witnessed = k.witnessed && k.branch.Outline.Base == leftBase
	k.awaited = 0
}

// TurnStarted notes that a request is about to go out. For a virtual model, Pi may still compact first.
func (k *Keeper) TurnStarted(virtual bool) {
	if k.noteDue, k.receiptDue = true, true; virtual {
		k.awaited = k.branch.Replies + 1
	}
}

// Redrawn notes that a notice would now stay on Pi's screen.
func (k *Keeper) Redrawn() { k.receiptDue = true }

// Close stores the note of a compaction that no request has followed.
func (k *Keeper) Close(record Status) {
	if k.witnessed {
		k.writeNote(record)
	}
}

// Update stores the note of the host's record when it is due. It says whether the user should now hear what was kept.
func (k *Keeper) Update(record Status) (receipt bool) {
	// For a virtual model, a change can be dropped after the turn has started.
	if record.compaction != k.compaction && record.compaction == k.branch.Revisions.Dropped.Entry {
		k.noteDue = k.noteDue || k.awaited == k.branch.Replies+1
	}
	if k.compaction = record.compaction; record.Building {
		return false
	}
	if k.noteDue {
		k.writeNote(record)
	}
	// Pi refuses /compact after any compaction, even one that only stores an undo or an edit.
	if b := k.branch; b.Revisions.Ends && b.Note != nil {
		k.out.Store(stored.Entry{Note: b.Note})
	}
	receipt = k.receiptDue && k.receiptOwed
	k.receiptOwed, k.noteDue, k.receiptDue = k.receiptOwed && !receipt, false, false
	return receipt && k.witnessed
}

func (k *Keeper) writeNote(record Status) {
	b := k.branch
	if record.Building || record.compaction == "" || record.compaction != b.Outline.Base || b.Note != nil {
		return
	}
	row := b.Ledger.Last()
	k.out.Store(stored.Entry{Note: &stored.Note{
		Compaction: record.compaction, By: row.By, WaitedMs: row.WaitedMs,
		BudgetTokens: int(record.Budget), Recall: record.recall, Coordination: record.coordination,
		AnswerTools: record.answerTools, StateTools: record.stateTools, Task: b.RecordTask,
	}})
}
