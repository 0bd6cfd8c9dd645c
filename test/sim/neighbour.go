package sim

import "pi-compact-ahead/policy/protocol"

// verdict is what session_before_compact comes to, once every extension has had its say.
type verdict struct {
	// ours is our own answer, if we were asked.
	ours protocol.Release
	// neighbour is the other extension's answer, if that prevails.
	neighbour Means
}

// askExtensions is Pi's emit: the first cancel ends it, and otherwise the last answer wins.
func (w *world) askExtensions(c *compaction) (v verdict) {
	if w.neighbour.First {
		if v.neighbour = w.neighbour.Answers; v.neighbour == Veto {
			return v
		}
	}
	if v.ours = w.hold(c); v.ours != (protocol.Release{}) {
		v.neighbour = ""
	}
	if v.ours.Cancel {
		return v
	}
	if !w.neighbour.First && w.neighbour.Answers != "" {
		v.neighbour = w.neighbour.Answers
		return v
	}
	for _, means := range []Means{Veto, Override, Nothing} {
		if w.intrudes(means) {
			v.neighbour = means
		}
	}
	return v
}

// intrudes says, once, that another extension is to compact by these means.
func (w *world) intrudes(means Means) bool {
	if w.foreign != means {
		return false
	}
	w.foreign = ""
	return true
}
