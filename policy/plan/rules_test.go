package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
)

func TestOff(t *testing.T) {
	table := rows[plan.OffReason]{
		{"by default", nil, plan.On},
		{"before the configuration", facts{func(s *plan.Situation) { s.Setup.Loaded = false }}, plan.NotRunning},
		{"once closed", facts{closed, rival}, plan.NotRunning},
		{"beside an extension that we replace", facts{rival, switchedOff}, plan.RivalInstalled},
		{"after /auto-compact off", facts{switchedOff, piOff}, plan.SwitchedOff},
		{"by a file", facts{func(s *plan.Situation) { s.Setup.Settings.Enabled = false }, piOff}, plan.DisabledInFile},
		{"for this model", facts{func(s *plan.Situation) { s.Setup.Settings.ExcludedBy = "acme/*" }, piOff}, plan.ModelExcluded},
		{"with Pi's own", facts{piOff}, plan.PiCompactionOff},
		{"where summaries are dropped, and there are no drafts", facts{drops, oldPi}, plan.SummariesDropped},
		{"but not with drafts", facts{drops}, plan.On},
		{"nor under settle, which has none to drop", facts{drops, oldPi, settle}, plan.On},
		{"on a tiny window", facts{window(16)}, plan.WindowTooSmall},
	}
	table.check(t, func(p plan.Plan) plan.OffReason { return p.Off })
	requireEach(t, "rules.go", "OffReason", table)
}
