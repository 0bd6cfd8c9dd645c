package sim

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// compacted comes when the branch has gained a compaction, which has the standing of the entry before it.
func (c *checker) compacted(e *entry, ours *protocol.Compaction) {
	isDraft := ours != nil && c.Compaction == nil
	if isDraft && c.standing().pending != nil {
		c.storedChange(ours)
		return
	}
	if ours != nil {
		c.committing(ours)
		c.of(e).usage = ours.Usage
		c.committed(ours)
	}
	c.compacting()
	if c.replacedContext(e); isDraft {
		c.compactedOurselves()
	}
}

// committing holds that a summary of ours may take the place of the messages before its first kept entry.
func (c *checker) committing(compaction *protocol.Compaction) {
	s := c.requireSound(compaction.Summary)
	c.requireUnused(s)
	c.require(s.redoes == nil, notStale, "a redo is committed as a compaction of its own")
	firstKept, start := c.Find(compaction.FirstKept), c.standing().top.start()
	c.require(firstKept != nil && firstKept.Depth >= start, nothingLost, "the first kept entry is not in the context")
	if why := c.staleness(s); why != "" {
		c.fail(notStale, "a summary is committed although %s", why)
	}
	if s.resent != nil {
		c.reach("a summary from the cache is committed")
	}
	c.requireGiven(s, c.Branch[start:firstKept.Depth])
	c.requirePairs(firstKept.Depth)
}

// standingIn comes before a request that has a summary of ours which Pi has not stored.
func (c *checker) standingIn(trim protocol.Trim) {
	c.committing(&protocol.Compaction{Summary: trim.Summary, FirstKept: trim.FirstKept})
	c.reach("a summary stands in for a compaction")
}

func (c *checker) requireSound(text string) *summary {
	s := c.summaries[text]
	if s == nil {
		c.fail(nothingBad, "%s is no summary that the summarizer wrote", fakepi.NameOf(text))
	}
	if s.flaw != "" {
		c.fail(nothingBad, "summary %d is used, and it was flawed: %s", s.number, s.flaw)
	}
	return s
}

// staleness says why a summary no longer stands for the start of the context, or is empty.
func (c *checker) staleness(s *summary) string {
	for ; s != nil; s = s.previous {
		if s.previous == nil && cmp.Or(s.redoes, s.base) != c.standing().top {
			return "it does not build on the last compaction"
		}
		seen := s.given
		if s.resent != nil {
			seen = s.held
		}
		for _, p := range seen {
			if !c.Has(p.message) {
				return "#" + p.message.ID + " is on another branch"
			}
			if p.edit != p.message.Edit {
				return "#" + p.message.ID + " has been edited"
			}
		}
	}
	return ""
}

// requireGiven holds that the summarizer saw each leaving message whole, once and in order, and no other.
func (c *checker) requireGiven(s *summary, leaving []*entry) {
	var given []piece
	for ; s != nil; s = s.previous {
		given = append(given, s.given...)
		slices.Reverse(given[len(given)-len(s.given):])
	}
	slices.Reverse(given)
	for _, message := range leaving {
		if message.Size() == 0 {
			continue
		}
		for done, of := 0, -1; done != of; given = given[1:] {
			if len(given) == 0 || given[0].message != message || given[0].from != done || (done > 0 && given[0].of != of) {
				c.fail(nothingLost, "#%s leaves the context, and the summarizer was not given all of it in turn", message.ID)
			}
			done, of = given[0].to, given[0].of
		}
		if message.Edit != nil {
			c.reach("a commit covers an edited message")
		}
	}
	if len(given) > 0 {
		c.fail(nothingLost, "#%s is both summarized and kept", given[0].message.ID)
	}
}

// requirePairs holds that a context from this depth on has the call of every result.
func (c *checker) requirePairs(start int) {
	for _, e := range c.Branch[start:] {
		if e.Kind == protocol.EntryToolResult && e.Visible() && e.Target.Depth < start {
			c.fail(pairsWhole, "the result #%s is kept without its call #%s", e.ID, e.Target.ID)
		}
	}
}

// requireSameRecord holds that a request has the record of the one before, unless a compaction or a change to one came between.
func (c *checker) requireSameRecord(sent *record) {
	s := c.standing()
	if sent != nil {
		c.require(s.since != nil && sent.spec.AsOf == s.since.ID && c.startsAt(s.top, sent.spec.FirstKept), sameRecord, "the record is of another compaction")
	}
	for _, e := range slices.Backward(c.Branch) {
		if e.Kind != protocol.EntryAssistant {
			continue
		}
		reply := c.of(e)
		if reply.since != s.since {
			break
		}
		// A limit: a machine that starts after a trap has not heard that a virtual model's turn has begun.
		if reply.record == sent || reply.afterTrap {
			return
		}
		if reply.record == nil || sent == nil || !reflect.DeepEqual(reply.record.spec, sent.spec) {
			c.fail(sameRecord, "the record was %+v, and is now %+v", reply.record, sent)
		}
		c.reach("a record is built again, to the same spec")
		return
	}
	if c.Base != nil && sent != nil {
		c.reach("a record follows a compaction")
	}
}

func (c *checker) startsAt(top *layer, id string) bool {
	if top != nil {
		return top.first.ID == id
	}
	first := c.Find(id)
	return first != nil && !slices.ContainsFunc(c.Branch[:first.Depth], (*entry).IsMessage)
}

// requireNothingHidden holds that a request's record quotes each message as the edits on the branch have left it.
func (c *checker) requireNothingHidden(sent *record) {
	if sent == nil {
		return
	}
	for _, quote := range sent.quotes {
		if quote.edit != quote.message.Edit {
			c.fail(nothingHidden, "the record quotes #%s as it was under another edit", quote.message.ID)
		}
		if quote.edit != nil && quote.edit.Depth > c.standing().since.Depth {
			c.reach("the record follows a later edit")
		}
	}
}

func (c *checker) handedOver(compaction *compaction) {
	if !compaction.Asked {
		c.compactedOurselves()
	}
	if compaction.lowered {
		c.reach(fmt.Sprintf("Pi takes a lower window %s, drafts %t", c.moment(), c.Drafts()))
	}
	c.reach("a hand-over for " + string(compaction.Reason))
}

func (c *checker) moment() string {
	switch {
	case c.Looping:
		return "between turns"
	case len(c.queued) > 0:
		return "before a run"
	default:
		return "after a run"
	}
}

// recovered notes what plain Pi would retry with, if it could have compacted by itself.
func (c *checker) recovered(compaction *compaction) {
	if compaction.Reason != protocol.ReasonOverflow {
		return
	}
	// A limit of the promise: a machine that starts after a trap has not heard of the prompts already queued.
	if c.midRun && len(c.queued) > 0 {
		return
	}
	if compaction.piCould {
		c.retry = &retry{cut: compaction.Cut}
	} else {
		c.reach("we summarize in pieces what Pi could not summarize")
	}
}

// requireRecovery holds that the retry after an overflow fits, if plain Pi's would have.
func (c *checker) requireRecovery(sent *record, size int) {
	retry := c.retry
	if c.retry = nil; retry == nil {
		return
	}
	// Pi's own summary would have been no shorter than ours.
	plain := c.requestSize(max(fakepi.ForeignTokens, c.SummaryTokens()), c.Branch[retry.cut.Depth:])
	// The record keeps a few hundred tokens however full the window is.
	least := c.model.count(min(cmp.Or(sent, &record{}).tokens, 400))
	if plain+least > c.model.Window {
		return
	}
	if size > c.model.Window {
		c.fail(recovery, "the retry has %d tokens, and plain Pi's would have had %d of %d", size, plain, c.model.Window)
	}
	c.reach("an overflow is recovered from")
}

// Each request's usage is a digit of its own in base 4, so that any sum shows what it counts, and how often.
const usageDigits = 26

func usageOf(request int) *protocol.Usage {
	usage := &protocol.Usage{Cost: protocol.Cost{Total: 0.01}}
	if request < usageDigits {
		usage.Output = math.Pow(4, float64(request))
	}
	return usage
}

// committed holds that Pi's totals count each request once: by the host's bill, or else with a compaction.
func (c *checker) committed(compaction *protocol.Compaction) {
	if c.Bills() {
		c.require(compaction.Usage == nil, countedOnce, "a compaction carries usage that the host has billed")
		return
	}
	var total uint64
	for _, e := range c.Branch {
		if usage := c.of(e).usage; usage != nil {
			total += uint64(usage.Output)
		}
	}
	times := func(request int) uint64 { return total >> (2 * request) & 3 }
	for request := range usageDigits {
		if times(request) > 1 {
			c.fail(countedOnce, "request %d is counted %d times", request, times(request))
		}
	}
	for s := c.summaries[compaction.Summary]; s != nil; s = s.previous {
		if s.number < usageDigits && times(s.number) == 0 {
			c.fail(countedOnce, "request %d is committed, and not counted", s.number)
		}
	}
	c.reach("a commit carries its usage")
}
