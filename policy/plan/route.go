package plan

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/compaction"
)

// CommitMethod is how a compaction comes about in this step.
type CommitMethod int

// The first three begin a compaction. The others answer a Pi that waits.
const (
	NoCommit    CommitMethod = iota
	LowerWindow              // Pi's own compaction is made to fire, so that other extensions and clients see it
	Draft                    // the checkpoint is added at the turn's end, where that does not work
	AskPi                    // Pi is called on to compact after a run, where it has no drafts either

	HandOver  // Pi gets the checkpoint
	StepAside // Pi, or another extension, writes the summary
	CallOff   // Pi does not compact
	StandIn   // Pi does not compact, and requests carry the checkpoint until a draft can store it
)

// route says how a compaction could begin at this moment, if at all.
func route(s *Situation, r *rules, next prospect) CommitMethod {
	turn, _ := s.Event.(protocol.TurnEnded)
	prompt, _ := s.Event.(protocol.Prompted)
	ended := takesCompaction(s.Branch, turn)
	// A very long prompt is left to Pi, whose own cut may free more.
	beforeRun := prompt.StartsRun && s.compactsBeforePrompt() && s.Branch.LastStop != protocol.StopLength &&
		(next.checkpoint == nil || comfortable(next.size, r.Trigger))
	switch {
	case s.Pi.Busy:
		return NoCommit
	case (ended || beforeRun) && s.lowersWindow():
		return LowerWindow
	case ended && s.mayDraft() && s.Branch.Committable():
		return Draft
	case s.runEnded() && !s.Setup.Host.Drafts && next.checkpoint != nil && next.crossing != compaction.Exhausted:
		return AskPi
	default:
		return NoCommit
	}
}

// routeWait says when a compaction that is due will next have a route.
func routeWait(s *Situation, next prospect) CommitWait {
	switch lowers := s.lowersWindow(); {
	case !s.Run.Running && s.compactsBeforePrompt():
		return UntilPrompt
	case lowers, s.mayDraft() && next.checkpoint != nil:
		return UntilTurnEnd
	case s.Setup.Host.Drafts || next.checkpoint == nil || next.crossing == compaction.Exhausted:
		return NothingToCompact
	default:
		return UntilSettled
	}
}

// takesCompaction says that a turn has ended well, and that no other extension is about to void the checkpoint.
// After a reply that failed or was cut off, a compaction would cost Pi its one overflow retry.
func takesCompaction(b *branch.State, turn protocol.TurnEnded) bool {
	return protocol.Completed(turn.Stop) && !turn.Contested && !slices.ContainsFunc(turn.Edited, func(id string) bool {
		i := b.Outline.Index(id)
		return i >= 0 && i < b.Seen()
	})
}

// mayLowerWindow says that nothing is known against it. A message of doompi-autocompact needs a draft, which can omit it too.
func (s *Situation) mayLowerWindow() bool {
	return s.Setup.Host.LowersWindow && s.Setup.Pi.Enabled && s.Setup.Pi.Reserve > 0 && s.Branch.DoomMessage == "" &&
		!s.Pi.LoweringMissed && s.Pi.Neighbour != stored.DropsSummary
}

// lowersWindow says that a lower window would make Pi compact now. It calls no hook unless its own cut finds something to summarize.
func (s *Situation) lowersWindow() bool {
	return s.mayLowerWindow() && s.Branch.Outline.CutKeeping(tokens.Estimate(s.Setup.Pi.Keep)) > 0
}

// compactsBeforePrompt says that a compaction can go in before a prompt's first request.
// Before drafts, Pi loses a prompt that comes while it compacts for an earlier one.
func (s *Situation) compactsBeforePrompt() bool {
	return s.Setup.Host.Drafts && !s.Setup.Host.IdleBeforeRun && s.lowersWindow()
}

// mayDraft is false after a veto, since no extension can cancel a draft.
func (s *Situation) mayDraft() bool { return s.Setup.Host.Drafts && !s.Pi.Vetoed }

// loweredWindow puts Pi's trigger a little under the figure that Pi will take for the context's size.
// It goes no lower, because other extensions may see it, and Pi takes a window under a reply's usage for an overflow.
func loweredWindow(s *Situation) tokens.Count {
	b, size := s.Branch, s.Run.Size
	switch turn, _ := s.Event.(protocol.TurnEnded); {
	case len(turn.Edited) > 0 || b.LastUsage == 0: // After an edit, Pi goes by its own estimate.
		size = b.Outline.Total().AsCount()
	case b.LastStop != protocol.StopToolUse || b.LastReported() == 0: // Between runs it goes by the last reply alone.
		size = b.LastUsage
	}
	return min(size+s.Setup.Pi.Reserve/2, s.Run.Window)
}
