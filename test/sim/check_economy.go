package sim

import (
	"cmp"

	"pi-compact-ahead/policy/protocol"
)

// The checkers of what docs/economy.md promises.
const (
	idleSpending = "idle spending"
	keepsFloor   = "the floor holds"
)

func (c *checker) byPrice() bool {
	config := c.link.config
	return c.link.model.Tariff != "" && (config.Strategy == "economy" || (config.Strategy == "" && config.CompactAt == 0 && !config.Idle))
}

func (c *checker) timerFires() {
	if c.Now >= c.CachedAt+cacheLifetimeMs {
		c.reach("a timer fires late")
	}
}

// spending comes before each action. It holds that nothing is bought for a user who is away, unless economy may.
func (c *checker) spending(cause protocol.Event, action protocol.Action) {
	_, woken := cause.(protocol.TimerFired)
	_, warming := cause.(protocol.WarmingDue)
	switch action := action.(type) {
	case protocol.SetTimer:
		c.require(action.AfterMs == 0 || c.byPrice(), idleSpending, "a timer is set, although prices decide nothing")
		c.require(action.AfterMs < cacheLifetimeMs, idleSpending, "a timer is set for after the cache's end")
	case protocol.Survey:
		c.surveyedAt = c.Estimate()
		if _, opened := cause.(protocol.Opened); opened {
			// Pi's figure may lack the record, and the provider may count more than Pi does.
			size := max(c.Estimate()+c.link.record.size(), c.requestSize(c.SummaryTokens(), c.Context()))
			c.require(size > c.trigger()-c.config.keep(), idleSpending, "looking starts a summary, and Pi's limit is not near")
			c.reach("a conversation is opened near Pi's limit")
		}
		if woken || warming {
			c.require(c.answeredHere, idleSpending, "time alone starts a summary for someone who has only looked")
			c.require(!c.Setup.Host.IdleBeforeRun, idleSpending, "time alone starts a summary that cannot go in before the next prompt")
			c.require(c.byPrice(), idleSpending, "time alone starts a summary, although prices decide nothing")
			c.require(c.Now < c.CachedAt+cacheLifetimeMs, idleSpending, "time alone starts a summary, and the cache is gone")
			c.require(!c.Looping || c.midRun, idleSpending, "time alone starts a summary during a run")
			c.requireFloor()
			c.reach(map[bool]string{true: "the timer starts a summary", false: "Pi's warming starts a summary"}[woken])
		}
	case protocol.Warm:
		c.require(warming, contract, "Warm answers no decision of Pi's")
		if action.On {
			c.require(c.byPrice() && c.Base != nil, idleSpending, "we have the cache warmed, although prices have compacted nothing")
			c.require(!c.Neighbour.First, idleSpending, "we have the cache warmed, although an earlier extension may have said to stop")
			c.reach("we keep a small context warm")
		} else {
			c.require(len(c.summaries) > 0, idleSpending, "the warming is stopped, and no summary waits for the next request")
			c.reach("we stop the warming")
		}
	case protocol.LowerWindow, protocol.Commit:
		if c.byPrice() && c.standing().pending == nil {
			c.requireFloor()
		}
	}
}

// requireFloor holds as long as only the conversation's growth has set the moment.
func (c *checker) requireFloor() {
	if c.unsteady || c.requested || c.everDropped {
		return
	}
	// A summary is used when it lands, even if the provider has since counted less than Pi had estimated.
	size := max(c.Estimate(), c.surveyedAt)
	if size <= min(c.floor(), c.firstLimit()) {
		c.fail(keepsFloor, "prices have us act at %d tokens", size)
	}
	if size <= c.firstLimit() {
		c.reach(cmp.Or(c.config.Strategy, "auto") + " acts before ahead would")
	}
}

func (c *checker) floor() int {
	switch step := c.model.Window / 3; {
	case c.config.MinTokens > 0 || c.config.Strategy == "economy":
		return cmp.Or(c.config.MinTokens, 80_000)
	case c.model.Tariff == Stepped && step >= 80_000:
		return min(step-step/20, 160_000)
	default:
		return 160_000
	}
}

// stepping notes the steps after which a summary may be due for reasons that are past.
func (c *checker) stepping(step Step) {
	switch step := step.(type) {
	case Switch, Configure, Tree, Edit:
		c.unsteady = true
	case Reply:
		c.unsteady = c.unsteady || step.Stop != "" || c.model.Silent
	}
}
