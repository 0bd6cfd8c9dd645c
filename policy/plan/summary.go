package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/compaction"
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
	KeepsTooMuch // a large message is still among the newest

	GivenUp      // the tries are used up until the context has grown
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
	// Promote is the checkpoint in hand, to be stored as the result of a request that has nothing to add.
	Promote *stored.Checkpoint
	Start   *summary.Order
	// Send sends the job's next request.
	Send *summary.Method

	Wait SummaryWait
	// Failures counts the failed tries at the summary that is waiting.
	Failures int
	// ResumeAt is about the size at which a summary that was given up is tried again.
	ResumeAt tokens.Count
	// Job and Asked are what is under way and what is queued, once the plan is applied.
	Job   *summary.Job
	Asked *summary.Request
}

// planSummary starts the summary that Pi is to wait for or that is due, or says why none starts.
func planSummary(s *Situation, r *rules, next prospect, work SummaryPlan, awaited *summary.Order) SummaryPlan {
	if awaited != nil {
		return work.start(s, *awaited)
	}
	if work.Job != nil {
		if work.Wait = Writing; work.Job.Stage == summary.ReadyToSend {
			work.Send = new(s.Context().Method(*work.Job, s.Pi.Phase == compaction.Held))
		}
		return work
	}
	work.ResumeAt = s.Run.Size + s.Branch.Scaled(s.Summary.Tries.ResumeAt(s.Setup.Pi.Keep)-s.Branch.Outline.Total())
	wanted, wait := wantedSummary(s, r, next, work.Asked)
	if work.Wait = wait; wait != SummaryDue {
		return work
	}
	order, asked, tries := wanted.order(s.Branch), work.Asked != nil, s.Summary.Tries
	// With nothing to add, the checkpoint in hand is the request's result.
	promotes := order.Cut == 0 && order.CommitWhenReady && next.checkpoint != nil && !next.unconditional()
	if work.Ask != nil {
		tries = tries.Renewed()
	}
	work.Failures = tries.Failures(order.Pass)

	switch mayStart := work.Ask != nil || momentToStart(s, r, next); {
	case tries.UsedUp(order.Pass):
		work.Wait = GivenUp
	case order.Cut == 0 && !promotes && !asked:
		work.Wait = TooLittleOld
	case !asked && oftenInterrupted(s.Branch):
		work.Wait = Interrupted
	case tries.TooSoon(s.Run.Now, s.Branch.Replies):
		work.Wait = RetryLater
	case s.Pi.Busy || next.byPi:
		work.Wait = PiCompacts
	case s.Setup.TakesTurns() && (s.Run.Running || !mayStart):
		work.Wait = UntilIdle
	case !mayStart:
		work.Wait = UntilTurn
	case order.Cut > 0:
		order.Refresh = !asked && next.wait == CommitDue
		return work.start(s, order)
	default:
		if work.Wait = UpToDate; promotes {
			work.Promote = promoted(*next.checkpoint, order.Request)
		}
		return work.withdraw()
	}
	return work
}

// wantedSummary says what to summarize at the present size, or why nothing.
func wantedSummary(s *Situation, r *rules, next prospect, asked *summary.Request) (proposal, SummaryWait) {
	switch checkpoint := next.checkpoint; {
	case asked != nil:
		return askedFor(*asked, r.Keep), SummaryDue
	case r.off != On:
		return proposal{}, SummariesOff
	case next.revised:
		return proposal{}, UserRevised
	case r.leftToNeighbour, checkpoint != nil && s.Pi.Neighbour == stored.ReplacesSummary:
		return proposal{}, LeftToNeighbour
	case checkpoint != nil && s.Pi.Vetoed:
		return proposal{}, AwaitsConsent
	case next.standsIn:
		return proposal{}, UpToDate
	// While a message of doompi-autocompact trims the requests, their size says nothing of the context's.
	case (!s.Run.SizeKnown && !r.PiSummarizes) || s.Branch.DoomMessage != "":
		return proposal{}, SizeUnknown
	case next.unconditional() && s.Run.SizeKnown:
		request := summary.Request{By: checkpoint.By, Pass: checkpoint.Pass, CommitWhenReady: true}
		return proposal{Request: request, keep: r.Keep, least: WorthSummary}, refreshWait(s, r, next.size)
	case !r.PiSummarizes && r.room.crowded(s.Branch, r.Keep):
		return proposal{Request: summary.Request{By: stored.ByAhead, CommitWhenReady: true}, keep: r.Keep, least: WorthSummary}, SummaryDue
	default:
		return r.strategy.nextSummary(s, r, next)
	}
}

// refreshWait says whether a checkpoint that leaves this size needs bringing up to date.
// A commit is put off only once, or fast growth would put it off for good.
func refreshWait(s *Situation, r *rules, size tokens.Count) SummaryWait {
	if s.Summary.Refreshed || comfortable(size, r.Commit) {
		return UpToDate
	}
	return SummaryDue
}

// order places a proposal on the branch. Its cut is 0 if it would cover too little.
func (p proposal) order(b *branch.State) summary.Order {
	if p.By == stored.ByRedo {
		_, cut := b.BeforeLast()
		return summary.Order{Request: p.Request, Cut: cut}
	}
	order := summary.Order{Request: p.Request, From: b.Cut(), Cut: b.CutKeeping(p.keep)}
	// A focus needs the messages themselves, and the user may ask to keep what the checkpoint covers, unless they have edited it.
	if p.Focus != "" || (p.By == stored.ByNow && order.Cut < order.From && !b.CheckpointEdited()) {
		order.From = 0
	}
	if b.Weight(order.From, order.Cut) < p.least {
		order.Cut = 0
	}
	return order
}

// momentToStart says whether a summary that is due may start at this event.
func momentToStart(s *Situation, r *rules, next prospect) bool {
	switch {
	// Once the first reply has come, the summary can be written from the cache, and the exit waits for it.
	case at[protocol.TurnStarted](s):
		return !s.waitsAtExit() || !s.Run.Fresh || s.Run.Over(r.nearTrigger())
	case cacheExpiring(s, r):
		return true
	// Without a UI the process usually exits after a run, and the summary would be wasted.
	case s.runEnded() && (s.Setup.Host.UI || s.waitsAtExit()):
		return true
	// Someone who only opens a conversation to read it should not pay, unless Pi would soon make them wait.
	case at[protocol.Opened](s):
		return s.looking() && s.Run.Over(r.nearTrigger())
	default:
		// A checkpoint that is about to be committed may first be brought up to date.
		return next.possible() && !at[protocol.Prompted](s) && !next.urgent
	}
}

// oftenInterrupted bounds the tries that fail by no fault of the summarizer: a
// process that always exits first, or a user who is always quicker.
func oftenInterrupted(b *branch.State) bool {
	return b.Interruptions >= summary.MaxTries && b.Scaled(b.Outline.Total()-b.InterruptedAt) < WorthSummary
}

func promoted(checkpoint stored.Checkpoint, request summary.Request) *stored.Checkpoint {
	checkpoint.By, checkpoint.Pass, checkpoint.CommitWhenReady = request.By, request.Pass, true
	checkpoint.MissedCache = false // The branch has counted it.
	return &checkpoint
}

func (p SummaryPlan) start(s *Situation, order summary.Order) SummaryPlan {
	p.Start, p.Wait = &order, SummaryDue
	p.Job = &summary.Job{Request: order.Request, Coverage: s.Branch.OutlineFor(order.By).Cover(order.Cut), Model: s.Setup.SummaryModel()}
	return p
}
