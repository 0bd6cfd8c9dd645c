package plan_test

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// The facts that the tables are written in. Sizes are in thousands of tokens.
type (
	fact  func(*plan.Situation)
	facts []fact
)

const (
	summaryText = "## Goal"
	clock       = 1_000_000
)

// situation starts from a run on the newest Pi, with a 200K window and no configuration.
// So ahead summarizes at 80K and commits above 100K, and Pi keeps 20K and compacts above 183.6K.
func (given facts) situation() plan.Situation {
	var store config.Store
	store.Configure(protocol.Configured{
		Host:  protocol.Host{Drafts: true, LowersWindow: true, Bills: true, UI: true},
		Model: protocol.ModelRef{Provider: "acme", ID: "large"},
		Pi:    protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
	})
	s := plan.Situation{Setup: store.Setup(), Branch: branch.New().State, Run: run.Status{Now: clock, Window: 200_000, SizeKnown: true, Running: true}}
	for _, apply := range given {
		apply(&s)
	}
	return s
}

func all(given ...fact) fact {
	return func(s *plan.Situation) {
		for _, apply := range given {
			apply(s)
		}
	}
}

// The conversation.

// size is a prompt u0 and turns a1 r1, a2 r2 and so on, of 5K each.
func size(k int) fact {
	return func(s *plan.Situation) {
		branch.Writer{State: s.Branch}.Add(protocol.Entry{ID: "u0", Kind: protocol.EntryUser, Tokens: 5000})
		for turn := 1; turn < k/5; turn++ {
			branch.Writer{State: s.Branch}.Add(protocol.Entry{
				ID: id("a", turn), Kind: protocol.EntryAssistant, Tokens: 100, Calls: 1, Stop: protocol.StopToolUse, Reported: turn*5000 + 100,
			})
			branch.Writer{State: s.Branch}.Add(protocol.Entry{ID: id("r", turn), Kind: protocol.EntryToolResult, Tokens: 4900})
		}
		s.Run.Size = tokens.Count(k * 1000)
	}
}

// cutAt is the cut after the first k of the conversation.
func cutAt(k int) int { return k/5*2 - 1 }

func adds(entries ...protocol.Entry) fact {
	return func(s *plan.Situation) {
		for _, entry := range entries {
			if entry.ID == "" {
				entry.ID = id("x", s.Branch.Outline.Len())
			}
			branch.Writer{State: s.Branch}.Add(entry)
		}
	}
}

func lastReply(stop string) fact { return func(s *plan.Situation) { s.Branch.LastStop = stop } }
func baseline(k int) fact {
	return func(s *plan.Situation) { s.Branch.Baseline = tokens.Count(k * 1000) }
}
func incoming(k int) fact {
	return func(s *plan.Situation) { s.Run.Incoming = tokens.Estimate(k * 1000) }
}

// promptOf and measures are in single tokens, for the rows at a limit.
func promptOf(count tokens.Estimate) fact { return func(s *plan.Situation) { s.Run.Incoming = count } }
func measures(count tokens.Count) fact    { return func(s *plan.Situation) { s.Run.Size = count } }
func windowOf(count tokens.Count) fact    { return func(s *plan.Situation) { s.Run.Window = count } }

func window(k int) fact             { return func(s *plan.Situation) { s.Run.Window = tokens.Count(k * 1000) } }
func sizeUnknown(s *plan.Situation) { s.Run.Size, s.Run.SizeKnown = 0, false }
func idle(s *plan.Situation)        { s.Run.Running = false }
func fresh(s *plan.Situation)       { s.Run.Fresh = true }
func lastTurn(s *plan.Situation)    { s.Run.LastTurn = true }
func closed(s *plan.Situation)      { s.Run.Closed = true }
func storing(s *plan.Situation)     { s.Storing = true }

var doomMessage = adds(protocol.Entry{ID: "m", Kind: protocol.EntryDoomMarker, Ref: "r15", Summary: summaryText, Tokens: 2})

// Our summaries.

func checkpoint(through int) fact {
	return func(s *plan.Situation) {
		s.Branch.Checkpoint = &stored.Checkpoint{Coverage: s.Branch.Outline.Cover(cutAt(through)), Summary: summaryText, By: stored.ByAhead}
	}
}

// due makes the checkpoint one that waits for no threshold.
func due(by stored.Origin) fact {
	return func(s *plan.Situation) { s.Branch.Checkpoint.By, s.Branch.Checkpoint.CommitWhenReady = by, true }
}

func ofPass(pass int) fact {
	return func(s *plan.Situation) { s.Branch.Checkpoint.By, s.Branch.Checkpoint.Pass = stored.ByLadder, pass }
}

func job(by stored.Origin, through int) fact {
	return func(s *plan.Situation) {
		s.Summary.Job = &summary.Job{Request: summary.Request{By: by}, Coverage: s.Branch.Outline.Cover(cutAt(through))}
	}
}

func betweenChunks(s *plan.Situation) { s.Summary.Job.Stage = summary.ReadyToSend }
func refreshed(s *plan.Situation)     { s.Summary.Refreshed = true }
func asked(s *plan.Situation) {
	s.Summary.Asked = &summary.Request{By: stored.ByNow, CommitWhenReady: true}
}

func justFailed(s *plan.Situation) {
	s.Summary.Tries = s.Summary.Tries.Failed(0, clock, s.Branch.Replies)
}

func usedUp(pass int) fact {
	return func(s *plan.Situation) {
		for range summary.MaxTries {
			s.Summary.Tries = s.Summary.Tries.Failed(pass, 0, 0)
		}
	}
}

func interruptedAt(k int) fact {
	return func(s *plan.Situation) {
		s.Branch.Interruptions, s.Branch.InterruptedAt = summary.MaxTries, tokens.Estimate(k*1000)
	}
}

// The moments.

func at(event protocol.Event) fact { return func(s *plan.Situation) { s.Event = event } }
func moved(s *plan.Situation)      { s.Moved = true }
func commanded(verb plan.Verb, focus string) fact {
	return func(s *plan.Situation) { s.Command = plan.Command{Verb: verb, Focus: focus} }
}

var (
	turnStarts = at(protocol.TurnStarted{})
	turnEnds   = at(protocol.TurnEnded{Stop: protocol.StopToolUse})
	runEnds    = all(idle, at(protocol.Settled{Idle: true}))
	prompted   = all(idle, at(protocol.Prompted{StartsRun: true}))
	opened     = all(idle, fresh, at(protocol.Opened{}))
	now        = commanded(plan.CompactNow, "")
)

// The setup.

func oldPi(s *plan.Situation)       { s.Setup.Host.Drafts = false }
func virtual(s *plan.Situation)     { s.Setup.Host.LowersWindow = false }
func noUI(s *plan.Situation)        { s.Setup.Host.UI = false }
func piOff(s *plan.Situation)       { s.Setup.Pi.Enabled = false }
func noReserve(s *plan.Situation)   { s.Setup.Pi.Reserve = 0 }
func rival(s *plan.Situation)       { s.Setup.Rival = config.DoomPiRival }
func switchedOff(s *plan.Situation) { s.Branch.Off = true }
func oneSlot(s *plan.Situation)     { s.Setup.Settings.FallbackBackground = config.Idle }
func ladder(s *plan.Situation)      { s.Setup.Settings.Strategy = config.Ladder }
func settle(s *plan.Situation)      { s.Setup.Settings.Strategy = config.Settle }
func keeps(k int) fact              { return func(s *plan.Situation) { s.Setup.Pi.Keep = tokens.Count(k * 1000) } }

// Pi's compaction.

// piWaits has Pi ask for a summary of all but what it keeps.
func piWaits(by stored.Origin) fact {
	return func(s *plan.Situation) {
		outline := &s.Branch.Outline
		s.Pi.Phase, s.Pi.Busy, s.Pi.By = compaction.Held, true, by
		s.Pi.FirstKept = outline.FirstKept(outline.CutKeeping(tokens.Estimate(s.Setup.Pi.Keep)))
	}
}

func piCompacts(s *plan.Situation)     { s.Pi.Phase, s.Pi.Busy = compaction.Compacting, true }
func lowered(s *plan.Situation)        { s.Pi.Lowered = true }
func piFailed(s *plan.Situation)       { s.Pi.PiFailed = true }
func summaryFailed(s *plan.Situation)  { s.Pi.SummaryFailed = true }
func loweringMissed(s *plan.Situation) { s.Pi.LoweringMissed = true }
func satisfied(s *plan.Situation)      { s.Pi.Trigger = compaction.Satisfied }
func exhausted(s *plan.Situation)      { s.Pi.Trigger = compaction.Exhausted }

// Other extensions.

func replaces(s *plan.Situation)   { s.Pi.Neighbour = stored.ReplacesSummary }
func drops(s *plan.Situation)      { s.Pi.Neighbour = stored.DropsSummary }
func standingIn(s *plan.Situation) { s.Pi.StandingIn = true }
func vetoedAt(k int) fact {
	return func(s *plan.Situation) { s.Pi.Vetoed, s.Pi.VetoedAt = true, tokens.Count(k*1000) }
}
