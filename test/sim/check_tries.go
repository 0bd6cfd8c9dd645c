package sim

import "pi-compact-ahead/policy/protocol"

// The bounds that "When a summary fails" in docs/summaries.md gives. They are held
// against what the provider and Pi's summarizer did, not against what the machine was told.
const (
	triesPerCycle = 3
	ladderPasses  = 3
	restMs        = 20_000
	restReplies   = 3
)

func (c *checker) requireTryAllowed() {
	limit := triesPerCycle
	if c.ladder = c.ladder || c.link.config.Strategy == "ladder"; c.ladder {
		limit += ladderPasses * triesPerCycle
	}
	if c.failures >= limit && c.grownFor(c.failures-limit) {
		c.reach("growth earns another try")
	} else if c.failures >= limit {
		c.require(c.piFailed, boundedTry, "another try after the last, although Pi's summarizer has not failed")
		c.require(c.refused, boundedTry, "another try after the last, although no prompt has been refused since")
		c.reach("a refused prompt earns another try")
	}
	if c.failures > 0 && !c.link.Held {
		c.require(c.Now >= c.restUntil || c.replies >= c.restReplies, boundedTry, "a try follows a failure too soon")
		c.reach("a failed summary is tried again")
	}
}

// grownFor says that the conversation has gained a retained window, doubled for each extra try so far.
func (c *checker) grownFor(extraTries int) bool {
	grown := 0
	for _, e := range c.Branch[min(c.firstFailedAt, len(c.Branch)):] {
		grown += e.Tokens
	}
	if c.ladder { // growth earns each pass a try
		extraTries /= ladderPasses + 1
	}
	return grown >= c.link.config.keep()<<extraTries
}

func (c *checker) tryFailed() {
	if c.failures == 0 {
		c.firstFailedAt = len(c.Branch)
	}
	c.failures, c.refused = c.failures+1, false
	rests := int64(min(c.failures, triesPerCycle))
	if c.ladder {
		rests = 1 // each pass has a count of its own, and a request does not name its pass
	}
	c.restUntil, c.restReplies = c.Now+rests*restMs, c.replies+rests*restReplies
}

// providerAnswered comes with each of the agent's replies. Pi takes one that is cut off for a refusal too.
func (c *checker) providerAnswered(reply *entry) {
	c.replies++
	c.answeredHere = true
	c.refused = c.refused || c.of(reply).overflow || reply.Stop == protocol.StopLength
}

func (c *checker) piSummarizerFailed() { c.piFailed = true }
