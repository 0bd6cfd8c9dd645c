package view

import (
	"fmt"
	"strconv"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
)

// The first line's last field. Scripts match these, so they never change.
const (
	stateBelowFloor = "below the safety floor, left to Pi's native policy"
	stateInFlight   = "compaction in flight"
	stateExhausted  = "over threshold, nothing to compact yet, waiting for usage to cross again"
	stateSatisfied  = "over threshold, waiting for usage to fall back below it to rearm"
	stateArmed      = "below threshold, armed"
)

// The states that follow "over threshold, " or "below threshold, ".
var (
	commitStates = map[plan.CommitWait]string{
		plan.PiFirst:       "Pi compacts before the next turn",
		plan.Vetoed:        "cancelled by another extension, waiting for usage to grow",
		plan.AfterRevision: "held back after your change, waiting for usage to grow",
		plan.UntilPrompt:   "commits at the next turn",
		plan.UntilTurnEnd:  "commits at the next turn",
		plan.UntilSettled:  "compacts on the next settled run",
	}
	summaryStates = map[plan.SummaryWait]string{
		plan.GivenUp:     "summaries given up, left to Pi's native policy",
		plan.Interrupted: "summaries were interrupted, waiting for usage to grow",
		plan.RetryLater:  "a summary failed, tries again shortly",
		plan.UntilIdle:   "summarizes when Pi is idle",
		plan.UntilTurn:   "summarizes at the next turn",
	}
)

// headline is the status's first line.
func (s *Scene) headline() string {
	if !s.Run.SizeKnown {
		return "Auto-compact: context usage is not known yet."
	}
	l, size, window := &s.Plan.Limits, s.Run.Size, s.Run.Window
	at, label, over := l.Shown, l.Tier, size > l.Shown
	switch {
	case l.Passes != nil:
		label, over = passLabel(l.NextPass), size >= at
	case l.OutOfReach:
		at, over = l.Threshold, false
	case l.Shift == plan.ByLargePrompt:
		label = string(stored.ByEconomy)
	case at != l.Threshold:
		label = "configured" // by Pi's own settings
	}
	return fmt.Sprintf("Auto-compact: %s of %s (%s) | threshold %s (%s, %s) | %s",
		display.Tokens(size), display.Tokens(window), display.Percent(size, window, 1),
		display.Tokens(at), display.Percent(at, window, 1), label, s.state(over))
}

func (s *Scene) state(over bool) string {
	side := "below threshold, "
	if over {
		side = "over threshold, "
	}
	switch commit, summary := &s.Plan.Commit, &s.Plan.Summary; {
	case s.Plan.Off == plan.WindowTooSmall:
		return stateBelowFloor
	case s.Plan.Off != plan.On:
		return s.off()
	case commit.Wait == plan.PiIsCompacting,
		summary.Job != nil && (over || summary.Job.CommitWhenReady || commit.Wait == plan.BetterSummary):
		return stateInFlight
	case commitStates[commit.Wait] != "" && (over || commit.Wait != plan.AfterRevision):
		return side + commitStates[commit.Wait]
	case !over && summary.Asked == nil && commit.Wait != plan.BetterSummary:
		return stateArmed
	case summaryStates[summary.Wait] != "":
		return side + summaryStates[summary.Wait]
	case commit.Wait == plan.AlreadyCompacted:
		return stateSatisfied
	default:
		return stateExhausted
	}
}

func passLabel(pass int) string { return "pass " + strconv.Itoa(pass) }
