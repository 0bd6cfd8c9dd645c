package plan

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
)

// CommitMethod is how a compaction comes about in this step.
type CommitMethod int

// The first three begin a compaction. The others answer a Pi that waits.
const (
	NoCommit    CommitMethod = iota
	LowerWindow              // Pi's own compaction is made to fire, so that other extensions and clients see it
	Draft                    // the checkpoint is added at the turn's end, where Pi does not take that hint
	AskPi                    // Pi is called on to compact after a run, where it has no drafts either

	HandOver  // Pi gets the checkpoint
	StepAside // Pi, or another extension, writes the summary
	CallOff   // Pi does not compact
	StandIn   // Pi does not compact, and requests carry the checkpoint until a draft can store it
)

// route says how a checkpoint could be committed at this moment, if at all.
func (d *decision) route() CommitMethod {
	turn, _ := d.Moment.(TurnEnded)
	prompt, _ := d.Moment.(Prompted)
	ended := d.takesCompaction(turn)
	// Before drafts, Pi loses a prompt that comes while it compacts for an earlier one.
	// A very long prompt is left to Pi, whose own cut may free more.
	beforeRun := prompt.StartsRun && d.Setup.Host.Drafts && d.Branch.LastStop != protocol.StopLength &&
		(d.checkpoint == nil || comfortable(d.sizeAfter(d.Branch.Cut()), d.limits.Trigger))
	switch {
	case d.Pi.Busy:
		return NoCommit
	case (ended || beforeRun) && d.lowersWindow():
		return LowerWindow
	case ended && d.drafts() && d.Branch.Committable():
		return Draft
	case d.settledIdle() && !d.Setup.Host.Drafts && d.checkpoint != nil && d.Pi.Trigger != compaction.Exhausted:
		return AskPi
	default:
		return NoCommit
	}
}

// takesCompaction says that a turn has ended well, and that no other extension is about to void the checkpoint.
// After a reply that failed or was cut off, a compaction would cost Pi its one overflow retry.
func (d *decision) takesCompaction(turn TurnEnded) bool {
	return protocol.Completed(turn.Stop) && !turn.Contested && !slices.ContainsFunc(turn.Edited, func(id string) bool {
		i := d.Branch.Outline.Index(id)
		return i >= 0 && i < d.Branch.Seen()
	})
}

// mayLowerWindow says that nothing is known against the hint. A marker needs a draft, which can omit it too.
func (d *decision) mayLowerWindow() bool {
	return d.Setup.Host.LowersWindow && d.Setup.Pi.Enabled && d.Setup.Pi.Reserve > 0 && d.Branch.DoomMessage == "" &&
		!d.Pi.LoweringMissed && d.Pi.Neighbour != stored.DropsSummary
}

// lowersWindow says that Pi should take the hint now. It calls no hook unless its own cut finds something to summarize.
func (d *decision) lowersWindow() bool {
	return d.mayLowerWindow() && d.Branch.Outline.CutKeeping(tokens.Estimate(d.Setup.Pi.Keep)) > 0
}

// drafts says that a draft may be used. No extension can cancel one, so it never follows a veto.
func (d *decision) drafts() bool { return d.Setup.Host.Drafts && d.checkpoint != nil && !d.Pi.Vetoed }

func (d *decision) commitBy(route CommitMethod) {
	d.cancel(stored.Superseded)
	p := &d.Plan.Commit
	p.Method, p.Wait = route, CommitDue
	if route == LowerWindow {
		p.Window, p.By = d.loweredWindow(), d.limits.Origin
		if d.checkpoint != nil {
			p.By = d.checkpoint.By
		}
	}
}

// loweredWindow puts Pi's trigger a little under the figure that Pi will take for the context's size.
// It goes no lower, because other extensions may see it, and Pi takes a window under a reply's usage for an overflow.
func (d *decision) loweredWindow() tokens.Count {
	b := d.Branch
	turn, _ := d.Moment.(TurnEnded)
	size := d.Run.Size
	switch {
	case len(turn.Edited) > 0 || b.LastUsage == 0: // After an edit, Pi goes by its own estimate.
		size = b.Outline.Total().AsCount()
	case b.LastStop != protocol.StopToolUse || b.LastReported() == 0: // Between runs it goes by the last reply alone.
		size = b.LastUsage
	}
	return min(size+d.Setup.Pi.Reserve/2, d.Run.Window)
}
