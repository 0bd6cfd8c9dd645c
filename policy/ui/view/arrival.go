package view

import (
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/protocol"
)

// PinsCameAlong notes that the pins have replaced others, after /tree or /fork.
func (v *Screen) PinsCameAlong() { v.pinsNews = true }

// tellOnArrival says in one notice what would come as a surprise as a conversation opens, and as Pi exits.
func (v *Screen) tellOnArrival(s *Scene) {
	var lines []string
	// Pi redraws its terminal after a move, which would wipe the notice.
	if v.pinsNews && (s.Drawn || s.Setup.Host.Mode != protocol.TUI) {
		v.pinsNews, lines = false, []string{"Pins stay as you left them. To remove one: /auto-compact unpin N", s.pinList()}
		if len(s.Branch.Pins) == 0 {
			lines = []string{"Pins stay as you left them: there are none, though there were at this point."}
		}
	}
	switch opening := s.Plan.Opening; {
	case s.Plan.HoldsExit:
		lines = append(lines, "Auto-compact: finishing a summary for the next run.")
	case opening.Summarizes:
		lines = append(lines, "Auto-compact: summarizing now, as this conversation is near Pi's limit.")
	case opening.AsIs > 0:
		lines = append(lines, "The next prompt costs about "+display.Dollars(opening.AsIs)+", or "+display.Dollars(opening.Compacted)+
			" in all after /auto-compact now."+s.listPrices())
	}
	if lines != nil {
		v.out.Add(info(strings.Join(lines, "\n")))
	}
}

// listPrices is a line to follow any dollars, where they are not what the user pays.
func (s *Scene) listPrices() string {
	if !s.Setup.Subscription {
		return ""
	}
	return "\nThese are list prices, not what your subscription charges."
}
