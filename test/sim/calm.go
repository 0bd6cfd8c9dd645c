package sim

import (
	"cmp"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

const faultsStop = "the faults stop"

// calmDown stops the faults, switches everything on, and goes on with ordinary runs until a compaction follows.
func (w *world) calmDown() {
	w.narrate(func() string { return faultsStop })
	w.calm, w.edits, w.foreign, w.trap = true, nil, "", nil
	if w.Neighbour.Answers == fakepi.Veto {
		w.Neighbour = Neighbour{}
	}
	w.config.Off, w.config.PiOff, w.config.Rival = false, false, false
	if w.model.count(systemTokens+w.config.keep())*10 > w.model.Window*9 {
		w.config.Keep = 8000 // nobody can compact when what Pi keeps fills the window
	}
	if w.check.rival {
		w.restart() // removing a package takes a restart
	}
	w.install()
	w.Command("on")

	// The faults may have spent this cycle's tries, and left more behind than one compaction clears.
	const graceCompactions, maxRuns = 3, 150
	step := max(w.firstLimit()/6, 2000)
	leads := w.canLead(step)
	if !leads {
		step = max(w.trigger()/6, step)
	}
	before, quietRuns := w.check.compactions, 0
	for range maxRuns {
		all, ours, step := w.check.compactions, w.check.ownCompactions, step
		// Once the threshold is far behind, only Pi's own trigger can open a new cycle. Hurry towards it.
		if quietRuns++; quietRuns > 12 {
			step = max((w.trigger()-w.requestSize(0, w.Context())-2*w.config.keep())/3, step)
		}
		w.script = []Step{
			Prompt{Tokens: step / 2}, Answer{All: true},
			Reply{Tokens: 100, Calls: 1, Result: step / 2}, Answer{All: true},
			Reply{Tokens: 100}, Answer{All: true},
		}
		w.converse()
		if w.check.compactions > all {
			quietRuns = 0
		}
		last := w.LastReply()
		answered := last == nil || last.Stop == protocol.StopDone
		switch {
		case !answered:
		case w.check.ownCompactions > ours:
			w.reach("once calm, our compaction follows")
			return
		case w.check.compactions > before && !leads:
			w.reach("once calm, Pi's compaction follows")
			return
		case w.check.compactions <= before+graceCompactions:
		case w.config.Strategy == "settle" && w.Estimate()+w.link.record.size() > w.firstLimit():
			return // It waits for a compaction that gets the context under its threshold.
		default:
			w.check.fail(progress, "Pi has compacted %d times since the faults stopped, and we have not", graceCompactions+1)
		}
	}
	if w.stuckLikePlainPi() {
		w.reach("once calm, another extension keeps the conversation stuck")
		return
	}
	w.check.fail(progress, "%d runs after the faults stopped, the conversation has not recovered", maxRuns)
}

// stuckLikePlainPi marks a limit: Pi cannot summarize the history, and another extension drops our summary.
// Old Pi has no other way to take it, and a request that carries it still has the last compaction's record too.
func (w *world) stuckLikePlainPi() bool {
	cut := w.Cut(w.config.keep())
	return w.check.everDropped && cut != nil && !w.piCanSummarize(cut) && (!w.Drafts() || (w.link.Trim.Summary != "" && w.link.record != nil))
}

func (w *world) trigger() int { return w.model.Window - w.config.reserve() }

// firstLimit is the size at which someone should compact. No window here is large enough for another tier than half.
func (w *world) firstLimit() int {
	if w.config.Strategy == "ladder" {
		return w.trigger()
	}
	return min(max(min(w.model.Window/2, cmp.Or(w.config.CompactAt, w.model.Window)), 22_000), w.trigger())
}

// canLead says whether there is room to compact before Pi does, when each run adds step.
func (w *world) canLead(step int) bool {
	replaces := w.Neighbour.Answers == fakepi.Override && (!w.Neighbour.First || w.check.everOverridden)
	drops := w.check.everDropped || (w.Neighbour.Answers == fakepi.Nothing && !w.Neighbour.First)
	lowers := !w.model.Virtual && w.config.reserve() > 0
	switch {
	case w.config.Strategy == "settle":
	case drops && !w.Drafts(), replaces && (!lowers || w.config.Strategy == "ladder"):
		return false
	case w.config.Strategy == "ladder" && !drops:
		return true
	}
	if w.config.Idle && w.config.Strategy == "" && w.config.CompactAt == 0 { // On a local server, auto does not mean to lead.
		return false
	}
	// Without a UI nothing starts between runs, and with one slot nothing starts during them.
	if w.config.Idle && !w.Setup.Host.UI && w.config.Strategy != "settle" {
		return false
	}
	if w.config.Strategy == "ladder" {
		return w.model.count(w.trigger()+2*step) < w.model.Window
	}
	compacted := w.model.count(systemTokens+fakepi.ForeignTokens+w.config.keep()+2*step) + max(w.config.Carry, w.firstLimit()/12)
	return compacted < w.firstLimit() && w.firstLimit()+3*w.model.count(step) < w.trigger()
}
