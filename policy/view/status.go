package view

import (
	"cmp"
	"fmt"
	"strings"

	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/tokens"
)

// Status answers /auto-compact status.
func Status(s *Scene) protocol.Action {
	lines := []string{
		s.headline(),
		"Strategy  " + string(s.Setup.Settings.Strategy) + ": " + s.schedule(),
		"Summary   " + s.summaryState() + " (" + s.summaryAuthor() + ")",
		"Carried   " + s.carried(),
		"Last      " + s.lastCompaction(),
	}
	if cause := s.Branch.LastFailure; cause != "" {
		lines = append(lines, "Failed    "+display.Line(cause, 200))
	}
	return info(strings.Join(lines, "\n"))
}

func (s *Scene) schedule() string {
	l, text := &s.Plan.Limits, ""
	switch {
	case s.Run.Window == 0:
		return "no model is selected"
	case s.Plan.Off != plan.On:
		return s.off()
	case l.PiSummarizes:
		return "Pi compacts when a run ends above " + display.Tokens(l.Threshold)
	case s.Plan.Summary.Wait == plan.LeftToNeighbour:
		return "makes Pi compact above " + display.Tokens(l.Commit)
	case s.money() != nil:
		return s.priceSchedule(s.money())
	case l.Passes != nil:
		text = fmt.Sprintf("passes at %s, %s and %s", display.Tokens(l.Passes[0]), display.Tokens(l.Passes[1]), display.Tokens(l.Passes[2]))
	default:
		start := "at " + display.Tokens(l.Start)
		if l.Start < plan.WorthSummary {
			start = "once " + display.Round(plan.WorthSummary) + " is old enough"
		}
		text = fmt.Sprintf("summarizes %s, commits above %s", start, display.Tokens(l.Commit))
		switch l.Shift {
		case plan.ByPiTrigger:
			text += " (Pi's trigger)"
		case plan.ByLargeKeep:
			text += "; sooner would free too little, as keepRecentTokens is " + display.Tokens(l.Keep)
		case plan.NoShift:
		}
	}
	if l.Economy != nil && !l.Economy.Priced {
		text += "\n          as with ahead, since Pi has no prices for this model"
	}
	if s.Setup.OneSlot() {
		text += ", only while idle"
	}
	return text
}

func (s *Scene) summaryAuthor() string {
	switch p, checkpoint := &s.Plan.Summary, s.Branch.Checkpoint; {
	case p.Job != nil:
		return p.Job.Model.String()
	case p.Asked != nil:
		return s.Setup.SummaryModel().String()
	case checkpoint != nil:
		return cmp.Or(checkpoint.Model, string(checkpoint.By))
	case p.Wait == plan.LeftToNeighbour:
		return "another extension"
	case s.Plan.Limits.PiSummarizes:
		return s.Setup.Model.String()
	default:
		return s.Setup.SummaryModel().String()
	}
}

func (s *Scene) summaryState() string {
	least := display.Round(plan.WorthSummary)
	switch p := &s.Plan.Summary; {
	case p.Job != nil:
		return "being prepared"
	case p.Asked != nil && p.Wait == plan.UntilIdle:
		return "asked for; starts when the run ends"
	case p.Asked != nil:
		return "asked for; starts at the next turn"
	case s.Branch.Checkpoint != nil:
		return s.checkpointState()
	case p.Wait == plan.LeftToNeighbour:
		return "written when Pi compacts"
	case p.Wait == plan.UserRevised && s.Branch.Revisions.Undone:
		return "none for " + display.Round(s.Plan.Limits.Keep) + " tokens after your undo"
	case p.Wait == plan.GivenUp:
		return "given up until the next compaction"
	case p.Failures > 0:
		return "failed " + display.Count(p.Failures, "time") + ", will be tried again"
	case s.Plan.Limits.PiSummarizes:
		return "written by Pi when it compacts"
	case p.Wait == plan.Interrupted:
		return "interrupted " + display.Count(s.Branch.Interruptions, "time") + "; next try after " + least + " more"
	case p.Wait == plan.TooLittleOld:
		return "nothing to compact yet: under " + least + " is old enough"
	case p.Wait == plan.TooLittleNew:
		return "nothing to compact yet: under " + least + " is new"
	default:
		return "none yet"
	}
}

func (s *Scene) checkpointState() string {
	b, state := s.Branch, "ready"
	if b.Checkpoint.Pass > 0 && !b.Checkpoint.CommitWhenReady {
		state = passLabel(b.Checkpoint.Pass) + " staged"
	}
	if commit := &s.Plan.Commit; commit.Wait == plan.Vetoed {
		state = "cancelled, offered again at " + display.Tokens(commit.OfferAt)
	}
	covered := b.Scaled(b.Outline.Summary + b.Outline.Tokens(0, b.Cut()))
	return fmt.Sprintf("%s, %s → %s tokens", state, display.Tokens(covered), display.Tokens(tokens.Of(b.Checkpoint.Summary)))
}

func (s *Scene) lastCompaction() string {
	last := s.Branch.Ledger.Last()
	if last == nil {
		return "no compaction yet"
	}
	when := "just now"
	if turns := s.Branch.Replies - last.Reply; turns > 0 {
		when = display.Count(turns, "turn") + " ago"
	}
	if last.By.Revises() {
		return "your " + string(last.By) + " " + when + ", " + display.Tokens(last.Before) + " → " + display.After(last)
	}
	text := when + ", " + display.Tokens(last.Before) + " → " + display.After(last)
	switch {
	case last.WaitedMs == nil:
		return text
	case *last.WaitedMs > 0:
		return text + ", waited " + display.Duration(*last.WaitedMs)
	default:
		return text + ", no wait"
	}
}
