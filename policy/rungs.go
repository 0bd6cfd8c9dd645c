package policy

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/threshold"
)

const (
	// worthSummary is the least that a summary nobody asked for must cover.
	worthSummary = 8000
	// worthAsking is the least that /auto-compact now must cover.
	worthAsking = 1000
	lastPass    = 3
)

// limits are the sizes that matter for the active model.
type limits struct {
	// threshold is the tier's or, under ladder, the last pass's.
	threshold int
	label     string
	// trigger is Pi's own.
	trigger int
	// commit is whichever of the two comes first.
	commit int
	keep   int
	passes [lastPass]int
}

func (m *Machine) limits() limits {
	settings, pi := m.setup.settings, m.setup.pi
	tier := threshold.For(m.window, settings.CompactAt)
	l := limits{threshold: tier.Tokens, label: tier.Label, trigger: max(0, m.window-pi.ReserveTokens), keep: pi.KeepRecentTokens}
	if settings.Strategy == config.Ladder {
		l.passes = threshold.Ladder{
			Window: m.window, Baseline: m.branch.Baseline, Reserve: pi.ReserveTokens,
			Ratios: settings.Ratios, Tokens: settings.PassTokens,
		}.Passes()
		l.threshold = l.passes[lastPass-1]
	}
	l.commit = min(l.threshold, l.trigger)
	return l
}

// start is where ahead summarizes: one retained window before it commits.
func (l limits) start() int { return max(0, l.commit-l.keep) }

// comfortable says whether a size leaves enough room under a limit to be worth compacting to.
func comfortable(size, limit int) bool { return size*5 < limit*4 }

// rung is a summary that is due, and what becomes of it.
type rung struct {
	by   stored.Origin
	pass int
	// keep is how much the cut leaves verbatim, and least how much it must newly cover.
	keep, least int
	// due makes the result commit whatever the context's size.
	due   bool
	focus string
}

// nextRung says what to summarize at the present size, if anything.
func (m *Machine) nextRung() (rung, bool) {
	if m.cycle.request != nil {
		return *m.cycle.request, true
	}
	// While the marker trims requests, their size says nothing of the context's.
	if m.tokens == unknown || m.standingDown() != "" || m.branch.Marker != "" {
		return rung{}, false
	}
	l := m.limits()
	if m.branch.Checkpoint != nil && (m.branch.Checkpoint.Due || m.setup.settings.Strategy == config.Ahead) {
		return m.extension(l)
	}
	switch m.setup.settings.Strategy {
	case config.Ahead:
		return m.aheadRung(l), m.tokens >= l.start() && m.grownSinceBaseline(l)
	case config.Ladder:
		return m.ladderRung(l)
	default:
		return rung{}, false
	}
}

// aheadRung cuts so that, at the threshold, what is kept is Pi's retained window.
func (m *Machine) aheadRung(l limits) rung {
	return rung{by: stored.ByAhead, keep: min(max(l.keep-(l.commit-m.tokens), 0), l.keep), least: worthSummary}
}

// grownSinceBaseline keeps a context that cannot get under the threshold from being summarized at every turn.
func (m *Machine) grownSinceBaseline(l limits) bool {
	return m.branch.Baseline <= l.commit || m.tokens-m.branch.Baseline >= worthSummary
}

// extension brings an outgrown checkpoint up to date. Once it is time to
// commit there is only one, or fast growth would put the commit off for good.
func (m *Machine) extension(l limits) (rung, bool) {
	checkpoint := m.branch.Checkpoint
	next, growth := m.aheadRung(l), max(0, l.commit-m.tokens)
	if checkpoint.Due {
		next.by, next.pass, next.due, next.keep, growth = checkpoint.By, checkpoint.Pass, true, l.keep, 0
	} else if m.tokens < l.start() {
		return rung{}, false
	}
	return next, !m.cycle.extended && !comfortable(m.sizeAfter(m.branch.Cut())+growth, l.commit)
}

// ladderRung is the highest pass that is due: a lower one would be replaced at once.
func (m *Machine) ladderRung(l limits) (rung, bool) {
	for pass := lastPass; pass > m.passDone(); pass-- {
		if m.tokens >= l.passes[pass-1] && !m.cycle.tries.abandoned(pass) {
			next := rung{by: stored.ByLadder, pass: pass, keep: l.keep, least: worthSummary, due: pass == lastPass}
			if m.branch.Checkpoint != nil {
				next.least = 1
			}
			return next, true
		}
	}
	return rung{}, false
}

func (m *Machine) passDone() int {
	if m.branch.Checkpoint == nil {
		return 0
	}
	return m.branch.Checkpoint.Pass
}

// cutFor is the rung's cut, or 0 if it would cover too little.
func (m *Machine) cutFor(next rung) int {
	cut := m.branch.CutKeeping(next.keep)
	if m.branch.Weight(m.startFor(next, cut), cut) < next.least {
		return 0
	}
	return cut
}

// startFor is where a rung's summary begins. It starts afresh for a focus, which
// needs the messages themselves, and for a request to keep what the checkpoint covers.
func (m *Machine) startFor(next rung, cut int) int {
	if next.focus != "" || (next.by == stored.ByNow && cut < m.branch.Cut()) {
		return 0
	}
	return m.branch.Cut()
}

// prepare starts the summary that is due, if now is a time for it.
func (m *Machine) prepare() {
	if m.job != nil || m.pi.busy() || m.closed || (m.running && m.sharesOneSlot()) {
		return
	}
	next, due := m.nextRung()
	if !due || !m.mayTry(next.pass) || (m.cycle.request == nil && m.oftenInterrupted()) {
		return
	}
	if cut := m.cutFor(next); cut > 0 {
		m.cycle.extended = m.cycle.extended || (m.cycle.request == nil && m.commitDue())
		m.startJob(next, cut)
		return
	}
	// With nothing to add, the checkpoint in hand is this rung's result.
	m.cycle.request = nil
	if checkpoint := m.branch.Checkpoint; checkpoint != nil && next.due && !checkpoint.Due {
		promoted := *checkpoint
		promoted.By, promoted.Pass, promoted.Due = next.by, next.pass, true
		m.persist(stored.Entry{Checkpoint: &promoted})
	}
}

func (m *Machine) sharesOneSlot() bool {
	if m.setup.summarizer == nil {
		return m.setup.settings.FallbackBackground == config.Idle
	}
	return m.setup.settings.Background == config.Idle
}

// giveWay frees a one-slot server for the agent.
func (m *Machine) giveWay() {
	if m.sharesOneSlot() && m.pi.phase != piHeld {
		m.cancelJob(stored.GaveWay)
	}
}

// wanted says whether work of this origin should still go on.
func (m *Machine) wanted(by stored.Origin) bool {
	switch by {
	case stored.ByNow, stored.ByDoomPi: // the user chose these, whatever the switches say
		return m.setup.rival == "" && !m.closed
	case stored.ByAhead, stored.ByLadder:
		return m.standingDown() == "" && m.setup.settings.Strategy != config.Settle
	default:
		return m.standingDown() == ""
	}
}
