package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

func TestWhyASummaryIsAborted(t *testing.T) {
	writing := all(size(85), job(stored.ByAhead, 80))
	rows[stored.Reason]{
		{"not for a turn", facts{writing, turnStarts}, ""},
		{"the conversation is left", facts{writing, closed}, stored.Closed},
		{"/auto-compact off", facts{size(85), job(stored.ByNow, 60), commanded(plan.TurnOff, "")}, stored.TurnedOff},
		{"an extension that we replace appears", facts{writing, rival}, stored.TurnedOff},
		{"Pi's compaction is switched off", facts{writing, piOff}, stored.TurnedOff},
		{"which leaves the user's own request alone", facts{size(85), job(stored.ByNow, 60), piOff}, ""},
		{"a move to where we were off", facts{writing, switchedOff, moved}, stored.LeftBranch},
		{"/compact", facts{writing, piWaits(stored.ByCommand)}, stored.CompactCommand},
		{"Escape while Pi waits", facts{writing, piWaits(stored.ByThreshold), at(protocol.WaitAborted{})}, stored.Escaped},
		{"but not once it has gone on", facts{writing, at(protocol.WaitAborted{})}, ""},
		{"/auto-compact now", facts{writing, now}, stored.Replaced},
		{"a prompt needs the only slot", facts{writing, oneSlot, prompted}, stored.GaveWay},
		{"a turn does", facts{writing, oneSlot, turnStarts}, stored.GaveWay},
		{"a run has it between two chunks", facts{writing, betweenChunks, oneSlot}, stored.GaveWay},
		{"but not while Pi waits for them", facts{writing, betweenChunks, oneSlot, piWaits(stored.ByThreshold)}, ""},
		{"an older checkpoint saves Pi a wait", facts{size(185), checkpoint(80), job(stored.ByAhead, 160), turnEnds}, stored.Superseded},
		{"Pi compacts during a redo", facts{size(85), job(stored.ByRedo, 60), byThreshold}, stored.Superseded},
		{"but a turn leaves a redo alone", facts{size(85), job(stored.ByRedo, 60), turnStarts}, ""},
		{"the checkpoint that it builds on is edited", facts{size(105), checkpoint(80), job(stored.ByAhead, 85), at(protocol.Edited{Target: "r15", Original: summaryText, Text: "new"})}, stored.Revised},
	}.check(t, func(p plan.Plan) stored.Reason { return p.Summary.Cancel })
}

func TestWhenTheUsersRequestIsWithdrawn(t *testing.T) {
	rows[bool]{
		{"when the conversation is left", facts{size(85), asked, closed}, true},
		{"not if there is none", facts{size(85), closed}, false},
	}.check(t, func(p plan.Plan) bool { return p.Summary.Withdraw })
}
