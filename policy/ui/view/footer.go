package view

import (
	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

// freshReplies is how long the footer reports a compaction.
const freshReplies = 3

func (s *Scene) footer() string {
	if !s.Setup.Host.UI || !s.Setup.Settings.Footer || s.Run.Window == 0 {
		return ""
	}
	p, progress, next := s.Plan, "", false
	switch last := s.Branch.Ledger.Last(); {
	case p.Summary.Job != nil && p.Summary.Job.By == stored.ByRedo:
		progress = " · rewriting the summary"
	case p.Summary.Job != nil:
		progress, next = " · summarizing", p.Summary.Job.CommitWhenReady
	case p.Summary.Asked != nil:
		progress, next = " · summary queued", true
	case p.Commit.Wait == plan.Vetoed:
		return "compaction cancelled by an extension"
	case p.Commit.Ready:
		progress, next = " · summary ready", p.Commit.Unconditional
	case p.Commit.Wait == plan.AfterRevision && s.Branch.Revisions.Undone:
		return "compaction undone"
	case p.Off == plan.On && s.Witnessed && !last.By.Revises() && s.Branch.Replies-last.Reply < freshReplies:
		return "compacted " + display.Round(last.Before) + " → ~" + display.Round(last.After)
	}

	switch l := &p.Limits; {
	case next:
		return "compact next" + progress
	case p.Off == plan.WindowTooSmall:
		return ""
	case p.Off != plan.On:
		return "auto-compact off"
	case s.money() != nil && !s.Run.Reached(s.money().Latest-l.Keep):
		return s.priceFooter(s.money()) + progress
	case l.Passes != nil:
		return passLabel(l.NextPass) + " at " + display.Percent(l.Shown, s.Run.Window, 0) + progress
	default:
		return "compact at " + display.Percent(l.Shown, s.Run.Window, 0) + progress
	}
}
