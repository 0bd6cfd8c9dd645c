package plan

import "pi-compact-ahead/policy/protocol/stored"

// OffReason is why compacting is left to Pi.
type OffReason int

// The reasons, in the order in which they are checked.
const (
	On             OffReason = iota
	NotRunning               // not configured yet, or closed
	RivalInstalled           // an extension that we replace is still there
	SwitchedOff              // /auto-compact off
	DisabledInFile
	ModelExcluded
	PiCompactionOff
	SummariesDropped // another extension drops our summaries, and this Pi has no drafts
	WindowTooSmall   // the threshold's floor reaches the window
)

func (d *decision) offReason() OffReason {
	switch settings := &d.Setup.Settings; {
	case !d.Setup.Loaded || d.Run.Closed:
		return NotRunning
	case d.Setup.Rival != "":
		return RivalInstalled
	case d.Branch.Off:
		return SwitchedOff
	case !settings.Enabled:
		return DisabledInFile
	case settings.ExcludedBy != "":
		return ModelExcluded
	case !d.Setup.Pi.Enabled:
		return PiCompactionOff
	case d.Pi.Neighbour == stored.DropsSummary && !d.Setup.Host.Drafts && !d.limits.PiSummarizes:
		return SummariesDropped
	case d.limits.OutOfReach:
		return WindowTooSmall
	default:
		return On
	}
}

// wanted says whether work of this origin should still go on.
func (d *decision) wanted(by stored.Origin) bool {
	switch by {
	case stored.ByNow, stored.ByRedo, stored.ByDoomPi: // The user chose these, whatever the switches say.
		return d.Setup.Rival == "" && !d.Run.Closed
	case stored.ByPieces:
		return d.Plan.Off == On
	default:
		return d.Plan.Off == On && !d.limits.PiSummarizes
	}
}
