package sim

import (
	"slices"

	"pi-compact-ahead/policy/protocol"
)

// shape is what a request holds besides the system prompt and the record.
type shape struct {
	// summary is empty without one.
	summary       string
	summaryTokens int
	messages      []*entry
}

// overlaid is Pi's context under the loader's overlay, which needs a summary to take the place of.
func (w *world) overlaid() shape {
	s, overlay := shape{summaryTokens: w.summaryTokens(), messages: w.context()}, w.link.overlay
	if w.base == nil {
		return s
	}
	if s.summary = w.base.text; overlay.From == "" {
		return s
	}
	s.summary, s.summaryTokens = w.summaryText(overlay.Summary, overlay.Base), estimateText(overlay.Summary)
	if base := w.find(overlay.Base); overlay.Summary == "" && base != nil {
		s.summaryTokens = base.Tokens
	}
	if from, until := w.find(overlay.From), w.find(overlay.Until); from != nil && until != nil && from.depth < until.depth {
		s.messages = slices.Concat(w.branch[from.depth:until.depth], s.messages)
	}
	return s
}

// trimmed is RequestShape's trim, which finds its place in a request by the first kept message.
func (w *world) trimmed(s shape) shape {
	trim := w.link.trim
	kept := w.find(trim.FirstKept)
	if trim.Summary == "" || kept == nil || !kept.visible() {
		return s
	}
	w.check.standingIn(trim)
	return shape{summary: trim.Summary, summaryTokens: estimateText(trim.Summary), messages: w.branch[kept.depth:]}
}

// tell is pi.sendMessage with quietDelivery.
func (w *world) tell(action protocol.Tell) {
	w.told = append(w.told, estimateText(action.Text))
	if w.idle() || (w.drafts() && !w.running) {
		w.flushTold()
	}
}

func (w *world) flushTold() {
	for _, tokens := range w.told {
		w.append(&entry{Entry: protocol.Entry{Kind: protocol.EntryMessage, Tokens: tokens}, told: true})
		w.reach("the model is told of a pin")
	}
	w.told = nil
}
