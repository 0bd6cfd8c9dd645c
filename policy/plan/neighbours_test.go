package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
)

func TestBesideOtherExtensions(t *testing.T) {
	rows[plan.CommitWait]{
		{"a veto holds for a retained window", facts{size(120), checkpoint(80), vetoedAt(105), turnEnds}, plan.Vetoed},
		{"and no longer", facts{size(125), checkpoint(80), vetoedAt(105), turnEnds}, plan.CommitDue},
		{"or until the user asks", facts{size(100), checkpoint(80), vetoedAt(100), now}, plan.UntilTurnEnd},
		{"another's summary waits for our threshold", facts{size(100), replaces, turnEnds}, plan.BelowThreshold},
		{"is called for above it", facts{size(105), replaces, turnEnds}, plan.CommitDue},
		{"before a run too", facts{size(105), replaces, prompted}, plan.CommitDue},
		{"but only once", facts{size(105), replaces, satisfied, turnEnds}, plan.AlreadyCompacted},
		{"and not while we are off", facts{size(105), replaces, switchedOff, turnEnds}, plan.NoCheckpoint},
		{"nor under settle, which asks Pi after the run", facts{size(105), replaces, settle, turnEnds}, plan.UntilSettled},
		{"a checkpoint in hand is still offered", facts{ready, replaces, satisfied, turnEnds}, plan.CommitDue},
		{"nor where Pi ignores a lowered window", facts{size(105), replaces, oldPi, loweringMissed, runEnds}, plan.NothingToCompact},
		{"a stand-in is stored at any size", facts{size(50), checkpoint(30), drops, standingIn, turnEnds}, plan.CommitDue},
		{"whatever request waits for the only slot", facts{ready, drops, standingIn, asked, oneSlot, turnEnds}, plan.CommitDue},
		{"unless it has gone", facts{size(50), drops, standingIn, turnEnds}, plan.NoCheckpoint},
	}.check(t, commitWait)
}
