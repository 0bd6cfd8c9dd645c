package policy

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// piPhase is how far a compaction by Pi has come.
type piPhase int

const (
	piFree       piPhase = iota
	piAsked              // we have called for one
	piHeld               // Pi waits to hear whether we have a summary for it
	piCompacting         // Pi has our answer
)

// piState follows Pi's own compaction.
type piState struct {
	phase piPhase
	// ask is the id of our Compact, until it returns.
	ask int

	by        stored.Origin
	since     int64
	firstKept string
	// gaveUp says that a summary has failed since Pi began to wait.
	gaveUp bool
	// handedAt is when Pi was given our summary, or 0.
	handedAt int64
}

func (p piState) busy() bool { return p.phase != piFree || p.ask != 0 }

// unnoticedMs is the longest that handing over a ready summary is taken to last.
const unnoticedMs = 100

// waited is how long Pi's compaction has kept the user waiting for a summary.
func (p piState) waited(now int64) int64 {
	if p.handedAt != 0 && p.handedAt-p.since < unnoticedMs {
		return 0
	}
	return max(0, now-p.since)
}

// piSummaryRoom is what Pi's own summary request needs besides the messages.
const piSummaryRoom = 4096

func (m *Machine) holdPi(event protocol.PiCompacting) {
	by := stored.ByThreshold
	switch {
	case event.Reason == protocol.ReasonOverflow:
		by = stored.ByOverflow
	case event.Reason != protocol.ReasonManual:
	case m.pi.phase == piAsked && !event.Focused: // Pi reports our call just as it does /compact
		by = stored.BySettle
	default:
		by = stored.ByCommand
	}
	m.pi = piState{phase: piHeld, ask: m.pi.ask, by: by, since: m.now, firstKept: event.FirstKept}
	if by == stored.ByCommand {
		m.cycle.request = nil
		m.cancelJob("/compact")
		m.release(nil)
	}
}

// answerPi hands Pi a checkpoint, keeps it waiting for one, or steps aside.
func (m *Machine) answerPi() {
	piCut := m.branch.Outline.CutAt(m.pi.firstKept)
	finish, mustFinish := m.finishingRung(piCut)
	checkpoint, cut := m.branch.Checkpoint, m.branch.Cut()

	if checkpoint != nil && m.wanted(checkpoint.By) {
		asked := m.pi.by == stored.BySettle && m.commitDue()
		awaitsLastPass := mustFinish && finish.pass == lastPass && !checkpoint.Due
		awaitsRequest := m.job != nil && m.job.by == stored.ByNow
		// Covering all that Pi would, it cannot leave Pi worse off.
		if asked || (mustFinish && cut >= piCut) || (m.freesEnough(cut) && !awaitsLastPass && !awaitsRequest) {
			m.cancelJob("superseded")
			m.release(m.compaction())
			return
		}
	}
	switch {
	case m.job != nil && (mustFinish || m.freesEnough(m.jobCut())):
	case mustFinish && m.branch.Outline.Tokens(cut, piCut) > 0:
		m.startJob(finish, piCut)
	default:
		m.cancelJob("superseded")
		m.release(nil)
	}
}

// finishingRung is the summary that we make while Pi waits, rather than leave to it:
// the ladder's last pass, or a fold of a history that Pi could not summarize.
func (m *Machine) finishingRung(piCut int) (rung, bool) {
	if m.standingDown() != "" || m.pi.gaveUp || piCut == 0 {
		return rung{}, false
	}
	if m.setup.settings.Strategy == config.Ladder && m.mayTry(lastPass) {
		return rung{by: stored.ByLadder, pass: lastPass, due: true}, true
	}
	// Nothing else can bring a stuck conversation back, so each refused prompt earns one more try.
	stuck := m.pi.by == stored.ByOverflow && m.cycle.piFailed
	return rung{by: stored.ByFold, due: true}, (stuck || !m.cycle.tries.abandoned(0)) && m.tooLargeForPi(piCut)
}

func (m *Machine) tooLargeForPi(piCut int) bool {
	outline := &m.branch.Outline
	turn := outline.TurnStart(piCut)
	request := m.branch.Scaled(max(outline.Summary+outline.Input(0, turn), outline.Input(turn, piCut)))
	if m.cycle.piFailed {
		request *= 2 // the estimate has lost the benefit of the doubt
	}
	return request+piSummaryRoom > m.window
}

// freesEnough guards Pi's one retry after an overflow.
func (m *Machine) freesEnough(cut int) bool {
	return cut > 0 && comfortable(m.sizeAfter(cut), m.limits().commit)
}

func (m *Machine) release(compaction *protocol.Compaction) {
	if m.pi.phase == piHeld {
		m.pi.phase = piCompacting
		if compaction != nil {
			m.pi.handedAt = m.now
		}
		m.emit(protocol.Release{Compaction: compaction})
	}
}

// waitAborted gives the summary up for this cycle, or Pi would soon wait for another.
func (m *Machine) waitAborted() {
	if m.pi.phase != piHeld {
		return
	}
	if m.job != nil && m.job.by != stored.ByFold {
		m.cycle.tries.failures[m.job.pass] = maxTries
	}
	m.cycle.request = nil
	m.cancelJob("Escape")
	m.release(nil)
}

func (m *Machine) piFailed(event protocol.PiCompactionFailed) {
	if !event.Aborted && m.pi.phase == piCompacting {
		m.cycle.piFailed = true
	}
	if m.pi.ask == 0 {
		m.crossing = armed
	}
	m.piMovedOn()
}

// piMovedOn notes that any compaction is over, even if we never heard how it ended.
func (m *Machine) piMovedOn() {
	m.release(nil)
	if m.pi.phase != piAsked {
		m.pi.phase = piFree
	}
}
