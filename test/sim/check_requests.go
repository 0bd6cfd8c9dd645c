package sim

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// summarizing comes before each summary request of ours.
func (c *checker) summarizing(action protocol.Summarize) {
	l := c.link
	first, last := c.find(action.First), c.find(action.Last)
	c.require(first != nil && last != nil && first.depth <= last.depth, contract, "Summarize names no stretch of the branch")
	c.require(action.TimeoutMs > 0, boundedWait, "a request has no timeout")
	c.require(l.request == nil, oneAtATime, "a second request starts")
	c.require(c.requests < 5000, boundedTry, "the requests do not end")
	if action.Previous != "" {
		c.requireSound(action.Previous)
		c.reach("a summary builds on another")
	}
	if action.Slice != nil {
		c.reach("a message is sliced")
	}
	if !c.bornInCompaction() {
		c.require(!c.world.summarizing, oneAtATime, "a request starts while Pi summarizes")
	}
	if !c.midRun {
		c.require(!c.streaming || !l.config.Idle, oneSlot, "a request starts beside the agent's")
	}
	c.requireTryAllowed()
	c.requireWanted()
	c.requireWholeWindow()
}

// answered comes before the machine hears how a request that it still wants has ended.
func (c *checker) answered(r *request) {
	if r.flaw == "" {
		c.failureTold = false
		return
	}
	if r.resent != nil && r.flaw != TimedOut {
		c.reach("a summary from the cache falls back")
		return
	}
	c.reach("a summary fails: " + string(r.flaw))
	c.tryFailed()
	// An overflow is ours to cure, with smaller pieces.
	c.failureOwed = r.flaw != Overflow && !slices.Contains(c.warnings, summaryFailed)
}

const summaryFailed = "could not prepare a summary"

func (c *checker) notified(cause protocol.Event, notice protocol.Notify) {
	if _, answer := cause.(protocol.Commanded); notice.Level != protocol.Warning || (answer && !strings.HasPrefix(notice.Text, "Auto-compact:")) {
		return
	}
	if strings.Contains(notice.Text, summaryFailed) {
		c.require(!c.failureTold || c.requested, saidOnce, "a failure is reported again, with no success in between")
		c.failureTold, c.failureOwed = true, false
		c.warnings = append(c.warnings, summaryFailed)
		return
	}
	kind := noticeKind(notice.Text)
	if slices.Contains(c.warnings, kind) {
		c.fail(saidOnce, "%q is repeated", notice.Text)
	}
	c.warnings = append(c.warnings, kind)
}

// piRequests comes before Pi sends a summary request of its own.
func (c *checker) piRequests() {
	c.requireWholeWindow()
	if l := c.link; l.request != nil && !c.bornInCompaction() {
		c.require(c.compaction == nil, oneAtATime, "Pi summarizes beside a request of ours")
		c.require(!l.config.Idle, oneSlot, "our request has not given way to Pi's")
	}
}

// agentRequests comes before each of the agent's requests.
func (c *checker) agentRequests(sent *record, size int) {
	c.require(c.link.request == nil || !c.link.config.Idle, oneSlot, "our request has not given way to the agent's")
	c.requireWholeWindow()
	c.requirePairs(c.start())
	c.requireSameRecord(sent)
	c.requireNothingHidden(sent)
	c.requireRecovery(sent, size)
}
