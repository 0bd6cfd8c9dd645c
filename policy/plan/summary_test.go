package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

func TestWhyNoSummaryStarts(t *testing.T) {
	table := rows[plan.SummaryWait]{
		{"a turn starts at 80K", facts{size(80), turnStarts}, plan.SummaryDue},
		{"a run ends there", facts{size(80), runEnds}, plan.SummaryDue},
		{"a conversation is opened near Pi's limit", facts{size(165), opened}, plan.SummaryDue},
		{"a job is under way", facts{size(80), job(stored.ByAhead, 80), turnStarts}, plan.Writing},
		{"we are off", facts{size(80), switchedOff, turnStarts}, plan.SummariesOff},
		{"the user asks all the same", facts{size(50), switchedOff, now}, plan.SummaryDue},
		{"another extension summarizes", facts{size(80), replaces, turnStarts}, plan.LeftToNeighbour},
		{"so even under settle an outgrown checkpoint is left", facts{size(170), checkpoint(80), due(stored.ByNow), settle, replaces, turnStarts}, plan.LeftToNeighbour},
		{"the checkpoint was vetoed", facts{size(170), checkpoint(80), vetoedAt(105), turnStarts}, plan.AwaitsConsent},
		{"a veto without a checkpoint", facts{size(170), vetoedAt(105), turnStarts}, plan.SummaryDue},
		{"the user has just undone a compaction", facts{size(105), undoneAt(90), turnStarts}, plan.UserRevised},
		{"but Pi's trigger is near", facts{size(170), undoneAt(165), turnStarts}, plan.SummaryDue},
		{"the size is unknown", facts{size(80), sizeUnknown, turnStarts}, plan.SizeUnknown},
		{"a message of doompi-autocompact trims the requests", facts{size(170), doomMessage, turnStarts}, plan.SizeUnknown},
		{"under settle", facts{size(105), settle, turnStarts}, plan.LeftToPi},
		{"under settle, at an unknown size", facts{size(105), settle, sizeUnknown, turnStarts}, plan.LeftToPi},
		{"below 80K", facts{size(75), turnStarts}, plan.TooEarly},
		{"the checkpoint will do", facts{size(95), checkpoint(80), turnStarts}, plan.UpToDate},
		{"it has been outgrown", facts{size(170), checkpoint(80), turnStarts}, plan.SummaryDue},
		{"and was brought up to date once already", facts{size(170), checkpoint(80), refreshed, turnStarts}, plan.UpToDate},
		{"or stands in for a compaction", facts{size(170), checkpoint(80), standingIn, turnStarts}, plan.UpToDate},
		{"a compaction has just left it this large", facts{size(110), baseline(105), turnStarts}, plan.TooLittleNew},
		{"or at the threshold", facts{size(105), baseline(100), turnStarts}, plan.SummaryDue},
		{"a paste would stay, and be written to the cache again", facts{economy, size(50), pastes(400), turnStarts}, plan.KeepsTooMuch},
		{"the tries are used up", facts{size(80), usedUp(0), turnStarts}, plan.GivenUp},
		{"which is said before all else", facts{size(75), usedUp(0), turnStarts}, plan.GivenUp},
		{"unless there is a checkpoint", facts{size(95), checkpoint(80), usedUp(0), turnStarts}, plan.UpToDate},
		{"also to bring a checkpoint up to date", facts{size(170), checkpoint(80), usedUp(0), turnStarts}, plan.GivenUp},
		{"Pi keeps nearly all", facts{size(185), keeps(180), turnStarts}, plan.TooLittleOld},
		{"several were cut short just now", facts{size(85), interruptedAt(80), turnStarts}, plan.Interrupted},
		{"or a while ago", facts{size(90), interruptedAt(80), turnStarts}, plan.SummaryDue},
		{"one has just failed", facts{size(80), justFailed, turnStarts}, plan.RetryLater},
		{"Pi compacts", facts{size(80), piCompacts}, plan.PiCompacts},
		{"or is about to be asked to", facts{size(105), settle, asked, runEnds}, plan.PiCompacts},
		{"the agent has the only slot", facts{size(80), oneSlot, turnStarts}, plan.UntilIdle},
		{"and has let go of it", facts{size(80), oneSlot, runEnds}, plan.SummaryDue},
		{"it is idle, but this is no moment to start", facts{size(80), oneSlot, idle}, plan.UntilIdle},
		{"between turns", facts{size(80)}, plan.UntilTurn},
		{"an outgrown checkpoint is about to be committed", facts{size(170), checkpoint(80), turnEnds}, plan.SummaryDue},
		{"but Pi would make the user wait for a newer one", facts{size(185), checkpoint(80), turnEnds}, plan.UntilTurn},
		{"or a prompt would", facts{size(170), checkpoint(80), prompted}, plan.UntilTurn},
		{"a turn ends without a checkpoint", facts{size(105), turnEnds}, plan.UntilTurn},
		{"the user asks in vain", facts{size(80), checkpoint(80), window(0), asked, now}, plan.UntilTurn},
		{"the user asks, and the checkpoint needs nothing more", facts{size(50), checkpoint(30), now}, plan.UpToDate},
		{"a run ends without a UI", facts{size(80), noUI, runEnds}, plan.UntilTurn},
		{"a run is aborted", facts{size(80), idle, at(protocol.Settled{Idle: true, Aborted: true})}, plan.UntilTurn},
		{"as old Pi shows only by the reply", facts{size(80), lastReply(protocol.StopAborted), runEnds}, plan.UntilTurn},
		{"a conversation is opened far from Pi's limit", facts{size(160), opened}, plan.UntilTurn},
		{"or without a UI", facts{size(165), noUI, opened}, plan.UntilTurn},
		{"or a run has begun already", facts{size(165), at(protocol.Opened{})}, plan.UntilTurn},
		{"the checkpoint leaves over a fifth of the threshold free", facts{size(150), checkpoint(80), promptOf(4997), turnStarts}, plan.UpToDate},
		{"or just a fifth", facts{size(150), checkpoint(80), promptOf(4998), turnStarts}, plan.SummaryDue},
		{"or will by the time the threshold is reached", facts{size(95), checkpoint(25), turnStarts}, plan.SummaryDue},
		{"8K have been added to what a compaction left", facts{size(110), baseline(102), turnStarts}, plan.SummaryDue},
		{"or since several were cut short", facts{size(90), interruptedAt(82), turnStarts}, plan.SummaryDue},
		{"the user asks after several were cut short", facts{size(85), interruptedAt(80), now}, plan.SummaryDue},
		{"or after the tries are used up", facts{size(85), usedUp(0), now}, plan.SummaryDue},
		{"exactly 8K are old enough", facts{pastes(8), pastes(20), compactAt(25_000), turnStarts}, plan.SummaryDue},
		{"a small window is opened an eighth under Pi's limit", facts{size(60), windowOf(96_384), measures(70_000), opened}, plan.UntilTurn},
		{"or nearer", facts{size(60), windowOf(96_384), measures(70_001), opened}, plan.SummaryDue},
		{"an undo has yet to be stored, however near the trigger", facts{size(170), compactions(1), undone(1), turnStarts}, plan.UserRevised},
	}
	table.check(t, summaryWait)
	requireEach(t, "summary.go", "SummaryWait", table)
}

func summaryWait(p plan.Plan) plan.SummaryWait { return p.Summary.Wait }

// stretch is the cuts between which the summary that starts lies.
type stretch struct{ from, to int }

func started(p plan.Plan) stretch {
	if order := p.Summary.Start; order != nil {
		return stretch{order.From, order.Cut}
	}
	return stretch{}
}

func TestWhatASummaryCovers(t *testing.T) {
	rows[stretch]{
		{"a request leaves the retained window", facts{size(50), now}, stretch{0, cutAt(30)}},
		{"it builds on the checkpoint", facts{size(70), checkpoint(30), now}, stretch{cutAt(30), cutAt(50)}},
		{"but not with a focus", facts{size(70), checkpoint(30), commanded(plan.CompactNow, "the tests")}, stretch{0, cutAt(50)}},
		{"nor on one that covers what is to be kept", facts{size(80), checkpoint(80), now}, stretch{0, cutAt(60)}},
	}.check(t, started)
}

func TestWhichSummaryPutsOffACompaction(t *testing.T) {
	rows[bool]{
		{"one that brings a due checkpoint up to date", facts{size(170), checkpoint(80), turnStarts}, true},
		{"not the first", facts{size(170), turnStarts}, false},
		{"nor one that the user asks for", facts{size(170), checkpoint(80), now}, false},
	}.check(t, func(p plan.Plan) bool { return p.Summary.Start.Refresh })
}

func TestACheckpointThatAnswersARequestHasItsCacheMissCountedOnce(t *testing.T) {
	missed := func(s *plan.Situation) { s.Branch.Checkpoint.MissedCache = true }
	promoted := plan.Decide(new(facts{size(50), checkpoint(30), missed, now}.situation())).Summary.Promote

	assert.Equal(t, stored.ByNow, promoted.By)
	assert.False(t, promoted.MissedCache)
}
