package sim

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// The notices about other extensions, by their first words.
const (
	vetoNotice     = "another extension cancelled"
	overrideNotice = "another extension writes"
	nothingNotice  = "another extension made Pi drop"
)

var neighbourNotices = map[fakepi.Answer]string{fakepi.Veto: vetoNotice, fakepi.Override: overrideNotice, fakepi.Nothing: nothingNotice}

// lowerings is what has come of our compactions since the last one that went through, or the last move in the tree.
type lowerings struct {
	// pending says that Pi has yet to act on a window that was lowered at a turn's end, and missed that it once did not.
	pending, missed bool
	vetoed          bool
}

// lesson is another extension's answer, which has taken the place of our summary.
type lesson struct {
	answer fakepi.Answer
	// witness is the machine that saw it. Later ones can know of it from the entry after, if that is on their branch.
	witness *link
	after   *entry
}

// knows says that the machine can know that another extension answers like this.
func (c *checker) knows(answer fakepi.Answer) bool {
	l := c.lesson
	return l.answer == answer && (l.witness == c.link || (l.after != nil && c.Has(l.after)))
}

// piMovedOn comes once the machine has heard of a turn's start or a run's end.
func (c *checker) piMovedOn() {
	c.lowerings.pending, c.lowerings.missed = false, c.lowerings.missed || c.lowerings.pending
	if l := &c.lesson; l.witness == c.link && l.after == nil {
		l.after = c.Leaf()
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
	c.lowerings.pending = ended
}

// requireDraftAllowed holds that we go behind other extensions' backs only within a stated limit.
func (c *checker) requireDraftAllowed() {
	c.require(!c.lowerings.vetoed, vetoHolds, "a draft follows a veto")
	told := c.link.config
	switch {
	case c.model.Virtual:
		c.reach("a draft, since the model is virtual")
	case told.PiOff || told.reserve() == 0:
		c.reach("a draft, since Pi's settings rule a lower window out")
	case c.Cut(told.keep()) == nil:
		c.reach("a draft, since Pi finds nothing to compact")
	case c.lowerings.missed:
		c.reach("a draft, since Pi has missed a lower window")
	case c.everDropped:
		c.reach("a draft, since another extension drops our summaries")
	default:
		c.fail(throughHooks, "a draft, although Pi's own compaction could have been used")
	}
}

// extensionsAnswered comes before Pi acts on what the extensions have said.
func (c *checker) extensionsAnswered(compaction *compaction) {
	handed := compaction.Ours.Compaction != nil
	c.lowerings.pending = false
	switch {
	case compaction.Aborted:
	case compaction.Ours.Cancel:
		c.callingOff(compaction)
	case compaction.Prevails == fakepi.Veto:
		if (handed || compaction.lowered || compaction.Asked) && !c.bornInCompaction() && !c.RunAborted() && c.link != nil {
			c.reach("our compaction is vetoed")
			c.lowerings.vetoed, c.noticeOwed = true, vetoNotice
		}
	case compaction.Prevails != "" && handed:
		c.replaced(compaction, compaction.Prevails)
	case compaction.Prevails == fakepi.Override && compaction.lowered:
		c.reach("another extension's summary is stored at our moment")
		c.compactedOurselves()
	case compaction.Prevails != fakepi.Override && !handed && compaction.lowered:
		// The stated cases are a machine that is lost meanwhile, and an extension that has stopped writing summaries.
		c.require(compaction.Holder != c.Link || c.everOverridden, noWait, "our lower window makes the user wait for Pi's own summary")
		c.lowerings.missed = true
	}
}

func (c *checker) callingOff(compaction *compaction) {
	c.require(compaction.Reason == protocol.ReasonThreshold, finishes, "we cancel a compaction that the user or a retry waits for")
	needless := compaction.lowered || (compaction.Lowered && c.Estimate() <= c.trigger()) // The user may have chosen a larger model since.
	c.require(needless || c.link.Trim.Summary != "", finishes, "we cancel Pi's own compaction, and put nothing in its place")
	c.reach("we cancel a compaction")
}

// replaced comes when another extension's answer takes the place of our summary.
func (c *checker) replaced(compaction *compaction, answer fakepi.Answer) {
	c.reach("our summary is replaced: " + string(answer))
	if answer == fakepi.Nothing && compaction.lowered {
		c.require(!c.knows(fakepi.Nothing) || c.Neighbour.Answers != fakepi.Nothing, noWait, "a second wait beside an extension that answers with nothing")
	}
	c.everDropped, c.everOverridden = c.everDropped || answer == fakepi.Nothing, c.everOverridden || answer == fakepi.Override
}

// piEnded comes when Pi's compaction has run its course. One that the user aborts shows nothing of other extensions.
func (c *checker) piEnded(compaction *compaction) {
	if compaction.Ours.Compaction == nil || compaction.Prevails == "" || compaction.Holder != c.Link || c.knows(compaction.Prevails) {
		return
	}
	c.lesson = lesson{answer: compaction.Prevails, witness: c.link}
	if c.Neighbour.Answers == compaction.Prevails {
		c.noticeOwed = neighbourNotices[compaction.Prevails]
	}
}

// requireWanted holds that no summary is bought for another extension to replace again.
func (c *checker) requireWanted() {
	if c.Neighbour == (Neighbour{Answers: fakepi.Override}) {
		c.require(!c.knows(fakepi.Override), paidOnce, "another summary is bought beside an extension that writes its own")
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
	c.require(c.ShownWindow() == c.model.Window, wholeWindow, "a request is sent while the window is lowered")
}
