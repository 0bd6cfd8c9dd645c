package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

func TestWhichPassStarts(t *testing.T) {
	rows[int]{
		{"none before the first", facts{ladder, size(50), turnStarts}, 0},
		{"the first", facts{ladder, size(110), turnStarts}, 1},
		{"but once", facts{ladder, size(110), checkpoint(80), ofPass(1), turnStarts}, 0},
		{"the highest that is due", facts{ladder, size(165), turnStarts}, 2},
		{"or a lower one, if its tries are used up", facts{ladder, size(165), usedUp(2), turnStarts}, 1},
		{"the last, for a waiting Pi", facts{ladder, size(185), checkpoint(140), ofPass(2), byThreshold}, 3},
		{"unless the checkpoint leaves it nothing to add", facts{ladder, size(185), checkpoint(185), ofPass(2), byThreshold}, 0},
		{"but not just after a failure", facts{ladder, size(185), justFailed, byThreshold}, 0},
		{"nor after a veto", facts{ladder, size(185), vetoedAt(165), byThreshold}, 0},
		{"nor for Pi to drop", facts{ladder, size(185), drops, byOverflow}, 0},
	}.check(t, func(p plan.Plan) int {
		if p.Summary.Start == nil {
			return 0
		}
		return p.Summary.Start.Pass
	})
}

func TestWhenTheLadderCommits(t *testing.T) {
	rows[plan.CommitWait]{
		{"a pass waits for the next", facts{ladder, size(165), checkpoint(140), ofPass(2), turnEnds}, plan.SetAside},
		{"unless the model has said so", facts{ladder, size(165), checkpoint(140), ofPass(2), due(stored.ByLadder), turnEnds}, plan.CommitDue},
	}.check(t, commitWait)
}
