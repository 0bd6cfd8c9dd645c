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

// rules are what the settings make of the active model. Every later stage goes by them.
type rules struct {
	Limits
	room     room
	strategy strategy
	off      OffReason
	// obeys says that the user's commands are carried out, whatever the switches say.
	obeys bool
	// leftToNeighbour says that we only choose the moment, since another extension writes the summary.
	leftToNeighbour bool
	// narrowed says that we go by a smaller window than Pi does, so that it would not compact at Trigger by itself.
	narrowed bool
}

func rulesFor(s *Situation) *rules {
	r := &rules{strategy: strategyFor(s), obeys: s.Setup.Rival == "" && !s.Run.Closed}
	r.Limits, r.room = r.strategy.limits(s), roomFor(s)
	r.off = offReason(s, &r.Limits)
	r.leftToNeighbour = s.Pi.Neighbour == stored.ReplacesSummary && r.off == On && !r.PiSummarizes
	r.narrowed = r.off == On && s.Run.Window > 0 && s.Branch.Learned(s.Setup.Model).Window == int(s.Run.Window)
	return r
}

func offReason(s *Situation, l *Limits) OffReason {
	switch settings := &s.Setup.Settings; {
	case !s.Setup.Loaded || s.Run.Closed:
		return NotRunning
	case s.Setup.Rival != "":
		return RivalInstalled
	case s.Branch.Off:
		return SwitchedOff
	case !settings.Enabled:
		return DisabledInFile
	case settings.ExcludedBy != "":
		return ModelExcluded
	case !s.Setup.Pi.Enabled:
		return PiCompactionOff
	case s.Pi.Neighbour == stored.DropsSummary && !s.Setup.Host.Drafts && !l.PiSummarizes:
		return SummariesDropped
	case l.OutOfReach:
		return WindowTooSmall
	default:
		return On
	}
}

// want says whether work of this origin should still go on.
func (r *rules) want(by stored.Origin) bool {
	switch by {
	case stored.ByNow, stored.ByRedo, stored.ByDoomPi:
		return r.obeys
	case stored.ByPieces:
		return r.off == On
	default:
		return r.off == On && !r.PiSummarizes
	}
}
