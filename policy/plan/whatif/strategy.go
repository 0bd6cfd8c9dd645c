package whatif

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
)

// PlainPi stands among the strategies for Pi without the extension.
const PlainPi config.Strategy = "plain Pi"

// New returns an empty conversation.
func New(terms Terms, strategy config.Strategy) *Conversation {
	terms.Setup.Settings.Strategy = strategy
	b := branch.New()
	b.Add(protocol.Entry{Kind: protocol.EntryMessage, Tokens: 1})
	b.Add(protocol.Entry{Kind: protocol.EntryMessage, Tokens: int(terms.Setup.Pi.Keep), Billed: &protocol.Billed{At: 1, CacheRead: 1}})
	s := &plan.Situation{Setup: terms.Setup, Branch: b.State, Run: run.Status{Now: 1, Window: terms.Window, SizeKnown: true, Kept: true}}
	s.Summary.Refreshed = true // Only the messages would show whether a summary is worth bringing up to date.
	c := &Conversation{Estimate: Estimate{Strategy: strategy}, terms: &terms, situation: s}
	if strategy != PlainPi {
		limits := plan.WishOf(s).Limits
		c.recordBudget, c.byPrice = limits.RecordBudget, limits.Economy != nil
	}
	return c
}

// Play plays the next turn. It compacts when the strategy wishes, or when Pi must.
func (c *Conversation) Play(t *Turn) {
	c.Grow(t)
	var wish plan.Wish
	if t.OpensRun {
		wish = c.follow(protocol.Settled{Idle: true})
	}
	if t.pauseMs >= c.terms.warmingIntervalMs() {
		refreshes := c.Refreshes()
		if wish.Commit || wish.AskPi {
			refreshes = 0
		} else if t.OpensRun {
			if wish = c.follow(protocol.WarmingDue{}); wish.Commit {
				refreshes = min(refreshes, 1) // The warming stops once the summary is ready.
			}
		}
		c.Pause(refreshes)
	}
	if !wish.Commit && !wish.AskPi {
		wish = c.follow(protocol.TurnStarted{})
	}
	if wish.Commit {
		c.Compact()
	} else if wish.AskPi {
		c.compactByPi()
	}
	c.Send()
}

// follow buys the summary that the plan wishes for at an event, and returns what it wishes after that.
func (c *Conversation) follow(event protocol.Event) (wish plan.Wish) {
	s, pi := c.situation, c.terms.Setup.Pi
	if s.Event, s.Run.Size, s.Run.Now = event, c.Size(), 1; c.expired {
		s.Run.Now += c.turn.pauseMs
	}
	if c.Strategy != PlainPi {
		s.Balance = s.Context().Weigh(c.waste, c.quote(max(c.messages-pi.Keep, 0)), c.system+c.carried, c.system, !c.turn.noCache)
		wish = plan.WishOf(s)
	}
	if next := wish.Summary; wish.Summarize && c.Older(wish.Keep) >= wish.Least {
		c.Summarize(wish.Keep)
		s.Branch.Checkpoint = &stored.Checkpoint{By: next.By, Pass: next.Pass, CommitWhenReady: next.CommitWhenReady}
		wish = plan.WishOf(s)
	} else if wish.Summarize && next.CommitWhenReady { // With nothing to add, the checkpoint in hand is the result.
		wish.Commit = s.Branch.Checkpoint != nil
	}
	if host := s.Setup.Host; c.turn.OpensRun && host.Drafts && host.IdleBeforeRun { // It waits for the end of the prompt's first turn.
		wish.Commit = false
	}
	wish.AskPi = (wish.AskPi || c.Size() > c.terms.Window-pi.Reserve) && c.Older(pi.Keep) >= plan.WorthSummary
	return wish
}
