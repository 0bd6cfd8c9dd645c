package policy

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/summary"
)

// The first line's last field. Scripts match these, so they never change.
const (
	stateBelowFloor = "below the safety floor, left to Pi's native policy"
	stateInFlight   = "compaction in flight"
	stateExhausted  = "over threshold, nothing to compact yet, waiting for usage to cross again"
	stateSatisfied  = "over threshold, waiting for usage to fall back below it to rearm"
	stateNextSettle = "over threshold, compacts on the next settled run"
	stateArmed      = "below threshold, armed"
)

func (m *Machine) status() string {
	return strings.Join([]string{
		m.headline(),
		"Strategy  " + m.strategyLine(),
		"Summary   " + m.summaryLine(),
		"Carried   " + m.carriedLine(),
		"Last      " + m.lastLine(),
	}, "\n")
}

func (m *Machine) headline() string {
	if m.tokens == unknown {
		return "Auto-compact: context usage is not known yet."
	}
	l := m.limits()
	at, label, over := l.threshold, l.label, m.tokens > l.threshold
	if m.setup.settings.Strategy == config.Ladder {
		pass := m.nextPass()
		at, label = l.passes[pass-1], passLabel(pass)
		over = m.tokens >= at
	}
	return fmt.Sprintf("Auto-compact: %s of %s (%s) | threshold %s (%s, %s) | %s",
		display.Tokens(m.tokens), display.Tokens(m.window), display.Percent(m.tokens, m.window, 1),
		display.Tokens(at), display.Percent(at, m.window, 1), label, m.state(over))
}

func (m *Machine) state(over bool) string {
	side := "below threshold, "
	if over {
		side = "over threshold, "
	}
	switch down := m.standingDown(); {
	case down != "":
		return down
	case m.pi.busy(), m.job != nil && (over || m.job.due):
		return stateInFlight
	case m.tokens > m.limits().trigger && m.mayCommit():
		return side + "Pi compacts before the next turn"
	case m.commitDue() && m.setup.host.Drafts:
		return side + "commits at the next turn"
	case over && m.crossing == exhausted:
		return stateExhausted
	case m.commitDue():
		return side + "compacts on the next settled run"
	case !over:
		return stateArmed
	case m.setup.settings.Strategy != config.Settle:
		return m.stateWithoutSummary()
	case m.crossing == satisfied:
		return stateSatisfied
	default:
		return stateNextSettle
	}
}

func (m *Machine) stateWithoutSummary() string {
	next, due := m.nextRung()
	switch {
	case m.gaveUpOnCycle():
		return "over threshold, summaries given up, left to Pi's native policy"
	case !due || m.cutFor(next) == 0:
		return stateExhausted
	case m.oftenInterrupted():
		return "over threshold, summaries were interrupted, waiting for usage to grow"
	case !m.mayTry(next.pass):
		return "over threshold, a summary failed, tries again shortly"
	case m.sharesOneSlot():
		return "over threshold, summarizes when Pi is idle"
	default:
		return "over threshold, summarizes at the next turn"
	}
}

func (m *Machine) gaveUpOnCycle() bool {
	if m.setup.settings.Strategy == config.Ladder {
		return m.cycle.tries.abandoned(lastPass)
	}
	return m.cycle.tries.abandoned(0)
}

func (m *Machine) nextPass() int {
	pass := min(m.passDone()+1, lastPass)
	for pass < lastPass && m.cycle.tries.abandoned(pass) {
		pass++
	}
	return pass
}

func passLabel(pass int) string { return "pass " + strconv.Itoa(pass) }

func (m *Machine) strategyLine() string {
	l, strategy := m.limits(), m.setup.settings.Strategy
	text := ""
	switch down := m.standingDown(); {
	case m.window == 0:
		return string(strategy) + ": no model is selected"
	case down != "":
		return string(strategy) + ": " + down
	case strategy == config.Settle:
		return "settle: Pi compacts when a run ends above " + display.Tokens(l.threshold)
	case strategy == config.Ladder:
		text = fmt.Sprintf("ladder: passes at %s, %s and %s", display.Tokens(l.passes[0]), display.Tokens(l.passes[1]), display.Tokens(l.passes[2]))
	default:
		start := "at " + display.Tokens(l.start())
		if l.start() < worthSummary {
			start = "once " + display.Round(worthSummary) + " is old enough"
		}
		text = fmt.Sprintf("ahead: summarizes %s, commits above %s", start, display.Tokens(l.commit))
		if l.commit < l.threshold {
			text += " (Pi's trigger)"
		}
	}
	if m.sharesOneSlot() {
		text += ", only while idle"
	}
	return text
}

func (m *Machine) summaryLine() string {
	model := m.summarizerModel().String()
	switch {
	case m.job != nil:
		model = m.job.piece.model.String()
	case m.branch.Checkpoint != nil:
		model = cmp.Or(m.branch.Checkpoint.Model, string(m.branch.Checkpoint.By))
	case m.setup.settings.Strategy == config.Settle:
		model = m.setup.model.String()
	}
	return m.summaryState() + " (" + model + ")"
}

func (m *Machine) summaryState() string {
	checkpoint := m.branch.Checkpoint
	next, due := m.nextRung()
	switch {
	case m.job != nil:
		return "being prepared"
	case checkpoint != nil:
		state := "ready"
		if checkpoint.Pass > 0 && !checkpoint.Due {
			state = passLabel(checkpoint.Pass) + " staged"
		}
		covered := m.branch.Scaled(m.branch.Outline.Summary + m.branch.Outline.Tokens(0, m.branch.Cut()))
		return fmt.Sprintf("%s, %s → %s tokens", state, display.Tokens(covered), display.Tokens(summary.Tokens(checkpoint.Summary)))
	case m.gaveUpOnCycle():
		return "given up until the next compaction"
	case due && m.cycle.tries.failures[next.pass] > 0:
		return "failed " + display.Count(m.cycle.tries.failures[next.pass], "time") + ", will be tried again"
	case m.setup.settings.Strategy == config.Settle:
		return "written by Pi when it compacts"
	case m.oftenInterrupted():
		return "interrupted " + display.Count(m.branch.Interruptions, "time") + "; next try after " + display.Round(worthSummary) + " more"
	case due && m.cutFor(next) == 0:
		return "nothing to compact yet: under " + display.Round(worthSummary) + " is old enough"
	case !due && m.tokens > m.limits().commit && m.standingDown() == "":
		return "nothing to compact yet: under " + display.Round(worthSummary) + " is new"
	default:
		return "none yet"
	}
}

func (m *Machine) carriedLine() string {
	c := &m.carry
	switch {
	case c.terms.budget > 0:
		return fmt.Sprintf("%d of %s%s (%s of %s)", c.stats.Verbatim, display.Count(c.stats.Messages, "message"),
			extras(c.stats), display.Tokens(c.stats.Tokens), display.Tokens(c.terms.budget))
	case m.recordBudget() == 0:
		return "off (carryTokens is 0)"
	case len(m.branch.Pins) > 0:
		return "nothing yet; " + display.Count(len(m.branch.Pins), "pin") + " for the next compaction"
	default:
		return "nothing yet"
	}
}

func (m *Machine) lastLine() string {
	last := m.branch.Ledger.Last()
	if last == nil {
		return "no compaction yet"
	}
	when := "just now"
	if turns := m.branch.Replies - last.Reply; turns > 0 {
		when = display.Count(turns, "turn") + " ago"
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
