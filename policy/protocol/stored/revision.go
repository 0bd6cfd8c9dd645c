package stored

import "strings"

// Revision is the user's change to the compaction in force. It holds from the
// next request on, although Pi stores it as a compaction only at a turn's end.
type Revision struct {
	// By is ByUndo, ByRedo or ByEdit. With Dropped, it names the pending change that was given up.
	By      Origin `json:"by"`
	Dropped bool   `json:"dropped,omitempty"`
	// Summary replaces the one in force. An undo has none: it brings back the one before.
	Summary string  `json:"summary,omitempty"`
	Cost    float64 `json:"cost,omitempty"`
	// PutsBack makes a redo the reverse of the last undo. It has no Summary either.
	PutsBack bool `json:"putsBack,omitempty"`
	// InRun says that the next reply may answer a request from before the change.
	InRun bool `json:"inRun,omitempty"`
}

func (r *Revision) complete() bool {
	return r.By.Revises() && (r.Dropped || r.By == ByUndo || r.PutsBack || strings.TrimSpace(r.Summary) != "")
}
