package compaction

import "pi-compact-ahead/policy/protocol"

// hooks is what the host was last told to do around turns and requests, so that it hears only of changes.
type hooks struct {
	watching bool
	trim     protocol.Trim
}

// WatchTurns has the host report the ends of turns, or stop.
func (t *Tracker) WatchTurns(on bool) {
	if on != t.hooks.watching {
		t.hooks.watching = on
		t.out.Add(protocol.WatchTurns{On: on})
	}
}

// Trim has the host send requests as if a compaction had been made, or stop.
func (t *Tracker) Trim(trim protocol.Trim) {
	if trim != t.hooks.trim {
		t.hooks.trim = trim
		t.out.Add(trim)
	}
}
