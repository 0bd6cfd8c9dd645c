package view

import (
	"cmp"
	"fmt"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

const idleOnly = "\nsummaries are written only while Pi is idle"

// Status answers /auto-compact status.
func Status(s *Scene) protocol.Action {
	schedule, money := s.schedule()
	lines := []string{s.headline(), field("Strategy", string(s.Setup.Settings.Strategy)+": "+schedule)}
	if money != nil {
		lines = append(lines, field("Cost", s.cost(money)))
	}
	lines = append(lines, field("Summary", s.summaryState()+" ("+s.summaryAuthor()+")"))
	if s.NotCached != "" {
		lines = append(lines, field("Cache", "not used for the last summary: "+string(s.NotCached)))
	}
	if kept := s.recordLine(); kept != "" {
		lines = append(lines, field("Verbatim", kept))
	}
	if last := s.Branch.Ledger.Last(); last != nil {
		lines = append(lines, field("Last", s.lastCompaction(last)))
	}
	if limits := s.learnedLimits(); limits != "" {
		lines = append(lines, field("Limits", limits+" a request, as the provider has refused more"))
	}
	if cause := s.Branch.LastFailure; cause != "" {
		lines = append(lines, field("Failed", "the last summary: "+display.Line(cause, 200)))
	}
	return info(strings.Join(lines, "\n"))
}

// field wraps a line of the status itself, since Pi would go on under the label.
func field(label, text string) string {
	const indent = "          "
	return label + indent[len(label):] + strings.Join(display.Wrap(text, lineWidth-len(indent)), "\n"+indent)
}

// schedule says when the strategy acts. If prices decide that, it returns their reckoning too.
func (s *Scene) schedule() (string, *plan.Economy) {
	switch l := &s.Plan.Limits; {
	case s.Run.Window == 0:
		return "no model is selected", nil
	case s.Plan.Off != plan.On:
		return s.off(), nil
	case l.PiSummarizes:
		return "Pi compacts when a run ends above " + display.Tokens(l.Threshold), nil
	case s.Plan.Summary.Wait == plan.LeftToNeighbour:
		return "makes Pi compact above " + display.Tokens(l.Commit), nil
	case s.money() != nil:
		return s.priceSchedule(s.money()), s.money()
	default:
		return s.sizeSchedule(), nil
	}
}

func (s *Scene) sizeSchedule() string {
	l, text := &s.Plan.Limits, ""
	switch {
	case l.Passes != nil:
		text = fmt.Sprintf("summarizes in passes at %s, %s and %s", display.Tokens(l.Passes[0]), display.Tokens(l.Passes[1]), display.Tokens(l.Passes[2]))
	case l.BetweenRuns > 0:
		text = fmt.Sprintf("compacts late, as the server is local: above %s\nor while you read, if a run ends above %s",
			display.Tokens(l.Commit), display.Tokens(l.BetweenRuns))
	default:
		start := "at " + display.Tokens(l.Start)
		if l.Start < plan.WorthSummary {
			start = "as soon as it can"
		}
		text = fmt.Sprintf("summarizes %s, compacts above %s", start, display.Tokens(l.Commit))
		switch l.Shift {
		case plan.ByPiTrigger:
			text += "\nPi's own limit comes before the threshold"
		case plan.ByLargeKeep:
			text += "\nsooner would free too little, as keepRecentTokens is " + display.Tokens(l.Keep)
		case plan.ByLargePrompt:
			text += "\nsooner would cost more, as the system prompt is large"
		case plan.BySmallWindow:
			text += "\nPi has nothing to cut any sooner"
		case plan.NoShift:
		}
	}
	if l.Keep < s.Setup.Pi.Keep {
		text += "\nkeeps the newest " + display.Tokens(l.Keep) + ", a quarter of this small window"
	}
	if l.Economy != nil && !l.Economy.Priced {
		text += "\nas with ahead, since Pi has no prices for this model"
	}
	if s.Setup.OneSlot() && l.BetweenRuns == 0 {
		text += idleOnly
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
		return "paused for " + display.Round(s.Plan.Limits.Keep) + " tokens after your undo"
	case p.Wait == plan.GivenUp:
		return "given up until " + display.Round(p.ResumeAt) + ", or the next compaction"
	case p.Failures > 0:
		return "failed " + display.Count(p.Failures, "time") + ", will be tried again"
	case s.Plan.Limits.PiSummarizes:
		return "written by Pi when it compacts"
	case p.Wait == plan.Interrupted:
		return "interrupted " + display.Count(s.Branch.Interruptions, "time") + "; next try after " + least + " more tokens"
	case p.Wait == plan.TooLittleOld:
		return "nothing to compact yet: under " + least + " of older messages"
	case p.Wait == plan.KeepsTooMuch:
		return "waits until a large message is no longer among the newest"
	case p.Wait == plan.TooLittleNew:
		return "nothing to compact yet: under " + least + " of new messages"
	default:
		return "none yet"
	}
}

func (s *Scene) checkpointState() string {
	b, state := s.Branch, "ready"
	if b.Checkpoint.Pass > 0 && !b.Checkpoint.CommitWhenReady {
		state = passLabel(b.Checkpoint.Pass) + " prepared"
	}
	if commit := &s.Plan.Commit; commit.Wait == plan.Vetoed {
		state = "kept for another try at " + display.Tokens(commit.OfferAt)
	}
	covered := b.Scaled(b.Outline.Summary + b.Outline.Tokens(0, b.Cut()))
	return fmt.Sprintf("%s, %s → %s tokens", state, display.Tokens(covered), display.Tokens(tokens.Of(b.Checkpoint.Summary)))
}

func (s *Scene) lastCompaction(last *branch.Row) string {
	when := "just now"
	if turns := s.Branch.Replies - last.Reply; turns > 0 {
		when = display.Count(turns, "turn") + " ago"
	}
	if last.By.Revises() {
		return "your " + string(last.By) + " " + when + ", " + display.Tokens(last.Before) + " → " + sizeAfter(last)
	}
	text := when + ", " + display.Tokens(last.Before) + " → " + sizeAfter(last)
	switch {
	case last.WaitedMs == nil:
		return text
	case *last.WaitedMs > 0:
		return text + ", waited " + display.Duration(*last.WaitedMs)
	default:
		return text + ", no wait"
	}
}
