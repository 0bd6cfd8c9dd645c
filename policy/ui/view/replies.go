package view

import (
	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
)

// Answer is a reply that needs no plan.
func Answer(text string) Reply { return func(*Scene) protocol.Action { return info(text) } }

// Refusal is the reply to a command that could not be read.
func Refusal(cause error) Reply {
	return func(*Scene) protocol.Action { return warning(cause.Error()) }
}

// History answers /auto-compact history.
func History(s *Scene) protocol.Action {
	text := historyOf(&s.Branch.Ledger, s.Prices.Paid)
	if len(s.Branch.Ledger.Rows) > 0 {
		text += s.listPrices()
	}
	return info(text)
}

// Switched answers /auto-compact on and off.
func Switched(s *Scene) protocol.Action {
	switch {
	case s.Branch.Off:
		return info("Auto-compact is off for this conversation. Pi's own compaction still works.")
	case s.Plan.Off != plan.On && s.Run.Window > 0:
		return info("Auto-compact is on for this conversation, but still " + s.off() + ".")
	default:
		return info("Auto-compact is on for this conversation.")
	}
}

// Now answers /auto-compact now.
func Now(s *Scene) protocol.Action {
	switch p := s.Plan; {
	case p.Now == plan.NowOff:
		return warning("Auto-compact is " + s.off() + ". Use /compact.")
	case p.Now == plan.NowNoModel:
		return warning("Select a model first.")
	case p.Now == plan.NowPiCompacts:
		return info("Pi is compacting already.")
	case p.Now == plan.NowLeftToNeighbour:
		return info("Another extension writes the summaries in this conversation. Use /compact.")
	case p.Now == plan.NowNothingOld:
		return info("Nothing to compact yet: Pi keeps the last " + display.Tokens(p.Limits.Keep) + " tokens as they are.")
	case p.Host.Waits:
		return info("Summarizing. The next prompt compacts with that summary.")
	case p.Summary.Job != nil && p.Opening.WaitingPays:
		return info("Summarizing in the background. The cache has expired, so your next prompt costs less if you wait for the summary.")
	case p.Summary.Job != nil:
		return info("Summarizing in the background. Carry on: the summary is used as soon as it is ready.")
	case p.Summary.Asked != nil:
		return info("The summary starts when Pi is idle, and is used as soon as it is ready.")
	default:
		return info("The summary is ready, and is used from the next turn on.")
	}
}
