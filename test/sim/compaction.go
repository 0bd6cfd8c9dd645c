package sim

import (
	"cmp"
	"slices"
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

const (
	piSummaryTokens = 800
	piSummary       = "another's summary "
	cancelled       = "Compaction cancelled"
)

// compaction is a compaction by Pi that is under way.
type compaction struct {
	reason  protocol.Reason
	focused bool
	// ours says that we called for it.
	ours bool
	// hinted says that Pi would not compact, had it seen the real window.
	hinted bool
	// holder is the machine that was asked.
	holder *link
	cut    *entry
	// piCould says that Pi's own summarizer can take what lies before the cut.
	piCould bool
	aborted bool
}

// compact returns Pi's error message, if any.
func (w *world) compact(c *compaction) (failure string) {
	if c.cut = w.cut(w.config.keep()); c.cut == nil {
		if c.reason == protocol.ReasonManual {
			w.send(protocol.PiCompactionFailed{})
		}
		return "Nothing to compact (session too small)"
	}
	w.compaction = c
	v := w.askExtensions(c)
	w.check.extensionsAnswered(c, v)
	c.piCould = w.piCanSummarize(c.cut)
	switch {
	case c.aborted || v.ours.Cancel || v.neighbour == Veto:
		failure = cancelled
	case v.neighbour == Override:
		w.appendForeign(c.cut).FromExtension = true
	case v.ours.Compaction != nil && v.neighbour == "":
		w.commit(v.ours.Compaction)
		w.check.recovered(c)
		w.check.handedOver(c)
	default:
		if failure = w.summarizeByItself(c); failure == "" {
			w.appendForeign(c.cut)
			w.check.recovered(c)
		} else if failure != cancelled {
			w.check.piSummarizerFailed()
		}
	}
	if w.compaction = nil; failure != cancelled {
		w.check.piEnded(c, v)
	}
	if failure == "" {
		if w.link != nil {
			w.link.kept = nil
		}
		w.send(protocol.BranchChanged{})
	} else {
		w.send(protocol.PiCompactionFailed{Aborted: failure == cancelled, Escaped: c.aborted || w.runAborted()})
	}
	return failure
}

// interrupted says whether the next step aborts the compaction. /compact aborts the run too.
func (w *world) interrupted(c *compaction) bool {
	switch w.peek().(type) {
	case Escape:
		w.take()
	case Compact:
		w.aborting = true
	default:
		return false
	}
	c.aborted = true
	return true
}

func (w *world) summarizeByItself(c *compaction) (failure string) {
	w.check.piRequests()
	if !c.piCould {
		w.reach("the history is too large for Pi's summarizer")
		return "Summarization failed: the prompt is too long"
	}
	w.summarizing = true
	defer func() { w.summarizing = false }()
	for {
		if answer, ok := w.peek().(Answer); ok {
			w.take()
			if answer.Flaw != "" {
				return "Summarization failed: 500"
			}
			return ""
		}
		if w.interrupted(c) {
			return cancelled
		}
		if !w.meanwhile() {
			return ""
		}
	}
}

// piCanSummarize says whether both of Pi's requests fit: the history, and the start of the turn that the cut splits.
func (w *world) piCanSummarize(cut *entry) bool {
	turn := cut.depth
	if kept := slices.IndexFunc(w.branch[cut.depth:], (*entry).visible); kept >= 0 {
		turn += kept
	}
	for ; turn >= w.start(); turn-- {
		if e := w.branch[turn]; e.visible() && (e.Kind == protocol.EntryUser || e.Kind == protocol.EntryMessage) {
			break
		}
	}
	if turn < w.start() || turn > cut.depth {
		turn = cut.depth
	}
	history := w.model.count(w.summaryTokens()) + w.model.countInput(w.branch[w.start():turn])
	return summarizerPrompt+max(history, w.model.countInput(w.branch[turn:cut.depth])) <= w.model.Window
}

func (m Model) countInput(messages []*entry) (total int) {
	for _, e := range messages {
		total += m.count(e.input())
	}
	return total
}

// compactElsewhere is another extension's draft.
func (w *world) compactElsewhere() {
	if cut := cmp.Or(w.cut(w.config.keep()), w.cut(1)); cut != nil {
		w.appendForeign(cut).FromExtension = true
	}
}

func (w *world) commit(c *protocol.Compaction) {
	w.check.committing(c)
	w.check.compacting()
	e := w.appendCompaction(w.find(c.FirstKept), c.Summary, estimateText(c.Summary))
	w.check.compacted(e)
	e.Data, e.usage, e.FromExtension = c.Details, c.Usage, true
	if c.Usage != nil {
		e.Cost = c.Usage.Cost.Total
	}
	w.check.committed(c)
}

// storeChange is a draft that follows the user's change, and so must remove nothing.
func (w *world) storeChange(c *protocol.Compaction) {
	firstKept, tokens := w.find(c.FirstKept), estimateText(c.Summary)
	w.check.require(firstKept != nil, nothingLost, "the first kept entry is not on the branch")
	w.check.require(c.Usage == nil, countedOnce, "a change is stored with usage")
	if base := w.find(c.Base); base != nil && base.text == c.Summary {
		tokens = base.Tokens
	}
	e := w.appendCompaction(firstKept, c.Summary, tokens)
	e.Data, e.FromExtension = c.Details, true
	w.check.storedChange()
}

// appendForeign is a compaction with Pi's summary, or another extension's.
func (w *world) appendForeign(firstKept *entry) *entry {
	w.check.compacting()
	e := w.appendCompaction(firstKept, piSummary+strconv.Itoa(len(w.all)), piSummaryTokens)
	w.check.compacted(e)
	return e
}

func (w *world) appendCompaction(firstKept *entry, text string, tokens int) *entry {
	outline := protocol.Entry{Kind: protocol.EntryCompaction, Tokens: tokens, System: w.system, Before: w.estimate(), At: w.now}
	return w.append(&entry{Entry: outline, target: firstKept, text: text})
}
