package policy

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/summary"
)

// typicalSummary stands in for the size of a summary that has not arrived.
const typicalSummary = 2000

// mayCommit says whether there is a checkpoint that some turn's end could commit.
func (m *Machine) mayCommit() bool {
	checkpoint := m.branch.Checkpoint
	switch {
	case checkpoint == nil:
		return false
	case checkpoint.Due:
		return m.wanted(checkpoint.By)
	default:
		return m.setup.settings.Strategy == config.Ahead && m.standingDown() == ""
	}
}

// commitDue says whether the checkpoint's time has come.
func (m *Machine) commitDue() bool {
	return m.mayCommit() && (m.branch.Checkpoint.Due || m.tokens > m.limits().commit)
}

// replied stops listening before a run's last turn ends, if there is nothing to commit.
// For a listener Pi rebuilds its messages, and then gives up warming the cache while idle.
func (m *Machine) replied(reply protocol.Entry) {
	if reply.Reported > 0 {
		m.tokens = protocol.Bounded(reply.Reported)
	} else if m.tokens != unknown {
		m.tokens += protocol.Bounded(reply.Tokens)
	}
	m.quietEnd = reply.Calls == 0 && !m.commitDue()
}

func (m *Machine) turnEnded(event protocol.TurnEnded) {
	// After any other stop a compaction would cost Pi its one overflow retry.
	if !protocol.Completed(event.Stop) || event.Contested || !m.setup.host.Drafts || m.pi.busy() || !m.commitDue() {
		return
	}
	for _, id := range event.Edited {
		if i := m.branch.Outline.Index(id); i >= 0 && i < m.branch.Cut() {
			return // the checkpoint is about to be void
		}
	}
	// A better checkpoint is worth waiting for, unless Pi is about to make the user wait for it.
	l := m.limits()
	if urgent := m.tokens > l.trigger && comfortable(m.sizeAfter(m.branch.Cut()), l.trigger); !urgent {
		m.prepare()
		if m.job != nil || m.cycle.request != nil {
			return
		}
	}
	if compaction := m.compaction(); compaction != nil {
		m.cancelJob("superseded")
		m.emit(protocol.Commit{Compaction: *compaction, Omit: m.branch.Marker})
	}
}

// compaction is the checkpoint as Pi will store it, or nil if it no longer holds.
func (m *Machine) compaction() *protocol.Compaction {
	checkpoint, outline := m.branch.Checkpoint, &m.branch.Outline
	cut := outline.CutOf(checkpoint.Coverage)
	if cut == 0 || outline.FirstKept(cut) == "" {
		return nil
	}
	return &protocol.Compaction{
		Summary:   checkpoint.Summary,
		FirstKept: outline.FirstKept(cut),
		Details:   stored.Entry{Committed: &stored.Committed{By: checkpoint.By, Cost: checkpoint.Cost}}.Encode(),
		Usage:     checkpoint.Unbilled,
	}
}

// sizeAfter projects the next request's size after a compaction at cut.
func (m *Machine) sizeAfter(cut int) int {
	outline := &m.branch.Outline
	summarySize := max(outline.Summary, typicalSummary)
	if checkpoint := m.branch.Checkpoint; checkpoint != nil {
		summarySize = summary.Tokens(checkpoint.Summary)
	}
	kept := outline.System + summarySize + outline.Tokens(cut, outline.Len()) + m.pending
	return m.branch.Scaled(kept) + min(m.branch.Said, m.recordBudget())
}
