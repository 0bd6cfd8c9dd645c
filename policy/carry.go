package policy

import (
	"fmt"
	"reflect"

	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/record"
	"pi-compact-ahead/policy/stored"
)

const (
	// leastRecord still holds a few short rules when the window is all but full.
	leastRecord = 400
	// replyRoom is left free for the model's answer when the record is fitted in.
	replyRoom = 4096
	// codeScale is how providers count code: three characters a token, to Pi's four.
	codeScale = 4.0 / 3
)

// carry follows the record of the last compaction.
type carry struct {
	// terms are those of the record that the host has, or is building under id.
	terms terms
	id    int
	built bool

	stats        protocol.RecordStats
	coordination coordination.Snapshot
	// note is the last one that the record was compared with.
	note *stored.Note

	// waitedMs is nil unless this machine saw the compaction happen.
	waitedMs    *int64
	receiptOwed bool
	// The note waits for the first request, since any entry after a compaction
	// hides from Pi that it has just compacted. The receipt waits for Pi's redraw.
	noteDue, receiptDue bool
}

// terms decide a record's bytes, together with the branch.
type terms struct {
	compaction string
	budget     int
	recall     bool
}

func (c *carry) witnessed() bool { return c.waitedMs != nil }

func (m *Machine) recordBudget() int {
	if tokens := m.setup.settings.CarryTokens; tokens != nil {
		return *tokens
	}
	return record.Budget(m.limits().threshold)
}

func (m *Machine) wantedTerms() terms {
	base := m.branch.Outline.Base
	if base == "" {
		return terms{}
	}
	if note := m.branch.Note; note != nil {
		return terms{compaction: base, budget: note.BudgetTokens, recall: note.Recall}
	}
	// The record must not turn Pi's recovery from an overflow into another overflow.
	// The scale may be another model's, or never have been measured.
	scale := max(m.branch.Scale*estimateMargin, codeScale)
	if !protocol.Completed(m.branch.LastStop) {
		scale = max(scale, codeScale*estimateMargin) // the next request may be Pi's only retry
	}
	fits := int(float64(m.window-replyRoom) / scale)
	room := max(fits-m.branch.Outline.Total()-m.pending, leastRecord)
	return terms{compaction: base, budget: min(m.recordBudget(), room), recall: m.setup.recallActive}
}

func (m *Machine) updateRecord() {
	c := &m.carry
	if wanted := m.wantedTerms(); m.surveyedElsewhere() || wanted != c.terms {
		hadRecord := c.terms.budget > 0
		c.terms, c.id, c.built = wanted, 0, wanted.budget == 0
		c.stats, c.coordination = protocol.RecordStats{}, coordination.Snapshot{}
		if wanted.budget > 0 {
			c.id = m.nextID()
			m.emit(protocol.BuildRecord{ID: c.id, Spec: m.recordSpec()})
		} else if hadRecord {
			m.emit(protocol.DropRecord{})
		}
	}
	if !c.built && c.terms.compaction != "" {
		return
	}
	if c.noteDue {
		m.writeNote()
	}
	if c.receiptDue && c.receiptOwed {
		c.receiptOwed = false
		m.giveReceipt()
	}
	c.noteDue, c.receiptDue = false, false
}

// surveyedElsewhere says, once for each note, that the record holds another
// branch's coordination state. Two branches can share a compaction and not its note.
func (m *Machine) surveyedElsewhere() bool {
	c, note := &m.carry, m.branch.Note
	if note == nil || note == c.note {
		return false
	}
	c.note = note
	return !reflect.DeepEqual(note.Coordination, c.coordination)
}

func (m *Machine) recordSpec() protocol.RecordSpec {
	terms := m.carry.terms
	spec := protocol.RecordSpec{
		AsOf: terms.compaction, FirstKept: m.branch.FirstKept, Survey: m.branch.Note == nil,
		Options: protocol.RecordOptions{BudgetTokens: terms.budget, Pins: m.branch.CarriedPins, Recall: terms.recall},
	}
	if note := m.branch.Note; note != nil {
		spec.Options.Coordination = note.Coordination
	}
	return spec
}

func (m *Machine) recordBuilt(event protocol.RecordBuilt) {
	if c := &m.carry; c.id != 0 && event.ID == c.id {
		c.id, c.built, c.stats, c.coordination = 0, true, event.Stats, event.Coordination.Carried()
	}
}

func (m *Machine) writeNote() {
	c := &m.carry
	if !c.built || c.terms.compaction == "" || c.terms.compaction != m.branch.Outline.Base || m.branch.Note != nil {
		return
	}
	row := m.branch.Ledger.Last()
	m.persist(stored.Entry{Note: &stored.Note{
		Compaction: c.terms.compaction, By: row.By, WaitedMs: row.WaitedMs,
		BudgetTokens: c.terms.budget, Recall: c.terms.recall, Coordination: c.coordination,
	}})
}

func (m *Machine) giveReceipt() {
	c := &m.carry
	if !c.witnessed() || c.terms.budget == 0 {
		return
	}
	wait := "No wait."
	if *c.waitedMs > 0 {
		wait = "Waited " + display.Duration(*c.waitedMs) + "."
	}
	m.inform(fmt.Sprintf("Kept verbatim: %d of %d of your messages%s. %s", c.stats.Verbatim, c.stats.Messages, extras(c.stats), wait))
}

// extras continues a count of verbatim messages with whatever else the record holds.
func extras(stats protocol.RecordStats) string {
	text := ""
	if stats.Clipped > 0 {
		text += fmt.Sprintf(", %d more clipped", stats.Clipped)
	}
	if stats.Pins > 0 {
		text += ", " + display.Count(stats.Pins, "pin")
	}
	return text
}
