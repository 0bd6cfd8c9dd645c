package policy

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
)

// freshReplies is how long the footer reports a compaction.
const freshReplies = 3

// shown is what the host was last told, so that it hears only of changes.
type shown struct {
	watching bool
	recall   bool
	footer   string
	trim     protocol.Trim
}

func (m *Machine) updateHost() {
	m.reportUnreadable()
	next := shown{
		watching: m.setup.host.Drafts && m.mayCommit() && !m.quietEnd,
		recall:   m.setup.settings.Recall,
		footer:   m.footer(),
		trim:     m.trim(),
	}
	if next.watching != m.shown.watching {
		m.emit(protocol.WatchTurns{On: next.watching})
	}
	if next.recall != m.shown.recall {
		m.emit(protocol.OfferRecall{On: next.recall})
	}
	if next.trim != m.shown.trim {
		m.emit(next.trim)
	}
	if next.footer != m.shown.footer {
		m.emit(protocol.SetFooter{Text: next.footer})
	}
	m.shown = next
}

// trim keeps a summary by doompi-autocompact in each request exactly once.
func (m *Machine) trim() protocol.Trim {
	switch {
	case m.setup.rival == doomPiPackage:
		return protocol.Trim{}
	case m.branch.Marker != "":
		return protocol.Trim{Marker: m.branch.Marker, FirstKept: m.branch.Outline.FirstKept(m.branch.Cut())}
	default:
		return protocol.Trim{Omit: m.branch.RedundantMarker()}
	}
}

func (m *Machine) footer() string {
	if !m.setup.host.UI || !m.setup.settings.Footer || m.window == 0 {
		return ""
	}
	progress := ""
	switch {
	case m.job != nil:
		progress = " · summarizing"
	case m.mayCommit():
		progress = " · summary ready"
	case m.carry.witnessed() && m.branch.Replies-m.branch.Ledger.Last().Reply < freshReplies:
		last := m.branch.Ledger.Last()
		return "compacted " + display.Round(last.Before) + " → ~" + display.Round(last.After)
	}

	l := m.limits()
	switch down := m.standingDown(); {
	case progress != "" && m.commitsWhenReady():
		return "compact next" + progress
	case down == stateBelowFloor:
		return ""
	case down != "":
		return "auto-compact off"
	case m.setup.settings.Strategy == config.Ladder:
		pass := m.nextPass()
		return passLabel(pass) + " at " + display.Percent(l.passes[pass-1], m.window, 0) + progress
	default:
		return "compact at " + display.Percent(l.commit, m.window, 0) + progress
	}
}

// commitsWhenReady says that the summary in hand or in flight waits for no threshold.
func (m *Machine) commitsWhenReady() bool {
	if m.job != nil {
		return m.job.due
	}
	return m.mayCommit() && m.branch.Checkpoint.Due
}

func (m *Machine) notify(level protocol.Level, text string) {
	m.emit(protocol.Notify{Level: level, Text: display.Plain(text)})
}

// inform says something that nobody asked for, and that is not worth a line on stderr.
func (m *Machine) inform(text string) {
	if m.setup.host.UI {
		m.notify(protocol.Info, text)
	}
}

func (m *Machine) warnOnce(key, text string) {
	if !m.said[key] {
		m.said[key] = true
		m.notify(protocol.Warning, "Auto-compact: "+text)
	}
}
