package view

import "pi-compact-ahead/policy/base/display"

// tellOfSpending speaks where a summary, or the lack of one, would come as a surprise: as a conversation opens, and as Pi exits.
func (v *Screen) tellOfSpending(s *Scene) {
	switch opening := s.Plan.Opening; {
	case s.Plan.HoldsExit:
		v.out.Add(info("Auto-compact: finishing a summary for the next run."))
	case opening.Summarizes:
		v.out.Add(info("Auto-compact: summarizing now, as this conversation is near Pi's limit."))
	case opening.AsIs > 0:
		v.out.Add(info("The next prompt costs about " + display.Dollars(opening.AsIs) + ", or " + display.Dollars(opening.Compacted) +
			" in all after /auto-compact now." + s.listPrices()))
	}
}

// listPrices is a line to follow any dollars, where they are not what the user pays.
func (s *Scene) listPrices() string {
	if !s.Setup.Subscription {
		return ""
	}
	return "\nThese are list prices, not what your subscription charges."
}
