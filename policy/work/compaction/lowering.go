package compaction

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// lowering is a lowered window that Pi has yet to check against.
type lowering struct {
	by stored.Origin
	// atTurnEnd says that Pi is expected to take it. Before a run, it has many reasons not to.
	atTurnEnd bool
}

// LowerWindow makes Pi's own compaction fire, on behalf of an origin.
func (t *Tracker) LowerWindow(to tokens.Count, by stored.Origin, atTurnEnd bool) {
	t.lowering = lowering{by: by, atTurnEnd: atTurnEnd}
	t.out.Add(protocol.LowerWindow{To: int(to)})
}

// WindowRestored notes that the host has taken back any lowered window, as it does whenever it sends the configuration.
func (t *Tracker) WindowRestored() { t.lowering = lowering{} }
