package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// WorthSummary is the least that a summary nobody asked for must cover.
const WorthSummary tokens.Count = 8000

// SummaryWait is why no summary starts.
type SummaryWait int

// The reasons, in the order in which they are checked.
const (
	SummaryDue      SummaryWait = iota // one starts in this step
	Writing                            // one is under way
	SummariesOff                       // see Plan.Off
	UserRevised                        // the user has just undone or changed a compaction
	LeftToNeighbour                    // another extension writes the summaries
	AwaitsConsent                      // the checkpoint in hand was refused, and so would another be
	SizeUnknown                        // no reply has measured the context since it was compacted

	// The strategy gives these.
	LeftToPi     // Pi writes the summary when it compacts
	TooEarly     // the context has not reached the size at which the strategy starts
	UpToDate     // the checkpoint in hand will do
	TooLittleNew // the context has hardly grown since a compaction that left it over the threshold

	GivenUp      // the tries are used up until the next compaction
	TooLittleOld // all but a little is inside the retained window
	Interrupted  // several were cut short, and the context has hardly grown since
	RetryLater   // the last one has only just failed
	PiCompacts   // Pi is compacting
	UntilIdle    // the summarizer shares the agent's only slot
	UntilTurn    // nothing is in the way, but summaries start only around turns
)

// SummaryPlan is what becomes of the summary job. The actions are applied in the order of their fields.
type SummaryPlan struct {
	// GiveUp uses up the tries of the job's pass.
	GiveUp bool
	// Cancel aborts the job.
	Cancel stored.Reason
	// Ask queues the user's request, and Withdraw drops it.
	Ask      *summary.Request
	Withdraw bool
	// Promote makes the checkpoint in hand the result of a request that has nothing to add.
	Promote *summary.Request
	Start   *summary.Order
	// Send sends the job's next request.
	Send bool

	Wait SummaryWait
	// Failures counts the failed tries at the summary that is waiting.
	Failures int
	// Job and Asked are what is under way and what is queued, once the plan is applied.
	Job   *summary.Job
	Asked *summary.Request
}

// planSummary starts the summary that is due, or says why none starts.
func (d *decision) planSummary() {
	p := &d.Plan.Summary
	if job := d.Summary.Job; job != nil {
		if p.Start == nil {
			p.Wait, p.Send = Writing, job.Stage == summary.ReadyToSend
		}
		return
	}
	next, wait := d.wantedSummary()
	if p.Wait = wait; wait != SummaryDue {
		return
	}
	order, asked := d.orderFor(next), d.Summary.Asked != nil
	// With nothing to add, the checkpoint in hand is the request's result.
	promotes := order.Cut == 0 && next.CommitWhenReady && d.checkpoint != nil && !d.checkpoint.CommitWhenReady
	tries := d.Summary.Tries
	p.Failures = tries.Failures(next.Pass)

	switch {
	case tries.UsedUp(next.Pass):
		p.Wait = GivenUp
	case order.Cut == 0 && !promotes && !asked:
		p.Wait = TooLittleOld
	case !asked && d.oftenInterrupted():
		p.Wait = Interrupted
	case tries.TooSoon(d.Run.Now, d.Branch.Replies):
		p.Wait = RetryLater
	case d.Pi.Busy || d.asksPiToSummarize():
		p.Wait = PiCompacts
	case d.Setup.OneSlot() && (d.Run.Running || !d.mayStart()):
		p.Wait = UntilIdle
	case !d.mayStart():
		p.Wait = UntilTurn
	case order.Cut > 0:
		order.Refresh = !asked && d.checkpointWait() == CommitDue
		d.start(order)
	default:
		p.Wait = UpToDate
		d.withdraw()
		if promotes {
			p.Promote, d.checkpoint = &next.Request, summary.Promoted(d.checkpoint, next.Request)
		}
	}
}

// wantedSummary says what to summarize at the present size, or why nothing.
func (d *decision) wantedSummary() (proposal, SummaryWait) {
	switch checkpoint := d.checkpoint; {
	case d.Summary.Asked != nil:
		return d.nowProposal(*d.Summary.Asked), SummaryDue
	case d.Plan.Off != On:
		return proposal{}, SummariesOff
	case d.revisionWait():
		return proposal{}, UserRevised
	case d.leftToNeighbour(), checkpoint != nil && d.Pi.Neighbour == stored.ReplacesSummary:
		return proposal{}, LeftToNeighbour
	case checkpoint != nil && d.Pi.Vetoed:
		return proposal{}, AwaitsConsent
	case d.standsIn():
		return proposal{}, UpToDate
	// While a marker trims the requests, their size says nothing of the context's.
	case (!d.Run.SizeKnown && !d.limits.PiSummarizes) || d.Branch.DoomMessage != "":
		return proposal{}, SizeUnknown
	case checkpoint != nil && checkpoint.CommitWhenReady && d.Run.SizeKnown:
		request := summary.Request{By: checkpoint.By, Pass: checkpoint.Pass, CommitWhenReady: true}
		return proposal{Request: request, keep: d.limits.Keep, least: WorthSummary}, d.refreshWait(0)
	default:
		return d.strategy.nextSummary(d)
	}
}

// refreshWait says whether the checkpoint will be outgrown once the context has grown
// this much. A commit is put off only once, or fast growth would put it off for good.
func (d *decision) refreshWait(growth tokens.Count) SummaryWait {
	if d.Summary.Refreshed || comfortable(d.sizeAfter(d.Branch.Cut())+growth, d.limits.Commit) {
		return UpToDate
	}
	return SummaryDue
}

// orderFor places a proposal on the branch. Its cut is 0 if it would cover too little.
func (d *decision) orderFor(next proposal) summary.Order {
	if next.By == stored.ByRedo {
		_, cut := d.Branch.BeforeLast()
		return summary.Order{Request: next.Request, Cut: cut}
	}
	order := summary.Order{Request: next.Request, From: d.Branch.Cut(), Cut: d.Branch.CutKeeping(next.keep)}
	// A focus needs the messages themselves, and the user may ask to keep what the checkpoint covers, unless they have edited it.
	if next.Focus != "" || (next.By == stored.ByNow && order.Cut < order.From && !d.Branch.CheckpointEdited()) {
		order.From = 0
	}
	if d.Branch.Weight(order.From, order.Cut) < next.least {
		order.Cut = 0
	}
	return order
}

// mayStart says whether this is a moment to start a summary.
func (d *decision) mayStart() bool {
	switch {
	case at[TurnStarted](d), d.cacheExpiring(), d.Plan.Summary.Ask != nil:
		return true
	// Without a UI the process usually exits after a run, and the summary would be wasted.
	case d.settledIdle() && d.Setup.Host.UI:
		return true
	// Someone who only opens a conversation to read it should not pay, unless it is over its threshold.
	case at[Opened](d):
		return d.Setup.Host.UI && !d.Run.Running && d.Run.Over(d.limits.Shown)
	default:
		// A checkpoint that is about to be committed may first be brought up to date.
		return d.checkpointWait() == CommitDue && !at[Prompted](d) && d.route() != NoCommit && !d.urgent()
	}
}

// settledIdle says that a run has just ended by itself. An abort is Escape, or
// the start of /compact or /new, so the user has taken over.
func (d *decision) settledIdle() bool {
	settled, _ := d.Moment.(Settled)
	return settled.Idle && !settled.Aborted && d.Branch.LastStop != protocol.StopAborted
}

// oftenInterrupted bounds the tries that fail by no fault of the summarizer: a
// process that always exits first, or a user who is always quicker.
func (d *decision) oftenInterrupted() bool {
	b := d.Branch
	return b.Interruptions >= summary.MaxTries && b.Scaled(b.Outline.Total()-b.InterruptedAt) < WorthSummary
}

func (d *decision) start(order summary.Order) {
	p := &d.Plan.Summary
	p.Start, p.Wait = &order, SummaryDue
	d.Summary.Job = &summary.Job{Request: order.Request, Coverage: d.Branch.OutlineFor(order.By).Cover(order.Cut), Model: d.Setup.SummaryModel()}
}
