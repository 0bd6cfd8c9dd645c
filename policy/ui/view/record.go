package view

import (
	"fmt"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
)

const noPins = "There are no pins. Add one with /auto-compact pin TEXT."

// recordLine is the status's line about the record, or empty while there is nothing to tell.
func (s *Scene) recordLine() string {
	switch r := s.Record; {
	case r.Budget > 0 && r.Stats.Messages+r.Stats.Answers+r.Stats.Skills+r.Stats.Pins > 0:
		return fmt.Sprintf("%d of %s%s (%s of %s tokens)", r.Stats.Verbatim, display.Count(r.Stats.Messages, "message"),
			extras(r.Stats), display.Tokens(r.Stats.Tokens), display.Tokens(r.Budget))
	case s.Plan.Limits.RecordBudget == 0:
		return "off (carryTokens is 0)"
	case len(s.Branch.Pins) > 0:
		return display.Count(len(s.Branch.Pins), "pin")
	default:
		return ""
	}
}

// receipt says what a compaction has kept.
func (s *Scene) receipt() string {
	stats, wait := s.Record.Stats, "No wait."
	if waited := s.Branch.Ledger.Last().WaitedMs; waited == nil {
		wait = "The server rereads the rest."
	} else if *waited > 0 {
		wait = "Waited " + display.Duration(*waited) + "."
	}
	return fmt.Sprintf("Kept verbatim: %d of %d of your messages%s. %s", stats.Verbatim, stats.Messages, extras(stats), wait)
}

// extras continues a count of verbatim messages with whatever else the record holds.
func extras(stats protocol.RecordStats) string {
	text := ""
	if stats.Clipped > 0 {
		text += fmt.Sprintf(", %d more shortened", stats.Clipped)
	}
	if stats.Answers > 0 {
		text += fmt.Sprintf(", %d of %s", stats.AnswersVerbatim, display.Count(stats.Answers, "answer"))
	}
	if stats.Skills > 0 {
		text += fmt.Sprintf(", %d of %s", stats.SkillsWhole, display.Count(stats.Skills, "skill"))
	}
	if stats.Pins > 0 {
		text += ", " + display.Count(stats.Pins, "pin")
	}
	return text
}

// Pinned answers /auto-compact pin.
func Pinned(result record.PinResult) Reply {
	return func(s *Scene) protocol.Action {
		switch {
		case result.Outcome == record.AlreadyPinned:
			return info(fmt.Sprintf("That is already pin %d.", result.Number))
		case result.Outcome == record.PinTooLong:
			return warning(fmt.Sprintf("Not pinned: it has %d characters, and the limit is %d. Shorten it.", result.Chars, record.MaxPinChars))
		case result.Outcome == record.PinsTooLong:
			return warning(fmt.Sprintf("Not pinned: the pins would have %d characters together, and the limit is %d. Unpin one first.",
				result.Chars, record.MaxPinsChars))
		case s.Plan.Limits.RecordBudget == 0:
			return info(fmt.Sprintf("Pinned as %d. The model will not see it while carryTokens is 0.", result.Number))
		case s.Run.Running && !s.Setup.Host.Drafts:
			return info(fmt.Sprintf("Pinned as %d. The model sees it from your next prompt on, and after every compaction.", result.Number))
		default:
			return info(fmt.Sprintf("Pinned as %d. The model sees it from the next request on, and after every compaction.", result.Number))
		}
	}
}

// Unpinned answers /auto-compact unpin.
func Unpinned(text string, found bool) Reply {
	return func(s *Scene) protocol.Action {
		switch {
		case found:
			return info("Unpinned: " + display.Line(text, 60))
		case len(s.Branch.Pins) == 0:
			return warning(noPins)
		default:
			return warning("Give a pin's number: /auto-compact unpin N\n" + s.pinList())
		}
	}
}

// Pins answers /auto-compact pins.
func Pins(s *Scene) protocol.Action {
	if len(s.Branch.Pins) == 0 {
		return info(noPins)
	}
	return info(s.pinList())
}

func (s *Scene) pinList() string {
	lines := make([]string, len(s.Branch.Pins))
	for i, pin := range s.Branch.Pins {
		lines[i] = fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(pin, "\n", "\n   "))
	}
	return strings.Join(lines, "\n")
}

// Preview answers /auto-compact preview.
func Preview(raw bool) Reply { return func(s *Scene) protocol.Action { return s.preview(raw) } }

// inForm is a summary and its record as the model gets them, or else as they read best.
func inForm(shown protocol.Preview, raw bool) protocol.Action {
	if shown.Raw, shown.Text = raw, display.Plain(shown.Text); shown.Record != nil {
		shown.Record.Options.Readable = !raw
	}
	return shown
}

func (s *Scene) preview(raw bool) protocol.Action {
	b := s.Branch
	preview, cut := protocol.Preview{Title: "What the next compaction will keep verbatim"}, b.Cut()
	switch job := s.Plan.Summary.Job; {
	case b.Checkpoint != nil:
		preview.Title, preview.Text = "The prepared summary, and what will be kept verbatim", b.Checkpoint.Summary
	case job != nil:
		cut, preview.Text = b.Outline.CutOf(job.Coverage), "A summary is being prepared."
	default:
		cut, preview.Text = b.CutKeeping(s.Plan.Limits.Keep), "No summary is prepared."
	}
	if cut == 0 && b.Outline.Base == "" && len(b.Pins) == 0 {
		return info("Nothing to preview yet: no summary is prepared, and no message would leave the context.")
	}
	if budget := s.Plan.Limits.RecordBudget; budget > 0 {
		preview.Record = &protocol.RecordSpec{
			FirstKept: b.Outline.FirstKept(cut), Survey: true, Summary: preview.Text,
			Options: protocol.RecordOptions{
				BudgetTokens: int(budget), Pins: b.Pins, Recall: s.Recall,
				AnswerTools: s.Setup.Settings.AnswerTools, StateTools: s.Setup.Settings.StateTools,
			},
		}
	}
	return inForm(preview, raw)
}
