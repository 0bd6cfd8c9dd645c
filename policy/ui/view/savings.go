package view

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan/savings"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
)

// Savings answers /auto-compact savings.
func Savings(s *Scene) protocol.Action {
	terms := whatif.Usual(*s.Setup, s.Run.Window)
	if !terms.Priced() {
		return Unpriced(s)
	}
	report := savings.Of(s.Branch, terms)
	if report.Requests == 0 {
		return info("Nothing to estimate yet: no reply in this conversation has reported its usage.")
	}
	return info("This conversation, " + savingsTable(report, &terms))
}

// Unpriced answers /auto-compact savings where there is nothing to reckon with.
func Unpriced(s *Scene) protocol.Action {
	if s.Run.Window == 0 {
		return warning("Select a model first.")
	}
	return warning("Pi has no prices for " + s.Setup.Model.String() + ". Select another model, or give this one a cost in models.json.")
}

// The replies to /auto-compact savings all and savings stop that come at the wrong time.
var (
	StillReading = Answer("The conversations are being read. To stop: /auto-compact savings stop")
	NotReading   = Answer("No conversations are being read.")
)

// ReadingProgress says how far /auto-compact savings all has come.
func ReadingProgress(part protocol.ConversationRead) Reply {
	return func(*Scene) protocol.Action {
		return protocol.ShowProgress{Text: fmt.Sprintf("Reading conversation %d of %d (%.0f%%)", part.File, part.Files, 100*part.Share)}
	}
}

// ProjectSavings answers /auto-compact savings all, once the reading has ended.
func ProjectSavings(end protocol.ReadingEnded, totals *savings.Totals) Reply {
	switch {
	case totals == nil:
		return nil
	case end.Cancelled:
		return Answer("Stopped reading the conversations.")
	case end.Folder == "" && end.Error == "":
		return Answer("Pi was started without saving conversations, so there are none to read.")
	case end.Error != "":
		return func(*Scene) protocol.Action {
			return warning("Could not read the conversations in " + cmp.Or(end.Folder, "Pi's folder") + " (" + end.Error + "). Check that you may read that folder.")
		}
	}
	text := "No conversation in " + end.Folder + " has reported its usage."
	if totals.Conversations > 0 {
		text = display.Count(totals.Conversations, "conversation") + " of this project, " + savingsTable(totals.Report, &totals.Terms)
	}
	if totals.DamagedLines > 0 {
		text += "\nLeft out: " + display.Count(totals.DamagedLines, "damaged line") + "."
	}
	if totals.Unreadable > 0 {
		text += "\nLeft out: " + display.Count(totals.Unreadable, "file") + " that could not be read, such as\n  " + display.Line(totals.FirstProblem, 200)
	}
	return Answer(text)
}

func savingsTable(r savings.Report, terms *whatif.Terms) string {
	plain := r.Estimates[0].Dollars
	lines := []string{display.Count(r.Requests, "request") + ":", "", fmt.Sprintf("%-20s %10s %12s %12s", "", "cost", "of plain Pi", "compactions")}
	row := func(name string, e whatif.Estimate) {
		lines = append(lines, fmt.Sprintf("%-20s %10s %12s %12d", name, display.Dollars(e.Dollars), ratio(e.Dollars, plain), e.Compactions))
	}
	row("Spent", r.Spent)
	for i, estimate := range r.Estimates {
		label := ""
		if i == 0 {
			label = "Estimates"
		}
		row(fmt.Sprintf("%-10s %s", label, estimate.Strategy), estimate)
	}
	lines = append(lines, "", display.Line("At the list prices of "+terms.Setup.Model.String()+", on a "+display.Round(terms.Window)+" window.", lineWidth))
	if r.Recorded > 0 && math.Abs(r.Recorded-r.Spent.Dollars) > max(0.02*r.Recorded, 0.01) {
		lines = append(lines, "Pi recorded "+display.Dollars(r.Recorded)+", on other models or at other prices.")
	}
	return strings.Join(append(lines,
		"The estimates assume the same replies and pauses, your present settings,",
		fmt.Sprintf("summaries of %s tokens, and %s tokens read again after each compaction.", display.Tokens(terms.Summary), display.Round(terms.Reread)),
		"Abandoned branches, and requests that reported no usage, are not counted.",
	), "\n")
}

func ratio(value, base float64) string {
	if base <= 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f×", value/base)
}

// Offer tells of economy.
func (v *Screen) Offer(offer savings.Offer) {
	v.out.Add(info(fmt.Sprintf("Auto-compact: the economy strategy would have saved about %s of %s here.\n"+
		"To use it: /auto-compact set strategy economy\nThe figures: /auto-compact savings", display.Dollars(offer.Saved), display.Dollars(offer.Of))))
}
