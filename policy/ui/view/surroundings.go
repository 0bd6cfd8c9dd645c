package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

// warnOfSurroundings says once how other extensions, or Pi's settings, get in the way.
func (v *Screen) warnOfSurroundings(s *Scene) {
	if s.Pi.Vetoed {
		v.warnOnce(vetoed, "another extension cancelled the compaction. Nothing is lost, and it is tried again after "+
			display.Round(s.Plan.Limits.Keep)+" more tokens. To stop trying: /auto-compact off")
	}
	// The branch learns of a neighbour only after Pi has redrawn the screen, which wipes earlier notices.
	switch neighbour := s.Branch.Neighbour; {
	case neighbour != s.Pi.Neighbour || !s.Pi.Learned:
	case neighbour == stored.ReplacesSummary:
		v.warnOnce(neighbour, "another extension writes the summaries, so none is prepared in the background any more. "+
			"To use prepared ones, load pi-compact-ahead after it.")
	case neighbour == stored.DropsSummary:
		result := "From now on, other extensions are not told of these compactions."
		if !s.Setup.Host.Drafts {
			result = "Compacting is left to Pi in this conversation."
		}
		v.warnOnce(neighbour, "another extension made Pi drop the prepared summary. "+result+" To avoid this, load pi-compact-ahead last.")
	}
	if l := &s.Plan.Limits; s.Plan.Off == plan.On && l.Cramped() && s.Run.Over(l.Commit) && !v.said[crampedWindow] {
		window := s.Run.Window
		v.warnOnce(crampedWindow, fmt.Sprintf("Pi's settings leave little room on a %s window, so it will compact often. "+
			"In Pi's settings.json, set compaction.reserveTokens to %d and compaction.keepRecentTokens to %d.",
			display.Round(window), window/8/1000*1000, window/4/1000*1000))
	}
}
