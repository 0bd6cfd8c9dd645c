package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/preload"
)

// onLocal is a local server that has one slot.
func onLocal(s *plan.Situation) {
	oneSlot(s)
	s.Setup.Server, s.Setup.Wire.API = config.Local, protocol.Completions
}

func resting(s *plan.Situation) { s.Run.Running, s.Run.Resting = false, true }

// runs adds a prompt of each size.
func runs(sizes ...int) fact {
	return func(s *plan.Situation) {
		for _, k := range sizes {
			adds(protocol.Entry{Kind: protocol.EntryUser, Tokens: k * 1000})(s)
		}
	}
}

func TestALocalServerCompactsLate(t *testing.T) {
	type limits struct{ commit, betweenRuns tokens.Count }
	system := adds(protocol.Entry{Kind: protocol.EntrySystem, Tokens: 10_000})
	rows[limits]{
		{"at Pi's limit", facts{onLocal}, limits{183_616, 183_616}},
		{"whatever its prices", facts{onLocal, auto, window(200)}, limits{183_616, 183_616}},
		{"or one run before", facts{onLocal, runs(10)}, limits{183_616, 173_616}},
		{"by the largest of eight", facts{onLocal, runs(40, 12, 1, 1, 1, 1, 1, 5, 10)}, limits{183_616, 171_616}},
		{"but with half the room used", facts{onLocal, runs(100)}, limits{183_616, 102_808}},
		{"which the system prompt lessens", facts{onLocal, system, runs(100)}, limits{183_616, 107_808}},
		{"and there may be none", facts{onLocal, window(32), runs(5)}, limits{15_616, 15_616}},
		{"not at the user's own threshold", facts{onLocal, compactAt(50_000)}, limits{50_000, 0}},
		{"nor on a window that is too small for us", facts{onLocal, window(20)}, limits{3616, 0}},
	}.check(t, func(p plan.Plan) limits { return limits{p.Limits.Commit, p.Limits.BetweenRuns} })
}

func TestWhenALocalServerSummarizes(t *testing.T) {
	overlaps := func(s *plan.Situation) { s.Setup.Settings.FallbackBackground = config.Overlap }
	unheard := func(s *plan.Situation) { s.Setup.Server = config.Unheard }
	elsewhere := func(s *plan.Situation) {
		s.Setup.Summarizer = &protocol.ModelFound{Model: protocol.ModelRef{Provider: "other"}}
	}
	rows[plan.SummaryWait]{
		{"not far from the limit", facts{onLocal, size(100), runEnds}, plan.TooEarly},
		{"near it, once the run has ended", facts{onLocal, size(105), runEnds}, plan.SummaryDue},
		{"never beside the agent", facts{onLocal, size(180), turnStarts}, plan.UntilIdle},
		{"unless it may", facts{onLocal, overlaps, size(165), turnStarts}, plan.SummaryDue},
		{"and then only just before the limit", facts{onLocal, overlaps, size(160), turnStarts}, plan.TooEarly},
		{"or after the run", facts{onLocal, overlaps, size(105), runEnds}, plan.SummaryDue},
		{"not beside the first request to what may be one", facts{unheard, size(85), turnStarts}, plan.UntilIdle},
		{"unless another server writes it", facts{unheard, elsewhere, size(85), turnStarts}, plan.SummaryDue},
	}.check(t, func(p plan.Plan) plan.SummaryWait { return p.Summary.Wait })
}

func TestWhenTheNextContextIsPreloaded(t *testing.T) {
	type outcome struct {
		wait            plan.PreloadWait
		forget, reading bool
	}
	ready := all(at(protocol.BranchChanged{}), onLocal, size(105), checkpoint(85), due(stored.ByAhead), resting)
	compacted := all(at(protocol.BranchChanged{}), onLocal, size(105), adds(protocol.Entry{ID: "c", Kind: protocol.EntryCompaction, Ref: "a17"}), sizeUnknown, resting,
		lastReply(protocol.StopDone))
	has := func(phase preload.Phase) fact {
		return func(s *plan.Situation) {
			s.Preload = preload.Status{Context: plan.Decide(s).Preload.Send.Context, Phase: phase}
		}
	}
	priced := func(s *plan.Situation) { s.Setup.Prices.Base.Input = 1 }
	otherAPI := func(s *plan.Situation) { s.Setup.Wire.API = "anthropic-messages" }
	typed := func(s *plan.Situation) { s.Run.Resting = false }
	running := func(s *plan.Situation) { s.Run.Running = true }
	pinned := func(s *plan.Situation) { s.Branch.Pins = []string{"a rule"} }
	answered := func(s *plan.Situation) { s.Branch.Answered = true }
	coversAll := func(s *plan.Situation) { s.Branch.Checkpoint.Coverage = s.Branch.Outline.Cover(s.Branch.Outline.Len()) }
	undone := func(s *plan.Situation) { s.Branch.Outline.Base = "the undo" }
	sent, none := outcome{plan.PreloadDue, true, true}, outcome{plan.NoPreloads, true, false}
	inUse, old := outcome{plan.ServerInUse, true, false}, outcome{plan.NoNewContext, true, false}
	rows[outcome]{
		{"when a summary waits for the prompt", facts{ready}, sent},
		{"or Pi has compacted", facts{compacted}, sent},
		{"not as the settings are read for a prompt", facts{ready, at(protocol.Configured{})}, inUse},
		{"not for money", facts{ready, priced}, none},
		{"nor on another API", facts{ready, otherAPI}, none},
		{"nor without a user", facts{ready, noUI}, none},
		{"nor while we are off", facts{compacted, switchedOff}, none},
		{"nor beside a summary", facts{compacted, job(stored.ByNow, 15)}, inUse},
		{"nor beside Pi's", facts{ready, piCompacts}, inUse},
		{"nor where the prompt gets the old context", facts{ready, virtual}, old},
		{"nor before an entry follows the summary", facts{ready, coversAll}, old},
		{"nor after a reply", facts{compacted, answered}, old},
		{"nor after a failure", facts{compacted, lastReply(protocol.StopError)}, old},
		{"nor under the user's change", facts{compacted, undone}, old},
		{"once", facts{ready, has(preload.Unread)}, outcome{plan.AlreadyOffered, false, false}},
		{"however long it takes", facts{ready, has(preload.Reading)}, outcome{plan.AlreadyOffered, false, true}},
		{"and again after a pin", facts{ready, has(preload.Read), pinned}, sent},
		{"a prompt aborts it", facts{ready, has(preload.Reading), typed}, inUse},
		{"or gains by it", facts{ready, has(preload.Read), typed}, outcome{plan.ServerInUse, false, false}},
		{"until its first request", facts{ready, has(preload.Read), typed, running}, inUse},
		{"or another summary's", facts{ready, has(preload.Read), job(stored.ByNow, 90)}, inUse},
	}.check(t, func(p plan.Plan) outcome { return outcome{p.Preload.Wait, p.Preload.Forget, p.Preload.Reading} })
}
