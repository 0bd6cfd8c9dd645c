package record

import (
	"reflect"
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

const (
	// leastBudget still holds a few short rules when the window is all but full.
	leastBudget = 400
	// replyRoom is left free for the model's answer when the record is fitted in.
	replyRoom = 4096
	// codeScale is how providers count code: three characters a token, to Pi's four.
	codeScale = 4.0 / 3
)

// Keeper sees to it that the host has the record of the last compaction.
type Keeper struct {
	branch *branch.State
	out    *outbox.Box

	// terms are those of the record that the host has, or is building under id.
	terms terms
	id    int
	built bool

	stats        protocol.RecordStats
	coordination stored.Coordination
	// note is the last one that the record was compared with.
	note *stored.Note

	// witnessed says that the compaction happened while this keeper looked on.
	witnessed   bool
	receiptOwed bool
	// The note waits for the first request, since any entry after a compaction
	// hides from Pi that it has just compacted. The receipt waits for Pi's redraw.
	noteDue, receiptDue bool
	// awaited is the number of the reply to a virtual model's newest request.
	awaited int
}

// terms decide a record's bytes, together with the branch.
type terms struct {
	compaction, edit        string
	budget                  tokens.Count
	recall                  bool
	answerTools, stateTools []string
}

func (t terms) equal(u terms) bool {
	return t.compaction == u.compaction && t.edit == u.edit && t.budget == u.budget && t.recall == u.recall &&
		slices.Equal(t.answerTools, u.answerTools) && slices.Equal(t.stateTools, u.stateTools)
}

// Status describes the record in force. Without one, Budget is 0.
type Status struct {
	Budget tokens.Count
	Stats  protocol.RecordStats
	// Witnessed says that its compaction happened since the conversation was opened.
	Witnessed bool
}

// Conditions are what a new record depends on besides the branch.
type Conditions struct {
	Budget, Window tokens.Count
	// Incoming is the size of the prompts that have yet to reach the branch.
	Incoming                tokens.Estimate
	Recall                  bool
	AnswerTools, StateTools []string
}

// NewKeeper returns a keeper whose host has no record.
func NewKeeper(b *branch.State, out *outbox.Box) *Keeper { return &Keeper{branch: b, out: out} }

// Status returns a copy of what is known of the record.
func (k *Keeper) Status() Status {
	return Status{Budget: k.terms.budget, Stats: k.stats, Witnessed: k.witnessed}
}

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
func (k *Keeper) Close() {
	if k.witnessed {
		k.writeNote()
	}
}

// Built takes in the host's answer.
func (k *Keeper) Built(event protocol.RecordBuilt) {
	if k.id != 0 && event.ID == k.id {
		k.id, k.built, k.stats, k.coordination = 0, true, event.Stats, storedCoordination(event.Coordination.ForRecord())
	}
}

// Update has the host build or drop a record if need be. It says whether the user should now hear what was kept.
func (k *Keeper) Update(c Conditions) (receipt bool) {
	if wanted := k.wantedTerms(c); k.surveyedElsewhere() || !wanted.equal(k.terms) {
		// For a virtual model, a change can be dropped after the turn has started.
		if wanted.compaction != k.terms.compaction && wanted.compaction == k.branch.Revisions.Dropped.Entry {
			k.noteDue = k.noteDue || k.awaited == k.branch.Replies+1
		}
		k.rebuild(wanted)
	}
	if !k.built && k.terms.compaction != "" {
		return false
	}
	if k.noteDue {
		k.writeNote()
	}
	receipt = k.receiptDue && k.receiptOwed
	k.receiptOwed, k.noteDue, k.receiptDue = k.receiptOwed && !receipt, false, false
	return receipt && k.witnessed && k.terms.budget > 0
}

func (k *Keeper) wantedTerms(c Conditions) terms {
	b := k.branch
	if b.Outline.Base == "" {
		return terms{}
	}
	if b.Note != nil {
		return terms{
			compaction: b.Outline.Base, edit: b.RecordEdit, budget: tokens.Counted(b.Note.BudgetTokens),
			recall: b.Note.Recall, answerTools: b.Note.AnswerTools, stateTools: b.Note.StateTools,
		}
	}
	// The record must not turn Pi's recovery from an overflow into another overflow.
	// The scale may be another model's, or never have been measured.
	scale := max(b.Scale*branch.ScaleMargin, codeScale)
	if !protocol.Completed(b.LastStop) {
		scale = max(scale, codeScale*branch.ScaleMargin) // The next request may be Pi's only retry.
	}
	free := tokens.Estimate(float64(c.Window-replyRoom)/scale) - b.Outline.Total() - c.Incoming
	return terms{
		compaction: b.Outline.Base, edit: b.RecordEdit, budget: min(c.Budget, max(free.AsCount(), leastBudget)),
		recall: c.Recall, answerTools: c.AnswerTools, stateTools: c.StateTools,
	}
}

// surveyedElsewhere says, once for each note, that the record holds another
// branch's coordination state. Two branches can share a compaction and not its note.
func (k *Keeper) surveyedElsewhere() bool {
	note := k.branch.Note
	if note == nil || note == k.note {
		return false
	}
	k.note = note
	return !reflect.DeepEqual(note.Coordination, k.coordination)
}

func (k *Keeper) rebuild(wanted terms) {
	hadRecord := k.terms.budget > 0
	k.terms, k.id, k.built = wanted, 0, wanted.budget == 0
	k.stats, k.coordination = protocol.RecordStats{}, stored.Coordination{}
	if wanted.budget == 0 {
		if hadRecord {
			k.out.Add(protocol.DropRecord{})
		}
		return
	}
	b := k.branch
	spec := protocol.RecordSpec{
		AsOf: wanted.compaction, FirstKept: b.FirstKept, Survey: b.Note == nil,
		Options: protocol.RecordOptions{
			BudgetTokens: int(wanted.budget), Pins: b.RecordPins, Recall: wanted.recall,
			AnswerTools: wanted.answerTools, StateTools: wanted.stateTools, Task: b.RecordTask,
		},
	}
	if b.Note != nil {
		spec.Options.Coordination, spec.Options.Task = snapshotOf(b.Note.Coordination), b.Note.Task
	}
	k.id = k.out.NextID()
	k.out.Add(protocol.BuildRecord{ID: k.id, Spec: spec})
}

func (k *Keeper) writeNote() {
	b := k.branch
	if !k.built || k.terms.compaction == "" || k.terms.compaction != b.Outline.Base || b.Note != nil {
		return
	}
	row := b.Ledger.Last()
	k.out.Store(stored.Entry{Note: &stored.Note{
		Compaction: k.terms.compaction, By: row.By, WaitedMs: row.WaitedMs,
		BudgetTokens: int(k.terms.budget), Recall: k.terms.recall, Coordination: k.coordination,
		AnswerTools: k.terms.answerTools, StateTools: k.terms.stateTools, Task: b.RecordTask,
	}})
}
