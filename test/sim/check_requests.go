package sim

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// summarizing comes before each summary request of ours.
func (c *checker) summarizing(action protocol.Summarize) {
	l := c.link
	first, last := c.Find(action.First), c.Find(action.Last)
	c.require(first != nil && last != nil && first.Depth <= last.Depth, contract, "Summarize names no stretch of the branch")
	c.require(action.TimeoutMs > 0, boundedWait, "a request has no timeout")
	c.require(l.request == nil && l.Preloading == 0, oneAtATime, "a second request starts")
	c.require(c.requests < 5000, boundedTry, "the requests do not end")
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
	c.requireWholeWindow()
}

// preloading comes before each request that has a local server read ahead.
func (c *checker) preloading(action protocol.Preload) {
	c.require(c.link.config.Idle && c.link.model.Tariff == "", idleSpending, "a preload goes to a server that is hosted, or bills for it")
	c.require(c.link.request == nil && !c.Running && c.Compaction == nil && !c.Navigating, oneSlot, "a preload starts while the server has other work")
	c.require(c.allowed(), standsAside, "a preload while we are off")
	if action.Base == "" {
		c.requireSound(action.Summary)
		c.reach("a prepared summary is preloaded")
	} else {
		c.require(c.Base != nil && c.Base.ID == action.Base, contract, "a preload names a compaction that is not in force")
		c.reach("a compaction is preloaded")
	}
}

// buildingOn comes when a request builds on a text that is not in force.
func (c *checker) buildingOn(text string) *summary {
	s := c.requireSound(text)
	c.requireUnused(s)
	c.reach("a summary builds on another")
	return s
}

// redoneBy is the compaction that a new summary is a redo of, if the user has asked for one and it starts from the summary before.
func (c *checker) redoneBy(s *summary) *layer {
	if s.previous != nil {
		return s.previous.redoes
	}
	if top := c.standing().top; top != nil && c.redoAsked && s.base == top.under {
		return top
	}
	return nil
}

// answered comes before the machine hears how a request that it still wants has ended.
func (c *checker) answered(r *request) {
	if c.redoFailed = r.redoes != nil; r.flaw == "" {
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
	_, commanded := cause.(protocol.Commanded)
	_, edited := cause.(protocol.Edited)
	if notice.Level != protocol.Warning || ((commanded || edited) && !strings.HasPrefix(notice.Text, "Auto-compact:")) || c.dropNoticed(notice.Text) {
		return
	}
	if strings.Contains(notice.Text, summaryFailed) {
		c.require(!c.failureTold || c.requested || c.redoFailed, saidOnce, "a failure is reported again, with no success in between")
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
	c.require(c.link.Preloading == 0, oneSlot, "a preload has not given way to Pi's request")
	c.requireWholeWindow()
	if l := c.link; l.request != nil && !c.bornInCompaction() {
		c.require(c.Compaction == nil, oneAtATime, "Pi summarizes beside a request of ours")
		c.require(!l.config.Idle, oneSlot, "our request has not given way to Pi's")
	}
}

// agentRequests comes before each of the agent's requests.
func (c *checker) agentRequests(sent *record, size int) {
	c.require(c.link.Preloading == 0, oneSlot, "a preload has not given way to the agent's request")
	// A machine that starts after a trap knows of the run only from its next turn.
	c.require(c.link.request == nil || !c.link.config.Idle || c.midRun, oneSlot, "our request has not given way to the agent's")
	c.requireWholeWindow()
	c.requirePairs(c.standing().top.start())
	c.requireSameRecord(sent)
	c.requireNothingHidden(sent)
	c.requireRecovery(sent, size)
	c.changeSent(sent, size)
}
