package sim

import (
	"cmp"
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// compaction is a compaction by Pi, with what Pi cannot know of it.
type compaction struct {
	fakepi.Compaction
	// lowered says that Pi would not compact, had it seen the real window.
	lowered bool
	// piCould says that Pi's own summarizer can take what lies before the cut.
	piCould bool
}

// checkThreshold is Pi's shouldCompact, and the compaction that follows.
func (w *world) checkThreshold(tokens int) {
	if w.ShouldCompact(tokens) {
		w.compact(fakepi.Compaction{Reason: protocol.ReasonThreshold}, tokens <= w.trigger())
	}
}

// compact returns Pi's error message, if any.
func (w *world) compact(begun fakepi.Compaction, lowered bool) (failure string) {
	c := &compaction{Compaction: begun, lowered: lowered}
	if failure = w.BeginCompaction(&c.Compaction); failure == "" {
		w.askExtensions(&c.Compaction)
		failure = w.finish(c)
	}
	w.EndCompaction(&c.Compaction, failure)
	return failure
}

func (w *world) askExtensions(c *fakepi.Compaction) {
	for c.Held() {
		if !w.interrupted(c) && !w.meanwhile() {
			Answer{}.play(w)
		}
	}
	if w.Weigh(c); c.Holder == nil {
		return
	}
	w.Awaited()
	// An extension that intrudes once is the last to be asked, unless a neighbour has that place.
	if answer := fakepi.Answer(w.foreign); !c.Ours.Cancel && (w.Neighbour.First || w.Neighbour.Answers == "") && neighbourNotices[answer] != "" {
		c.Prevails, w.foreign = answer, ""
	}
}

func (w *world) finish(c *compaction) (failure string) {
	w.check.extensionsAnswered(c)
	c.piCould = w.piCanSummarize(c.Cut)
	failure, over := w.TakeAnswer(&c.Compaction)
	switch {
	case !over:
		if failure = w.summarizeByItself(c); failure == "" {
			w.AppendForeign(c.Cut, false)
			w.check.recovered(c)
		} else if failure != fakepi.Cancelled {
			w.check.piSummarizerFailed()
		}
	case failure == "" && c.Prevails == "":
		w.check.recovered(c)
		w.check.handedOver(c)
	}
	if failure != fakepi.Cancelled {
		w.check.piEnded(c)
	}
	return failure
}

// interrupted says whether the next step aborts the compaction. /compact aborts the run too.
func (w *world) interrupted(c *fakepi.Compaction) bool {
	switch w.peek().(type) {
	case Escape:
		w.take()
	case Compact:
		w.Aborting = true
	default:
		return false
	}
	w.Abort(c)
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
		if w.interrupted(&c.Compaction) {
			return fakepi.Cancelled
		}
		if !w.meanwhile() {
			return ""
		}
	}
}

// piCanSummarize says whether both of Pi's requests fit: the history, and the start of the turn that the cut splits.
func (w *world) piCanSummarize(cut *entry) bool {
	turn := cut.Depth
	if kept := slices.IndexFunc(w.Branch[cut.Depth:], (*entry).Visible); kept >= 0 {
		turn += kept
	}
	for ; turn >= w.Start(); turn-- {
		if e := w.Branch[turn]; e.Visible() && (e.Kind == protocol.EntryUser || e.Kind == protocol.EntryMessage) {
			break
		}
	}
	if turn < w.Start() || turn > cut.Depth {
		turn = cut.Depth
	}
	history := w.model.count(w.SummaryTokens()) + w.model.countInput(w.Branch[w.Start():turn])
	return summarizerPrompt+max(history, w.model.countInput(w.Branch[turn:cut.Depth])) <= w.model.Window
}

func (m Model) countInput(messages []*entry) (total int) {
	for _, e := range messages {
		total += m.count(input(e))
	}
	return total
}

// compactElsewhere is another extension's draft.
func (w *world) compactElsewhere() {
	if cut := cmp.Or(w.Cut(w.config.keep()), w.Cut(1)); cut != nil {
		w.AppendForeign(cut, true)
	}
}
