package policy

import (
	"slices"

	"pi-compact-ahead/policy/recall"
	"pi-compact-ahead/policy/stored"
)

// checkRecall catches up with the active tools, which Pi restores from the
// conversation on a resume and after /tree. We bring recall back only if we
// withdrew it: otherwise the user or another extension chose the tools.
func (m *Machine) checkRecall(tools []string) {
	active := slices.Contains(tools, recall.ToolName)
	withdrawn := !active && (!m.shown.recall || m.branch.NoRecall)
	m.shown.recall = !withdrawn
	m.setup.recallActive = m.setup.settings.Recall && (active || withdrawn)
}

// noteRecall stores a change of the setting in the turn in which Pi stores the change of tools.
func (m *Machine) noteRecall() {
	if on := m.setup.settings.Recall; m.setup.done && m.branch.NoRecall == on {
		m.persist(stored.Entry{Recall: &on})
	}
}
