package sim

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// The notices about other extensions, by their first words.
const (
	vetoNotice     = "another extension cancelled"
	overrideNotice = "another extension writes"
	nothingNotice  = "another extension made Pi drop"
)

var neighbourNotices = map[Means]string{Veto: vetoNotice, Override: overrideNotice, Nothing: nothingNotice}

// hints is what has come of our compactions since the last one that went through, or the last move in the tree.
type hints struct {
	// pending says that Pi has yet to act on a window that was lowered at a turn's end, and missed that it once did not.
	pending, missed bool
	vetoed          bool
}

// lesson is another extension's answer, which has taken the place of our summary.
type lesson struct {
	answer Means
	// witness is the machine that saw it. Later ones can know of it from the entry after, if that is on their branch.
	witness *link
	after   *entry
}

// knows says that the machine can know that another extension answers like this.
func (c *checker) knows(answer Means) bool {
	l := c.lesson
	return l.answer == answer && (l.witness == c.link || (l.after != nil && c.has(l.after)))
}

// piMovedOn comes once the machine has heard of a turn's start or a run's end.
func (c *checker) piMovedOn() {
	c.hints.pending, c.hints.missed = false, c.hints.missed || c.hints.pending
	if l := &c.lesson; l.witness == c.link && l.after == nil {
		l.after = c.leaf()
	}
	if owed := c.noticeOwed; owed != "" && !slices.Contains(c.warnings, owed) {
		c.fail(saidOnce, "nobody was told that %s", owed)
	}
}

func (c *checker) lowering(cause protocol.Event, to int) {
	turn, ended := cause.(protocol.TurnEnded)
	prompt, _ := cause.(protocol.Prompted)
	c.require(ended || prompt.StartsRun, contract, "the window is lowered where Pi is not about to check it")
	c.require(to > 0 && to <= c.model.Window && !c.model.Virtual, contract, "the window cannot be lowered to this")
	c.require(!ended || protocol.Completed(turn.Stop), recovery, "the window is lowered after a reply that failed")
	c.require(!turn.Contested, oneAtATime, "the window is lowered after another extension's draft")
	c.require(c.allowed(), standsAside, "the window is lowered while we are off")
	c.hints.pending = ended
}

// requireDraftAllowed holds that we go behind other extensions' backs only within a stated limit.
func (c *checker) requireDraftAllowed() {
	c.require(!c.hints.vetoed, vetoHolds, "a draft follows a veto")
	told := c.link.config
	switch {
	case c.model.Virtual:
		c.reach("a draft, since the model is virtual")
	case told.PiOff || told.reserve() == 0:
		c.reach("a draft, since Pi's settings rule a hint out")
	case c.cut(told.keep()) == nil:
		c.reach("a draft, since Pi finds nothing to compact")
	case c.hints.missed:
		c.reach("a draft, since Pi has missed a hint")
	case c.everDropped:
		c.reach("a draft, since another extension drops our summaries")
	default:
		c.fail(throughHooks, "a draft, although Pi's own compaction could have been used")
	}
}

// extensionsAnswered comes before Pi acts on what the extensions have said.
func (c *checker) extensionsAnswered(compaction *compaction, v verdict) {
	handed := v.ours.Compaction != nil
	c.hints.pending = false
	switch {
	case compaction.aborted:
	case v.ours.Cancel:
		c.callingOff(compaction)
	case v.neighbour == Veto:
		if (handed || compaction.hinted || compaction.ours) && !c.bornInCompaction() && !c.runAborted() && c.link != nil {
			c.reach("our compaction is vetoed")
			c.hints.vetoed, c.noticeOwed = true, vetoNotice
		}
	case v.neighbour != "" && handed:
		c.replaced(compaction, v.neighbour)
	case v.neighbour == Override && compaction.hinted:
		c.reach("another extension's summary is stored at our moment")
		c.compactedOurselves()
	case v.neighbour != Override && !handed && compaction.hinted:
		// The stated cases are a machine that is lost meanwhile, and an extension that has stopped writing summaries.
		c.require(compaction.holder != c.link || c.everOverridden, noWait, "our hint makes the user wait for Pi's own summary")
		c.hints.missed = true
	}
}

func (c *checker) callingOff(compaction *compaction) {
	c.require(compaction.reason == protocol.ReasonThreshold, finishes, "we cancel a compaction that the user or a retry waits for")
	c.require(compaction.hinted || c.link.trim.Summary != "", finishes, "we cancel Pi's own compaction, and put nothing in its place")
	c.reach("we cancel a compaction")
}

// replaced comes when another extension's answer takes the place of our summary.
func (c *checker) replaced(compaction *compaction, answer Means) {
	c.reach("our summary is replaced: " + string(answer))
	if answer == Nothing && compaction.hinted {
		c.require(!c.knows(Nothing) || c.neighbour.Answers != Nothing, noWait, "a second wait beside an extension that answers with nothing")
	}
	c.everDropped, c.everOverridden = c.everDropped || answer == Nothing, c.everOverridden || answer == Override
}

// piEnded comes when Pi's compaction has run its course. One that the user aborts shows nothing of other extensions.
func (c *checker) piEnded(compaction *compaction, v verdict) {
	if v.ours.Compaction == nil || v.neighbour == "" || compaction.holder != c.link || c.knows(v.neighbour) {
		return
	}
	c.lesson = lesson{answer: v.neighbour, witness: c.link}
	if c.neighbour.Answers == v.neighbour {
		c.noticeOwed = neighbourNotices[v.neighbour]
	}
}

// requireWanted holds that no summary is bought for another extension to replace again.
func (c *checker) requireWanted() {
	if c.neighbour == (Neighbour{Answers: Override}) {
		c.require(!c.knows(Override), paidOnce, "another summary is bought beside an extension that writes its own")
	}
}

// noticeKind is the same for all notices that tell of the same thing.
func noticeKind(text string) string {
	for _, kind := range neighbourNotices {
		if strings.Contains(text, kind) {
			return kind
		}
	}
	return text
}

func (c *checker) requireWholeWindow() {
	c.require(c.window() == c.model.Window, wholeWindow, "a request is sent while the window is lowered")
}
