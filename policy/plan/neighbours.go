package plan

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
)

// heldByVeto says that a cancelled compaction is not yet to be offered again.
func (d *decision) heldByVeto() bool {
	return d.Pi.VetoedAt > 0 && !d.Run.Reached(d.Pi.VetoedAt+d.limits.Keep)
}

// leftToNeighbour says that we only choose the moment, since another extension writes the summary.
func (d *decision) leftToNeighbour() bool {
	return d.Pi.Neighbour == stored.ReplacesSummary && d.Plan.Off == On && !d.limits.PiSummarizes
}

// neighbourWait makes Pi compact once each time that the context crosses the threshold.
func (d *decision) neighbourWait() CommitWait {
	switch {
	case !d.Run.Over(d.limits.Commit):
		return BelowThreshold
	case d.Pi.Trigger != compaction.Armed:
		return AlreadyCompacted
	default:
		return CommitDue
	}
}

// standsIn says that requests carry the checkpoint, because another extension keeps Pi from storing it.
func (d *decision) standsIn() bool {
	return d.Pi.StandingIn && d.Setup.Host.Drafts && d.checkpoint != nil && d.wanted(d.checkpoint.By)
}
