package policy

import (
	"cmp"
	"errors"
	"fmt"

	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
	"pi-compact-ahead/policy/summary"
)

const failureKey = "summary failed"

// job is a checkpoint in the making: one request, or a fold of several in turn.
type job struct {
	rung
	coverage stored.Coverage

	// summary covers all that comes before done.
	summary string
	done    position
	// advanced says that a piece has been folded in since the job began.
	advanced bool
	cost     float64

	piece piece
}

func (m *Machine) jobCut() int { return m.branch.Outline.CutOf(m.job.coverage) }

func (m *Machine) startJob(next rung, cut int) {
	outline := &m.branch.Outline
	j := &job{rung: next, coverage: outline.Cover(cut), done: position{index: m.startFor(next, cut)}}
	if j.done.index > 0 {
		j.summary = m.branch.Checkpoint.Summary
	}
	if before := m.cycle.unfinished; before != nil && before.focus == next.focus && outline.CutOf(before.coverage) > 0 &&
		before.done.index >= j.done.index && outline.Input(before.done.index, cut) > 0 {
		j.summary, j.done = before.summary, before.done
	}
	m.job = j
	m.requestPiece(cut)
}

func (m *Machine) summarized(outcome protocol.Summarized) {
	cost := 0.0
	if outcome.Usage != nil {
		cost = outcome.Usage.Cost.Total
	}
	if discarded, ok := m.cancelled[outcome.ID]; ok {
		delete(m.cancelled, outcome.ID)
		m.owe(outcome.Usage)
		m.discard(discarded.Reason, discarded.Cost+cost)
		return
	}
	j := m.job
	if j == nil || j.piece.id != outcome.ID {
		return
	}
	m.owe(outcome.Usage)
	j.cost += cost

	answer, err := m.read(outcome, j.piece.longest)
	if err != nil {
		m.jobFailed(err, outcome.Overflow)
		return
	}
	j.summary, j.done, j.advanced = answer.Text, j.piece.end, true
	switch cut := m.jobCut(); {
	case cut == 0:
		m.job = nil
		m.discard("stale", j.cost)
	case m.lastPiece(cut):
		m.finishJob(answer.Ready)
	case m.running && m.sharesOneSlot() && m.pi.phase != piHeld: // since a model switch in mid-run
		m.discard(stored.GaveWay, m.shelveJob().cost)
	default:
		m.requestPiece(cut)
	}
}

func (m *Machine) read(outcome protocol.Summarized, longest int) (summary.Answer, error) {
	switch {
	case outcome.TimedOut:
		return summary.Answer{}, fmt.Errorf("no answer within %d seconds", m.setup.settings.TimeoutSeconds)
	case outcome.Error != "":
		return summary.Answer{}, errors.New(display.Line(outcome.Error, 200))
	case outcome.Stop != protocol.StopDone:
		// Pi's summarizer returns the partial text of an aborted request as if it were whole.
		return summary.Answer{}, fmt.Errorf("the answer was cut off: %s", display.Line(cmp.Or(outcome.Stop, "no stop reason"), 40))
	default:
		return summary.Read(outcome.Text, longest)
	}
}

func (m *Machine) finishJob(ready bool) {
	j := m.job
	checkpoint := stored.Checkpoint{
		Coverage: j.coverage, Summary: j.summary, By: j.by, Model: j.piece.model.String(), Pass: j.pass,
		Due: j.due || (j.pass == 2 && ready), Cost: j.cost, Unbilled: m.unbilled,
	}
	if replaced := m.branch.Checkpoint; replaced != nil {
		checkpoint.Cost += replaced.Cost
		checkpoint.Unbilled = checkpoint.Unbilled.Plus(replaced.Unbilled)
	}
	if j.by == stored.ByNow {
		m.cycle.request = nil
	}
	m.job, m.cycle.unfinished, m.unbilled = nil, nil, nil
	delete(m.said, failureKey)
	m.persist(stored.Entry{Checkpoint: &checkpoint})
}

func (m *Machine) jobFailed(cause error, overflow bool) {
	j := m.shelveJob()
	m.countFailure(j.pass)
	m.discard("failed", j.cost)
	if overflow {
		m.cycle.tries.ceiling = max(j.piece.size/2, 1)
	}
	if !overflow || (j.by == stored.ByFold && m.cycle.tries.abandoned(j.pass)) {
		m.pi.gaveUp = true
	}
	if j.by == stored.ByNow {
		m.cycle.request = nil
		delete(m.said, failureKey) // the user asked, and is owed an answer
	}
	// Smaller pieces usually cure an overflow, so that is news only when they have not.
	if !overflow || j.by == stored.ByNow || m.cycle.tries.abandoned(j.pass) {
		m.warnOnce(failureKey, fmt.Sprintf("could not prepare a summary (%v). Nothing is lost, and Pi's own compaction still works.", cause))
	}
}

func (m *Machine) cancelJob(reason string) {
	if m.job == nil {
		return
	}
	j := m.shelveJob()
	m.emit(protocol.Cancel{ID: j.piece.id})
	m.cancelled[j.piece.id] = stored.Discarded{Reason: reason, Cost: j.cost}
}

// shelveJob ends the job, and keeps the pieces that have been paid for.
func (m *Machine) shelveJob() *job {
	j := m.job
	if m.job = nil; j.advanced {
		m.cycle.unfinished = j
	}
	return j
}

func (m *Machine) discard(reason string, cost float64) {
	m.persist(stored.Entry{Discarded: &stored.Discarded{Reason: reason, Cost: cost}})
}

func (m *Machine) owe(usage *protocol.Usage) {
	if !m.setup.host.Bills {
		m.unbilled = m.unbilled.Plus(usage)
	}
}
