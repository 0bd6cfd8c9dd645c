package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
)

func TestNow(t *testing.T) {
	focused := commanded(plan.CompactNow, "the tests")
	table := rows[plan.NowAnswer]{
		{"at any other moment", facts{size(50), turnStarts}, plan.NotAsked},
		{"below the threshold", facts{size(50), now}, plan.NowAccepted},
		{"whatever the switches say", facts{size(50), switchedOff, piOff, now}, plan.NowAccepted},
		{"beside an extension that we replace", facts{size(50), rival, now}, plan.NowOff},
		{"once closed", facts{size(50), closed, now}, plan.NowOff},
		{"without a model", facts{size(50), window(0), now}, plan.NowNoModel},
		{"while Pi compacts", facts{size(50), piCompacts, now}, plan.NowPiCompacts},
		{"where another extension summarizes", facts{size(50), replaces, now}, plan.NowLeftToNeighbour},
		{"inside the retained window", facts{size(20), now}, plan.NowNothingOld},
		{"with a checkpoint that needs nothing more", facts{size(50), checkpoint(30), now}, plan.NowAccepted},
		{"with a focus and nothing to read", facts{size(20), checkpoint(10), focused}, plan.NowNothingOld},
	}
	table.check(t, func(p plan.Plan) plan.NowAnswer { return p.Now })
	requireEach(t, "now.go", "NowAnswer", table)
}
