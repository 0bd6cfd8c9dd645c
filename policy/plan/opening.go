package plan

import (
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// worthTelling is the least saving, in dollars, that is worth a line.
const worthTelling = 0.10

// Opening is what someone hears who comes back to a conversation.
type Opening struct {
	// Summarizes says that a summary starts all the same, since Pi's own limit is near.
	Summarizes bool
	// AsIs and Compacted are the next prompt's price, without a summary first and with it. They are 0 unless that pays.
	AsIs, Compacted float64
	// WaitingPays says that they have asked for a summary, and that a prompt before its end would pay for the whole context.
	WaitingPays bool
}

// looking says that the conversation has just come on the screen, and that nothing has been asked of the model.
func (s *Situation) looking() bool {
	return at[protocol.Opened](s) && s.Setup.Host.UI && s.Run.Fresh && !s.Run.Running
}

// planOpening leaves it to the user to spend anything, and says when that would pay.
func planOpening(s *Situation, r *rules, next prospect, work SummaryPlan, commit CommitPlan) Opening {
	switch {
	case s.Command.Verb == CompactNow:
		return Opening{WaitingPays: cheaperFirst(s) && !s.Run.Running}
	case !s.looking():
		return Opening{}
	case work.Job != nil:
		return Opening{Summarizes: work.Start != nil}
	case !cheaperFirst(s), r.off != On, next.revised, next.vetoed, s.Pi.Neighbour == stored.ReplacesSummary, commit.Wait == UntilPrompt:
		return Opening{}
	}
	order, prices := askedFor(nowRequest(Command{}), r.Keep).order(s.Branch), s.Context()
	both := Opening{AsIs: prices.Sending(s.Run.Size, 0), Compacted: prices.Resuming(order.From, order.Cut, sizeAfter(s, r, nil, order.Cut))}
	// What the model then reads again is not on the next prompt's bill, but must be paid for.
	if order.Cut == 0 || both.AsIs-both.Compacted-prices.Sending(price.Reread, 0) < worthTelling {
		return Opening{}
	}
	return both
}

// cheaperFirst says that the next prompt would write the whole context to the cache, unless a compaction came before it.
func cheaperFirst(s *Situation) bool {
	return price.List(s.Setup.Prices).Known() && s.compactsBeforePrompt() && !s.Branch.Cache.Warm(s.Run.Now, s.Setup.CacheLifetimeMs)
}
