package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

func method(p plan.Plan) plan.CommitMethod { return p.Commit.Method }

func edits(id string) fact {
	return at(protocol.TurnEnded{Stop: protocol.StopToolUse, Edited: []string{id}})
}

func TestHowACheckpointReachesPi(t *testing.T) {
	table := rows[plan.CommitMethod]{
		{"at a turn's end", facts{ready, turnEnds}, plan.LowerWindow},
		{"on old Pi too", facts{ready, oldPi, turnEnds}, plan.LowerWindow},
		{"before a run", facts{ready, prompted}, plan.LowerWindow},
		{"for another extension's summary, however long the prompt", facts{size(170), replaces, prompted}, plan.LowerWindow},
		{"but not on old Pi", facts{ready, oldPi, prompted}, plan.NoCommit},
		{"nor for a prompt that steers a run", facts{ready, at(protocol.Prompted{})}, plan.NoCommit},
		{"nor for a very long one", facts{ready, incoming(130), prompted}, plan.NoCommit},
		{"nor after a reply that was cut off", facts{ready, lastReply(protocol.StopLength), prompted}, plan.NoCommit},
		{"not after a reply that failed", facts{ready, at(protocol.TurnEnded{Stop: protocol.StopError})}, plan.NoCommit},
		{"not beside another draft", facts{ready, at(protocol.TurnEnded{Stop: protocol.StopDone, Contested: true})}, plan.NoCommit},
		{"not beside an edit of what it covers", facts{ready, edits("r15")}, plan.NoCommit},
		{"beside an edit of what is kept", facts{ready, edits("a16")}, plan.LowerWindow},
		{"for a virtual model", facts{ready, virtual, turnEnds}, plan.Draft},
		{"without a reserve", facts{ready, noReserve, turnEnds}, plan.Draft},
		{"with Pi's compaction off", facts{ready, due(stored.ByNow), piOff, turnEnds}, plan.Draft},
		{"where Pi would find nothing to compact", facts{ready, due(stored.ByNow), keeps(110), turnEnds}, plan.Draft},
		{"after a lowered window was missed", facts{ready, loweringMissed, turnEnds}, plan.Draft},
		{"where another extension drops summaries", facts{ready, drops, turnEnds}, plan.Draft},
		{"for a message of doompi-autocompact", facts{size(105), doomMessage, turnEnds}, plan.Draft},
		{"no draft follows a veto", facts{size(125), checkpoint(80), virtual, vetoedAt(105), turnEnds}, plan.NoCommit},
		{"no draft keeps nothing", facts{size(105), checkpoint(105), virtual, turnEnds}, plan.NoCommit},
		{"no draft can hold another extension's summary", facts{size(105), replaces, virtual, turnEnds}, plan.NoCommit},
		{"after a run on old Pi", facts{ready, oldPi, runEnds}, plan.AskPi},
		{"where a newer summary is waited for, even past Pi's trigger", facts{size(185), checkpoint(80), job(stored.ByAhead, 160), oldPi, runEnds}, plan.NoCommit},
		{"unless it has found nothing to compact", facts{ready, oldPi, exhausted, runEnds}, plan.NoCommit},
		{"not beside an edit of the first prompt", facts{ready, edits("u0")}, plan.NoCommit},
		{"beside an edit of an entry that is not in the context", facts{ready, edits("gone")}, plan.LowerWindow},
	}
	table.check(t, method)
	requireEach(t, "route.go", "CommitMethod", table, answersToPi)
}

func TestTheLoweredWindow(t *testing.T) {
	const margin = 16_384 / 2
	dense := func(s *plan.Situation) { s.Run.Size += 3000 }
	rows[tokens.Count]{
		{"in a run Pi counts the tool results too", facts{ready, dense, turnEnds}, 108_000 + margin},
		{"between runs it goes by the last reply", facts{ready, lastReply(protocol.StopDone), prompted}, 100_100 + margin},
		{"beside an edit, by its own estimate", facts{ready, dense, edits("r20")}, 105_000 + margin},
		{"after one too", facts{ready, dense, adds(protocol.Entry{Kind: protocol.EntryEdit, Ref: "r20", Tokens: 900}), turnEnds}, 101_000 + margin},
		{"it is never raised", facts{size(195), checkpoint(170), turnEnds}, 200_000},
	}.check(t, func(p plan.Plan) tokens.Count { return p.Commit.Window })
}

func TestWhoseCompactionALoweredWindowIs(t *testing.T) {
	rows[stored.Origin]{
		{"the checkpoint's", facts{ready, due(stored.ByNow), turnEnds}, stored.ByNow},
		{"without one, the strategy's", facts{size(185), ladder, replaces, turnEnds}, stored.ByLadder},
	}.check(t, func(p plan.Plan) stored.Origin { return p.Commit.By })
}
