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
	if terms.Window == 0 {
		return NoModel(s)
	}
	report := savings.Of(s.Branch, terms)
	if report.Requests == 0 {
		return info("Nothing to estimate yet: no reply in this conversation has reported its usage.")
	}
	return info("This conversation, " + savingsTable(report, &terms))
}

// NoModel answers /auto-compact savings where there is nothing to reckon with.
func NoModel(*Scene) protocol.Action { return warning("Select a model first.") }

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
	const format = "%-20s %10s %12s %12v"
	plain, model := r.Estimates[0], terms.Setup.Model.String()
	lines := []string{display.Count(r.Requests, "request") + ":", "", fmt.Sprintf(format, "", "cost", "of plain Pi", "compactions")}
	figures := func(e whatif.Estimate) (string, string) {
		return display.Dollars(e.Dollars), ratio(e.Dollars, plain.Dollars)
	}
	spent, notes := "Spent", []string{display.Line("At the list prices of "+model+", on a "+display.Round(terms.Window)+" window.", lineWidth)}
	switch {
	case !terms.Priced():
		lines[2] = fmt.Sprintf(format, "", "tokens", "not cached", "compactions")
		figures = func(e whatif.Estimate) (string, string) { return display.Tokens(e.Input), display.Tokens(e.Uncached) }
		spent, notes = "Sent", []string{
			display.Line("Pi has no prices for "+model+".", lineWidth),
			"These are input tokens, without the summaries, on a " + display.Round(terms.Window) + " window.",
		}
	case terms.Setup.Subscription:
		spent, notes = "Used", append(notes, "They are not what your subscription charges.")
	case r.Recorded > 0 && math.Abs(r.Recorded-r.Spent.Dollars) > max(0.02*r.Recorded, 0.01):
		notes = append(notes, "Pi recorded "+display.Dollars(r.Recorded)+", on other models or at other prices.")
	}

	row := func(name string, e whatif.Estimate) {
		first, second := figures(e)
		lines = append(lines, fmt.Sprintf(format, name, first, second, e.Compactions))
	}
	row(spent, r.Spent)
	label := "Estimates"
	for _, estimate := range r.Estimates {
		row(fmt.Sprintf("%-10s %s", label, estimate.Strategy), estimate)
		label = ""
	}
	lines = append(append(lines, ""), notes...)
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
