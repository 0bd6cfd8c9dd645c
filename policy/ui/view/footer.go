package view

import (
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
)

// receiptReplies is how long the receipt stays in the footer, where it goes there.
const receiptReplies = 3

// footer says when the next compaction can come, and that a summary is being paid for.
func (s *Scene) footer() (parts []string) {
	if !s.Setup.Host.UI || !s.Setup.Settings.Footer || s.Run.Window == 0 {
		return nil
	}
	switch {
	case s.compactsNext():
		parts = append(parts, "compact next")
	case s.Plan.Off == plan.On:
		parts = append(parts, "compact from "+display.Round(max(s.earliest(), s.Plan.Commit.OfferAt)))
	}
	if s.Plan.Summary.Job != nil {
		parts = append(parts, "summarizing")
	}
	if s.Plan.Preload.Reading {
		parts = append(parts, "preloading")
	}
	return parts
}

// compactsNext says that a summary is used as soon as it can be, whatever the size.
func (s *Scene) compactsNext() bool {
	switch summary, commit := &s.Plan.Summary, &s.Plan.Commit; {
	case summary.Job != nil:
		return summary.Job.CommitWhenReady
	case summary.Asked != nil:
		return summary.Asked.CommitWhenReady
	default:
		return commit.Ready && commit.Unconditional && commit.Wait != plan.Vetoed
	}
}

// earliest is the least size at which the strategy may compact.
func (s *Scene) earliest() tokens.Count {
	switch l := &s.Plan.Limits; {
	case s.money() != nil:
		return s.money().Floor
	case l.BetweenRuns > 0:
		return l.Soonest
	case l.Passes != nil:
		return min(max(l.Passes[1], l.Shown), l.Commit) // The first pass only prepares.
	default:
		return l.Commit
	}
}

func (v *Screen) updateFooter(s *Scene) {
	parts := s.footer()
	if last := s.Branch.Ledger.Last(); last == nil || last.By.Revises() || !s.Witnessed || s.Branch.Replies-last.Reply >= receiptReplies {
		v.receipt = ""
	}
	if v.receipt != "" {
		parts = append([]string{v.receipt}, parts...)
	}
	if footer := strings.Join(parts, " · "); footer != v.footer {
		v.footer = footer
		v.out.Add(protocol.SetFooter{Text: footer})
	}
}
