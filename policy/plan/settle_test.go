package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

func TestSettle(t *testing.T) {
	over := all(settle, size(105))
	rows[plan.CommitMethod]{
		{"a run ends over the threshold", facts{over, runEnds}, plan.AskPi},
		{"at the threshold", facts{settle, size(100), runEnds}, plan.NoCommit},
		{"a turn ends", facts{over, turnEnds}, plan.NoCommit},
		{"another run has begun", facts{over, at(protocol.Settled{})}, plan.NoCommit},
		{"while off", facts{over, switchedOff, runEnds}, plan.NoCommit},
		{"while Pi compacts", facts{over, piCompacts, runEnds}, plan.NoCommit},
		{"while the user's request is written", facts{over, job(stored.ByNow, 85), runEnds}, plan.NoCommit},
		{"while its result waits for the next prompt", facts{over, checkpoint(85), due(stored.ByNow), runEnds}, plan.AskPi},
		{"after a veto", facts{over, vetoedAt(100), runEnds}, plan.NoCommit},
		{"another strategy's checkpoint is not used", facts{over, checkpoint(85), byThreshold}, plan.StepAside},
	}.check(t, method)
}
