package policy

import (
	"fmt"
	"slices"

	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// observe brings the machine up to date with the branch, which is the only
// sure witness of compactions and edits, whoever made them.
func (m *Machine) observe(in protocol.Input) {
	m.now, m.window = in.Now, protocol.Bounded(in.Window)
	if in.Whole {
		m.restore(in.Entries)
	} else {
		m.follow(in.Entries)
	}

	switch reported, ok := m.branch.Reported(); {
	case m.window == 0:
		m.tokens = unknown
	case in.Tokens != nil:
		m.tokens = protocol.Bounded(*in.Tokens)
	case ok:
		m.tokens = reported
	case m.branch.Answered || m.branch.Outline.Base == "":
		// Some providers never report usage, and after a compaction Pi then has no figure for good.
		m.tokens = m.branch.Outline.Total() + m.carry.stats.Tokens
	default:
		m.tokens = unknown
	}
	if m.tokens != unknown && m.tokens <= m.limits().threshold {
		m.crossing = armed
	}
}

func (m *Machine) follow(entries []protocol.Entry) {
	for _, entry := range entries {
		m.branch.Add(entry)
		switch entry.Kind {
		case protocol.EntryUser:
			m.pending = max(0, m.pending-protocol.Bounded(entry.Tokens))
		case protocol.EntryCompaction:
			m.compacted()
		case protocol.EntryEdit:
			if m.job != nil && m.jobCut() == 0 {
				m.cancelJob("context edited")
			}
		case protocol.EntryDoomMarker:
			m.foundRival(doomPiPackage)
		default:
		}
	}
}

// restore starts again from a whole branch, keeping the work that still holds on it.
func (m *Machine) restore(entries []protocol.Entry) {
	left := m.branch
	m.branch = branch.New()
	for _, entry := range entries {
		m.branch.Add(entry)
	}
	m.crossing = armed
	m.cycle.request = nil
	if m.branch.Outline.Base != left.Outline.Base {
		m.cycle, m.carry.waitedMs = cycle{}, nil
	}
	// A job's pieces build on the checkpoint and on each other, all of which lie inside its coverage.
	if m.job != nil && (m.jobCut() == 0 || !m.wanted(m.job.by)) {
		m.cancelJob("/tree")
	}

	checkpoint := left.Checkpoint
	// After a move forward, the branch itself says what became of the checkpoint.
	forward := func(entry protocol.Entry) bool { return entry.ID == left.Outline.ID(left.Outline.Len()-1) }
	if checkpoint == nil || left.Marker != "" || slices.ContainsFunc(entries, forward) {
		return
	}
	switch cut := m.branch.Outline.CutOf(checkpoint.Coverage); {
	case cut == 0:
		m.persist(stored.Entry{Discarded: &stored.Discarded{Reason: "/tree", Cost: checkpoint.Cost}})
	// A job may build on the checkpoint, and then takes over its cost.
	case cut > m.branch.Cut(), m.job != nil && checkpoint.Summary != m.branch.Checkpoint.Summary:
		m.persist(stored.Entry{Checkpoint: checkpoint})
	}
}

// compacted opens a new cycle.
func (m *Machine) compacted() {
	row := m.branch.Ledger.Last()
	row.WaitedMs = new(int64)
	if m.pi.phase != piFree {
		*row.WaitedMs = m.pi.waited(m.now)
		if row.By == stored.ByOther {
			row.By = m.pi.by
		}
	}
	m.carry.waitedMs, m.carry.receiptOwed = row.WaitedMs, true
	m.carry.noteDue, m.carry.receiptDue = false, false

	m.cancelJob("superseded")
	m.release(nil)
	m.pi.phase = piFree
	m.cycle, m.crossing = cycle{}, satisfied
	if row.By.Ours() {
		m.emit(protocol.Announce{
			EntryID: m.branch.Outline.Base, FirstKeptEntryID: m.branch.FirstKept,
			By: string(row.By), TokensBefore: row.Before, TokensAfter: row.After,
		})
	}
}

func (m *Machine) reportUnreadable() {
	if err := m.branch.Unreadable; err != nil {
		m.warnOnce("unreadable", fmt.Sprintf("one of our entries in this conversation %v, and is ignored. No message is affected.", err))
	}
}
