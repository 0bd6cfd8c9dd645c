package plan

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// piSummaryRoom is what Pi's own summary request needs besides the messages.
const piSummaryRoom = 4096

// answerPi hands a waiting Pi the checkpoint, keeps it waiting for one, or steps aside.
func (d *decision) answerPi() {
	if d.Run.Closed || d.Pi.By == stored.ByCommand || at[Escaped](d) {
		d.release(StepAside)
		return
	}
	// A checkpoint that covers the whole branch needs its own entry back, for Pi to keep from.
	if d.Storing {
		return
	}
	cut, piCut := d.Branch.Cut(), d.Branch.Outline.CutAt(d.Pi.FirstKept)
	ours, mustBeOurs := d.summaryForPi(piCut)
	willDo := d.checkpointWillDo(ours, mustBeOurs, piCut) && d.Branch.Committable()
	switch job := d.Summary.Job; {
	// After an overflow, calling off would also call off Pi's retry.
	case willDo && d.Pi.Neighbour == stored.DropsSummary && d.Setup.Host.Drafts && d.Pi.By == stored.ByThreshold:
		d.Pi.StandingIn = true
		d.release(StandIn)
	case willDo:
		d.release(HandOver)
	// The checkpoint has gone since we lowered the window, and nobody should wait for a summary because of that.
	case d.Pi.Lowered && !d.leftToNeighbour() && !d.Run.Over(d.limits.Trigger):
		d.Plan.Commit.Method = CallOff
	case job != nil && (mustBeOurs || d.freesEnough(d.Branch.Outline.CutOf(job.Coverage))):
		// Pi goes on waiting.
	case mustBeOurs && d.Branch.Outline.Tokens(cut, piCut) > 0:
		d.start(summary.Order{Request: ours, From: cut, Cut: piCut})
	default:
		d.release(StepAside)
	}
}

func (d *decision) checkpointWillDo(ours summary.Request, mustBeOurs bool, piCut int) bool {
	cut, job := d.Branch.Cut(), d.Summary.Job
	switch {
	case d.checkpoint == nil || !d.wanted(d.checkpoint.By):
		return false
	case d.standsIn() && d.Pi.By != stored.ByOverflow && d.sizeAfter(cut) <= d.limits.Trigger: // Requests fit with it.
		return true
	case d.Pi.Lowered, d.Pi.By == stored.BySettle && d.checkpointWait() == CommitDue: // Pi is here to commit it.
		return true
	case mustBeOurs && cut >= piCut: // No summary could cover more, since Pi keeps the rest too.
		return true
	case mustBeOurs && ours.Pass > 0 && !d.checkpoint.CommitWhenReady: // The ladder's last pass is still to come.
		return false
	case job != nil && job.By == stored.ByNow: // The user has asked for a newer one.
		return false
	default:
		return d.freesEnough(cut)
	}
}

// summaryForPi is the summary that we write while Pi waits, rather than leave to it:
// the strategy's own, or a fold of a history that is too large for Pi to summarize.
func (d *decision) summaryForPi(piCut int) (summary.Request, bool) {
	if d.Plan.Off != On || d.Pi.SummaryFailed || piCut == 0 || (d.Pi.Neighbour == stored.ReplacesSummary && !d.Pi.PiFailed) {
		return summary.Request{}, false
	}
	// Pi cannot be called off after an overflow, so it would wait for our summary and then write its own.
	dropped := d.Pi.Neighbour == stored.DropsSummary && d.Pi.By == stored.ByOverflow
	if request, wanted := d.strategy.summaryForPi(d); wanted && !d.Pi.Vetoed && !dropped {
		return request, true
	}
	// Nothing else can bring a stuck conversation back, so each refused prompt earns one more try.
	stuck := d.Pi.By == stored.ByOverflow && d.Pi.PiFailed
	return summary.Request{By: stored.ByPieces, CommitWhenReady: true}, (stuck || !d.Summary.Tries.UsedUp(0)) && d.tooLargeForPi(piCut)
}

func (d *decision) tooLargeForPi(piCut int) bool {
	outline := &d.Branch.Outline
	turn := outline.TurnStart(piCut)
	request := d.Branch.Scaled(max(outline.Summary+outline.Input(0, turn), outline.Input(turn, piCut)))
	if d.Pi.PiFailed {
		request *= 2 // Pi's failure shows that the estimate may be far too low.
	}
	return request+piSummaryRoom > d.Run.Window
}

// freesEnough guards Pi's one retry after an overflow.
func (d *decision) freesEnough(cut int) bool {
	size := d.sizeAfter(cut)
	// The refusal may mean that our count is off: a gateway's window can be smaller, and a new model can count 1.6 times as much.
	if d.Pi.By == stored.ByOverflow && (!comfortable(size, d.Branch.Scaled(d.Branch.Outline.Total())) || size*8 > d.Run.Window*5) {
		return false
	}
	return cut > 0 && comfortable(size, d.limits.Commit)
}

func (d *decision) release(method CommitMethod) {
	d.cancel(stored.Superseded)
	d.Plan.Commit.Method = method
}
