package record

import (
	"reflect"
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

const (
	// leastBudget still holds a few short rules when the window is all but full.
	leastBudget = 400
	// replyRoom is left free for the model's answer when the record is fitted in.
	replyRoom = 4096
	// codeScale is how providers count code: three characters a token, to Pi's four.
	codeScale = 4.0 / 3
)

// Conditions are what a new record depends on besides the branch.
type Conditions struct {
	Budget, Window tokens.Count
	// Incoming is the size of the prompts that have yet to reach the branch.
	Incoming                tokens.Estimate
	Recall                  bool
	AnswerTools, StateTools []string
}

// Terms decide a record's bytes, together with the branch. Without a record, Budget is 0.
type Terms struct {
	Budget                  tokens.Count
	compaction, edit        string
	recall                  bool
	answerTools, stateTools []string
	// note has fixed them, once a request has held the record.
	note *stored.Note
}

// TermsFor returns the terms of the record that belongs to a branch's last compaction.
func TermsFor(b *branch.State, c Conditions) Terms {
	if b.Outline.Base == "" {
		return Terms{}
	}
	if b.Note != nil {
		return Terms{
			compaction: b.Outline.Base, edit: b.RecordEdit, Budget: tokens.Counted(b.Note.BudgetTokens),
			recall: b.Note.Recall, answerTools: b.Note.AnswerTools, stateTools: b.Note.StateTools, note: b.Note,
		}
	}
	return Terms{
		compaction: b.Outline.Base, edit: b.RecordEdit, Budget: c.budgetBeside(b, b.Outline.Total()),
		recall: c.Recall, answerTools: c.AnswerTools, stateTools: c.StateTools,
	}
}

// budgetBeside keeps the record from turning Pi's recovery from an overflow into another overflow.
func (c Conditions) budgetBeside(b *branch.State, context tokens.Estimate) tokens.Count {
	// The scale may be another model's, or never have been measured.
	scale := max(b.Scale*branch.ScaleMargin, codeScale)
	if !protocol.Completed(b.LastStop) {
		scale = max(scale, codeScale*branch.ScaleMargin) // The next request may be Pi's only retry.
	}
	free := tokens.Estimate(float64(c.Window-replyRoom)/scale) - context - c.Incoming
	return min(c.Budget, max(free.AsCount(), leastBudget))
}

// Foresee tells the host how to build the record that the branch's checkpoint will get between runs, or is nil without one.
func (c Conditions) Foresee(b *branch.State, checkpoint *stored.Checkpoint) *protocol.RecordSpec {
	outline, cut := &b.Outline, b.Cut()
	budget := c.budgetBeside(b, outline.System+tokens.Of(checkpoint.Summary)+outline.Tokens(cut, outline.Len()))
	if budget == 0 {
		return nil
	}
	return &protocol.RecordSpec{
		Summary: checkpoint.Summary, FirstKept: outline.FirstKept(cut), Survey: true,
		Options: protocol.RecordOptions{
			BudgetTokens: int(budget), Pins: b.Pins, Recall: c.Recall, AnswerTools: c.AnswerTools, StateTools: c.StateTools,
		},
	}
}

// Spec tells the host how to build the record.
func (t Terms) Spec(b *branch.State) protocol.RecordSpec {
	inForce, _ := b.Revisions.InForce()
	spec := protocol.RecordSpec{
		Summary: inForce.Summary.Text, Base: inForce.Summary.Entry,
		AsOf: t.compaction, FirstKept: b.FirstKept, Survey: t.note == nil,
		Options: protocol.RecordOptions{
			BudgetTokens: int(t.Budget), Pins: b.RecordPins, Recall: t.recall,
			AnswerTools: t.answerTools, StateTools: t.stateTools, Task: b.RecordTask,
		},
	}
	if t.note != nil {
		c := t.note.Coordination
		spec.Options.Coordination = coordination.Snapshot{Entries: c.Entries, Errors: c.Errors, Unavailable: c.Unavailable, PlanPath: c.PlanPath}
		spec.Options.Task = t.note.Task
	}
	return spec
}

// Status describes the record that the host has, or is building.
type Status struct {
	Terms
	Building     bool
	Stats        protocol.RecordStats
	coordination stored.Coordination
}

// Built is the status once the host has answered.
func (s Status) Built(event protocol.RecordBuilt) Status {
	c := event.Coordination.ForRecord()
	s.coordination = stored.Coordination{Entries: c.Entries, Errors: c.Errors, Unavailable: c.Unavailable, PlanPath: c.PlanPath}
	s.Building, s.Stats = false, event.Stats
	return s
}

// Meets says that the record is the one with these terms. Two branches can share
// a compaction and not its note, so it may hold another branch's coordination state.
func (s Status) Meets(t Terms) bool {
	return s.compaction == t.compaction && s.edit == t.edit && s.Budget == t.Budget && s.recall == t.recall &&
		slices.Equal(s.answerTools, t.answerTools) && slices.Equal(s.stateTools, t.stateTools) &&
		(t.note == nil || t.note == s.note || reflect.DeepEqual(t.note.Coordination, s.coordination))
}
