package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// piSummaryRoom is what Pi's own summary request needs besides the messages.
const piSummaryRoom = 4096

// answerPi hands a waiting Pi the checkpoint, or steps aside. With NoCommit, Pi goes on waiting: for the job, or for the one that is ordered.
func answerPi(s *Situation, r *rules, next prospect, job *summary.Job, storing bool) (CommitMethod, *summary.Order) {
	switch {
	case s.Pi.Phase != compaction.Held:
		return NoCommit, nil
	case s.Run.Closed || s.Pi.By == stored.ByCommand || at[protocol.WaitAborted](s):
		return StepAside, nil
	case storing: // A checkpoint that covers the whole branch needs its own entry back, for Pi to keep from.
		return NoCommit, nil
	}
	outline := &s.Branch.Outline
	ours := summaryForPi(s, r)
	switch willDo := checkpointWillDo(s, r, next, job, ours); {
	// After an overflow, calling off would also call off Pi's retry.
	case willDo && s.Pi.Neighbour == stored.DropsSummary && s.Setup.Host.Drafts && s.Pi.By == stored.ByThreshold:
		return StandIn, nil
	case willDo:
		return HandOver, nil
	// The checkpoint has gone since we lowered the window, and nobody should wait for a summary because of that.
	case s.Pi.Lowered && !r.leftToNeighbour && !s.Run.Over(r.Trigger):
		return CallOff, nil
	case job != nil && (ours != nil || freesEnough(s, r, next.checkpoint, outline.CutOf(job.Coverage))):
		return NoCommit, nil
	case ours != nil && outline.Tokens(ours.From, ours.Cut) > 0:
		return NoCommit, ours
	default:
		return StepAside, nil
	}
}

func checkpointWillDo(s *Situation, r *rules, next prospect, job *summary.Job, ours *summary.Order) bool {
	switch {
	case !s.Branch.Committable() || !r.want(next.checkpoint.By):
		return false
	case next.standsIn && s.Pi.By != stored.ByOverflow && next.size <= r.Trigger: // Requests fit with it.
		return true
	case s.Pi.Lowered, s.Pi.By == stored.BySettle && next.wait == CommitDue: // Pi is here to commit it.
		return true
	case ours != nil && ours.From >= ours.Cut: // No summary could cover more, since Pi keeps the rest too.
		return true
	case ours != nil && ours.Pass > 0 && !next.unconditional(): // The ladder's last pass is still to come.
		return false
	case job != nil && job.By == stored.ByNow: // The user has asked for a newer one.
		return false
	default:
		return freesEnough(s, r, next.checkpoint, s.Branch.Cut())
	}
}

// summaryForPi is the summary that we write while Pi waits, rather than leave to it, or nil:
// the ladder's last pass, a summary in pieces of a history that is too large for Pi, or one that leaves less to read than Pi's would.
func summaryForPi(s *Situation, r *rules) *summary.Order {
	order, tries := &summary.Order{From: s.Branch.Cut(), Cut: s.Branch.Outline.CutAt(s.Pi.FirstKept)}, s.Summary.Tries
	// Pi cannot be called off after an overflow, so it would wait for our summary and then write its own.
	dropped := s.Pi.Neighbour == stored.DropsSummary && s.Pi.By == stored.ByOverflow
	// Nothing else can bring a stuck conversation back, so each refused prompt earns one more try.
	stuck := s.Pi.By == stored.ByOverflow && s.Pi.PiFailed
	mayTry := func(pass int) bool {
		return !tries.UsedUp(pass) && !tries.TooSoon(s.Run.Now, s.Branch.Replies) && !s.Pi.Vetoed && !dropped
	}
	// Pi's summarizer would have a local server read the conversation again.
	readsLess := r.Keep < s.Setup.Pi.Keep || r.BetweenRuns > 0
	if readsLess {
		order.Cut = max(order.Cut, s.Branch.CutKeeping(r.Keep))
	}
	switch {
	case r.off != On || s.Pi.SummaryFailed || order.Cut == 0 || (s.Pi.Neighbour == stored.ReplacesSummary && !s.Pi.PiFailed):
		return nil
	case r.Passes != nil && mayTry(summary.LastPass):
		order.Request = passRequest(summary.LastPass)
	case (stuck || !tries.UsedUp(0)) && piRequestSize(s, order.Cut) > s.Run.Window:
		order.Request = summary.Request{By: stored.ByPieces, CommitWhenReady: true}
	case readsLess && mayTry(0):
		order.Request = summary.Request{By: r.Origin, CommitWhenReady: true}
	default:
		return nil
	}
	return order
}

// piRequestSize is the window that Pi would need to summarize up to cut.
func piRequestSize(s *Situation, cut int) tokens.Count {
	outline := &s.Branch.Outline
	turn := outline.TurnStart(cut)
	request := s.Branch.Scaled(max(outline.Summary+outline.Input(0, turn), outline.Input(turn, cut)))
	if s.Pi.PiFailed {
		request *= 2 // Pi's failure shows that the estimate may be far too low.
	}
	return request + piSummaryRoom
}

// freesEnough guards Pi's one retry after an overflow.
func freesEnough(s *Situation, r *rules, checkpoint *stored.Checkpoint, cut int) bool {
	size := sizeAfter(s, r, checkpoint, cut)
	// The refusal may mean that our count is off: a gateway's window can be smaller, and a new model can count 1.6 times as much.
	if s.Pi.By == stored.ByOverflow && (!comfortable(size, s.Branch.Scaled(s.Branch.Outline.Total())) || size*8 > s.Run.Window*5) {
		return false
	}
	return cut > 0 && comfortable(size, r.latest())
}
