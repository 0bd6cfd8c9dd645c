package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

func commitWait(p plan.Plan) plan.CommitWait { return p.Commit.Wait }

// ready is a checkpoint whose time has come.
var ready = all(size(105), checkpoint(80))

func TestWhyNothingIsCompacted(t *testing.T) {
	table := rows[plan.CommitWait]{
		{"a turn ends over the threshold", facts{ready, turnEnds}, plan.CommitDue},
		{"without a checkpoint", facts{size(105), turnEnds}, plan.NoCheckpoint},
		{"while off", facts{ready, switchedOff, turnEnds}, plan.SetAside},
		{"unless the user asked for it", facts{ready, due(stored.ByNow), switchedOff, turnEnds}, plan.CommitDue},
		{"at the threshold", facts{size(100), checkpoint(80), turnEnds}, plan.BelowThreshold},
		{"soon after a veto", facts{ready, vetoedAt(100), turnEnds}, plan.Vetoed},
		{"soon after an undo", facts{ready, undoneAt(90), turnEnds}, plan.AfterRevision},
		{"a retained window later", facts{ready, undoneAt(85), turnEnds}, plan.CommitDue},
		{"a newer summary is coming", facts{ready, job(stored.ByAhead, 85), turnEnds}, plan.BetterSummary},
		{"or will with the next turn", facts{size(170), checkpoint(80), prompted}, plan.BetterSummary},
		{"Pi compacts", facts{ready, piCompacts}, plan.PiIsCompacting},
		{"Pi is about to", facts{size(185), checkpoint(160), turnStarts}, plan.PiFirst},
		{"and a veto has just run out", facts{size(185), checkpoint(160), vetoedAt(165)}, plan.PiFirst},
		{"between runs", facts{ready, idle}, plan.UntilPrompt},
		{"in a turn", facts{ready}, plan.UntilTurnEnd},
		{"between runs on old Pi", facts{ready, idle, oldPi}, plan.UntilTurnEnd},
		{"between runs of a virtual model", facts{ready, idle, virtual}, plan.UntilTurnEnd},
		{"old Pi has missed the lowered window", facts{ready, oldPi, loweringMissed}, plan.UntilSettled},
		{"and has found nothing to compact", facts{ready, oldPi, loweringMissed, exhausted}, plan.NothingToCompact},
		{"a veto rules out the draft that a virtual model needs", facts{size(125), checkpoint(80), virtual, vetoedAt(105)}, plan.NothingToCompact},
		{"under settle, someone has compacted", facts{size(105), settle, satisfied, runEnds}, plan.AlreadyCompacted},
	}
	table.check(t, commitWait)
	requireEach(t, "commit.go", "CommitWait", table)
}

func TestWhenTurnsAreWatched(t *testing.T) {
	rows[bool]{
		{"not without a checkpoint", facts{size(105)}, false},
		{"with one that may be due at the turn's end", facts{size(85), checkpoint(80)}, true},
		{"however far off the threshold is", facts{size(75), checkpoint(50)}, true},
		{"but not for a run's last turn", facts{size(85), checkpoint(80), lastTurn}, false},
		{"unless it is due", facts{ready, lastTurn}, true},
		{"to lower the window on old Pi", facts{ready, oldPi}, true},
		{"but not once it has missed one", facts{ready, oldPi, loweringMissed}, false},
		{"for another extension's summary, near the threshold", facts{size(80), replaces}, true},
		{"and no sooner", facts{size(75), replaces}, false},
	}.check(t, func(p plan.Plan) bool { return p.Host.WatchTurns })
}

func TestWhenACheckpointIsReady(t *testing.T) {
	rows[bool]{
		{"below the threshold", facts{size(85), checkpoint(80)}, true},
		{"after a veto", facts{ready, vetoedAt(100)}, true},
		{"not while it is set aside", facts{ready, switchedOff}, false},
		{"nor for another extension's summary", facts{size(105), replaces}, false},
	}.check(t, func(p plan.Plan) bool { return p.Commit.Ready })
}
