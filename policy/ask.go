package policy

import (
	"strings"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
)

// crossing is what has been done about the context being over the threshold.
type crossing int

const (
	armed     crossing = iota
	satisfied          // someone compacted
	exhausted          // Pi found nothing to compact
)

// askPi has Pi compact a settled conversation: always under settle, and to
// commit a checkpoint on a Pi without drafts. It says whether it did.
func (m *Machine) askPi() bool {
	if m.pi.busy() || m.closed {
		return false
	}
	if !m.setup.host.Drafts && m.commitDue() && m.crossing != exhausted {
		if m.prepare(); m.job != nil {
			return false
		}
	} else {
		over := m.tokens > m.limits().threshold && m.crossing == armed
		if !over || m.setup.settings.Strategy != config.Settle || m.standingDown() != "" || m.job != nil {
			return false
		}
		m.inform("Context usage reached " + display.Percent(m.tokens, m.window, 1) + "; compacting automatically.")
	}
	m.pi = piState{phase: piAsked, ask: m.nextID(), since: m.now}
	m.emit(protocol.Compact{ID: m.pi.ask})
	return true
}

func (m *Machine) compactReturned(event protocol.CompactReturned) {
	if m.pi.ask == 0 || event.ID != m.pi.ask {
		return
	}
	m.release(nil)
	m.pi = piState{}
	m.carry.receiptDue = true
	switch {
	case event.Error == "":
	// Pi tells these apart from failures only by their text.
	case strings.Contains(event.Error, "Nothing to compact"), strings.Contains(event.Error, "Already compacted"):
		m.crossing = exhausted
	default:
		m.crossing = armed
		m.notify(protocol.Error, "Auto-compaction failed: "+event.Error)
	}
}
