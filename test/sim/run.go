package sim

import (
	"fmt"
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

const (
	systemTokens = 2000
	shortMessage = 20

	stopRetry = "retry"
)

// count is what the provider makes of an estimate. Texts differ by up to a tenth, round sizes by nothing.
func (m Model) count(estimate int) int {
	return estimate * (100 + m.Drift) * (90 + (estimate+10)%20) / 10_000
}

// requestSize is the provider's count of a request that has these messages after a summary.
func (w *world) requestSize(summaryTokens int, messages []*entry) int {
	total := w.model.count(systemTokens) + w.model.count(summaryTokens)
	for _, e := range messages {
		total += w.model.count(e.Size())
	}
	return total
}

// run is AgentSession.prompt, after the input event.
func (w *world) run(prompt int) {
	w.queued = []int{prompt}
	w.StartRun(func() {
		if last := w.LastReply(); last != nil {
			w.checkCompaction(last)
		}
	})
	for {
		w.Looping = true
		last, retry := w.loop()
		w.Looping = false
		if w.Aborting {
			break
		}
		if retry {
			if w.Drafts() {
				w.AddEdit(last, 0)
			}
			continue
		}
		if (!w.checkCompaction(last) && len(w.queued) == 0) || w.Aborting {
			break
		}
	}
	if !w.Aborting && w.Drafts() && w.intrudes(LateDraft) {
		w.compactElsewhere()
	}
	w.settle()
}

// loop takes turns until the model stops. It says whether the last is an error that Pi retries.
func (w *world) loop() (last *entry, retry bool) {
	for {
		w.StartTurn(w.queued...)
		w.recovering, w.queued = w.recovering && len(w.queued) == 0, nil
		routed := w.model.Virtual
		if routed {
			w.checkThreshold(w.Estimate()) // only now does Pi know where the request goes
		}

		last, step := w.request(routed)
		if step.Slow && w.next() == (Escape{}) {
			w.take()
			w.Aborting = true
		}
		for range last.Calls {
			w.AddResult(last, step.Result)
		}
		w.endTurn(last.Stop)

		failed := last.Stop == protocol.StopError || last.Stop == protocol.StopAborted
		if failed || (last.Calls == 0 && len(w.queued) == 0) {
			return last, step.Stop == stopRetry
		}
		if !w.model.Virtual {
			w.checkThreshold(w.Estimate())
		}
	}
}

// request sends the context to the provider, and appends its reply. Routed says that the turn began on a virtual model.
func (w *world) request(routed bool) (*entry, Reply) {
	request := w.Request()
	w.check.requirePromised(w.Overlaid())
	if request.Trimmed {
		w.check.standingIn(w.Link.Trim)
	}
	known := facts{model: w.model, since: w.standing().since, afterTrap: routed && w.check.midRun}
	size := w.requestSize(fakepi.Tokens(request.Summary), request.Messages)
	if request.Summary != "" && w.link.record != nil {
		known.record = w.link.record
		size += w.model.count(known.record.tokens)
	}
	w.narrate(func() string { return fmt.Sprintf("    Pi sends %d tokens into a window of %d", size, w.model.Window) })
	w.check.agentRequests(known.record, size)
	request.Tokens = size

	reply := protocol.Entry{Stop: protocol.StopAborted}
	var step Reply
	switch {
	case w.Aborting:
	case size > w.model.Window:
		reply.Stop, known.overflow, request.TooLong = protocol.StopError, true, true
	default:
		step = w.stream()
		reply.Tokens, reply.Calls, reply.Stop = step.Tokens, step.Calls, step.Stop
		switch {
		case step.Stop == stopRetry:
			reply.Stop = protocol.StopError
		case step.Stop != "":
		case step.Calls > 0:
			reply.Stop = protocol.StopToolUse
		default:
			reply.Stop = protocol.StopDone
		}
	}
	if reply.Stop != protocol.StopError && reply.Stop != protocol.StopLength {
		w.recovering = false
	}
	e := w.Reply(request, reply, known.model.count(step.Tokens))
	known.standing = w.standing()
	*w.of(e) = known
	w.check.providerAnswered(e)
	return e, step
}

func (w *world) stream() Reply {
	w.streaming = true
	next := w.next()
	w.streaming = false
	switch step := next.(type) {
	case Reply:
		w.take()
		return step
	case Escape:
		w.take()
	case Compact:
	default:
		return Reply{Tokens: shortMessage}
	}
	w.Aborting = true
	return Reply{Tokens: shortMessage, Stop: protocol.StopAborted}
}

func (w *world) endTurn(stop string) {
	if w.Aborting {
		stop = protocol.StopAborted
	}
	event := protocol.TurnEnded{Stop: stop}
	var edits []edit
	if w.Drafts() {
		edits, event.Contested = w.draftEdits(), w.intrudes(Draft)
	}
	for _, edit := range edits {
		event.Edited = append(event.Edited, edit.message.ID)
	}
	w.EndTurn(event, func() {
		for _, edit := range edits {
			w.AddEdit(edit.message, edit.tokens)
		}
		if event.Contested {
			w.compactElsewhere()
		}
	})
}

func (w *world) settle() {
	called := w.intrudes(Call)
	w.queued = nil
	if w.Settle(w.Aborting, called); called {
		w.compact(fakepi.Compaction{Reason: protocol.ReasonManual}, false)
	}
	if ask := w.Ask; ask != nil {
		failure := w.compact(fakepi.Compaction{Reason: protocol.ReasonManual, Asked: true}, false)
		if ask.Link == w.Link {
			w.link.outcomes = append(w.link.outcomes, protocol.CompactReturned{ID: ask.ID, Error: failure})
		}
	}
}

// checkCompaction is Pi's _checkCompaction. It says whether the request is to be tried again.
func (w *world) checkCompaction(last *entry) bool {
	if w.config.PiOff || (w.Base != nil && w.Base.Depth > last.Depth) {
		return false
	}
	sameModel := w.of(last).model == w.model && last.Visible()
	if sameModel && (w.of(last).overflow || last.Stop == protocol.StopLength) {
		return w.recoverFrom(last)
	}
	isEdit := func(e *entry) bool { return e.Kind == protocol.EntryEdit }
	switch {
	case sameModel && last.Stop == protocol.StopDone && last.Billed != nil && sent(last) > w.ShownWindow() && !slices.ContainsFunc(w.Branch[last.Depth:], isEdit):
		w.check.fail(noOverflow, "Pi takes a request of %d tokens for an overflow of %d", sent(last), w.ShownWindow())
	case slices.ContainsFunc(w.Context(), isEdit):
		w.checkThreshold(w.Estimate())
	case last.Stop != protocol.StopError && last.Reported > 0:
		w.checkThreshold(last.Reported)
	// Pi does not go by usage from before a compaction.
	case slices.ContainsFunc(w.SinceCompaction(), (*entry).Measured) || !slices.ContainsFunc(w.Context(), (*entry).Measured):
		w.checkThreshold(w.Estimate())
	}
	return false
}

func (w *world) recoverFrom(attempt *entry) bool {
	if w.recovering {
		w.Send(protocol.PiCompactionFailed{})
		return false
	}
	w.recovering = true
	if w.Drafts() {
		w.AddEdit(attempt, 0)
	}
	return w.compact(fakepi.Compaction{Reason: protocol.ReasonOverflow}, false) == ""
}
