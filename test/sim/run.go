package sim

import (
	"fmt"
	"slices"

	"pi-compact-ahead/policy/protocol"
)

const (
	systemTokens = 2000
	shortMessage = 20

	stopLength = "length"
	stopRetry  = "retry"
)

// count is what the provider makes of an estimate. Texts differ by up to a tenth, round sizes by nothing.
func (m Model) count(estimate int) int {
	return estimate * (100 + m.Drift) * (90 + (estimate+10)%20) / 10_000
}

// requestSize is the provider's count of a request that has these messages after a summary.
func (w *world) requestSize(summaryTokens int, messages []*entry) int {
	total := w.model.count(systemTokens) + w.model.count(summaryTokens)
	for _, e := range messages {
		total += w.model.count(e.size())
	}
	return total
}

// run is AgentSession.prompt.
func (w *world) run(prompt int) {
	w.prompted(prompt)
	w.running, w.unannounced, w.aborting, w.queued = true, w.pi != "", false, []int{prompt}
	if last := w.lastReply(); last != nil {
		w.checkCompaction(last)
	}
	w.configure()
	if w.unannounced = false; w.drafts() {
		w.flushTold()
	}
	w.starting = true
	for {
		w.looping = true
		last, retry := w.loop()
		w.looping = false
		if w.aborting {
			break
		}
		if retry {
			if w.drafts() {
				w.omit(last)
			}
			continue
		}
		if (!w.checkCompaction(last) && len(w.queued) == 0) || w.aborting {
			break
		}
	}
	if !w.aborting && w.drafts() && w.intrudes(LateDraft) {
		w.compactElsewhere()
	}
	w.settle()
}

// loop takes turns until the model stops. It says whether the last is an error that Pi retries.
func (w *world) loop() (last *entry, retry bool) {
	for {
		w.send(protocol.TurnStarted{})
		if w.drafts() && w.system == 0 {
			w.add(protocol.EntrySystem, systemTokens)
		}
		for _, tokens := range w.queued {
			w.add(protocol.EntryUser, tokens)
			w.recovering = false
		}
		if w.starting && !w.drafts() {
			w.flushTold()
		}
		w.queued, w.starting = nil, false
		routed := w.model.Virtual
		if routed {
			w.checkThreshold(w.estimate()) // only now does Pi know where the request goes
		}

		last, step := w.request(routed)
		if step.Slow && w.next() == (Escape{}) {
			w.take()
			w.aborting = true
		}
		for range last.Calls {
			w.append(&entry{Entry: protocol.Entry{Kind: protocol.EntryToolResult, Tokens: step.Result}, target: last})
		}
		if w.endTurn(last.Stop); w.drafts() {
			w.flushTold()
		}

		failed := last.Stop == protocol.StopError || last.Stop == protocol.StopAborted
		if failed || (last.Calls == 0 && len(w.queued) == 0) {
			return last, step.Stop == stopRetry
		}
		if !w.model.Virtual {
			w.checkThreshold(w.estimate())
		}
	}
}

// request sends the context to the provider, and appends its reply. Routed says that the turn began on a virtual model.
func (w *world) request(routed bool) (*entry, Reply) {
	reply := &entry{Entry: protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopAborted}, model: w.model}
	whole := w.overlaid()
	w.check.requirePromised(whole)
	shape := w.trimmed(whole)
	size := w.requestSize(shape.summaryTokens, shape.messages)
	if reply.since = w.standing().since; shape.summary != "" && w.link.record != nil {
		reply.record = w.link.record
		size += w.model.count(reply.record.tokens)
	}
	w.narrate(func() string { return fmt.Sprintf("Pi sends %d tokens into a window of %d", size, w.model.Window) })
	w.check.agentRequests(reply.record, size)

	sent, sentAt := w.keep(size), w.now
	w.startWarmer(sent)
	reply.afterTrap = routed && w.check.midRun

	var step Reply
	switch {
	case w.aborting:
	case size > w.model.Window:
		reply.Stop, reply.overflow = protocol.StopError, true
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
		if !reply.model.Silent {
			reply.sent = size
			reply.Reported = size + reply.model.count(step.Tokens)
		}
	}
	if reply.Stop != protocol.StopError && reply.Stop != stopLength {
		w.recovering = false
	}
	if w.link.watching {
		w.send(protocol.Replied{Reply: reply.Entry})
	}
	if reply.Reported > 0 {
		reply.Billed, w.link.kept = reply.model.bill(sentAt, size), sent
	}
	w.check.providerAnswered(reply)
	return w.append(reply), step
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
	w.aborting = true
	return Reply{Tokens: shortMessage, Stop: protocol.StopAborted}
}

// endTurn is the turn_end boundary. Our handler subscribes late, so it sees the other drafts.
func (w *world) endTurn(stop string) {
	if w.aborting {
		stop = protocol.StopAborted
	}
	event := protocol.TurnEnded{Stop: stop}
	var edits []*entry
	if w.drafts() {
		edits, event.Contested = w.draftEdits(), w.intrudes(Draft)
	}
	for _, edit := range edits {
		event.Edited = append(event.Edited, edit.target.ID)
	}
	var commit *protocol.Commit
	if w.link.watching {
		commit = w.send(event)
	}
	for _, edit := range edits {
		w.append(edit)
	}
	if event.Contested {
		w.compactElsewhere()
	}
	switch {
	case commit == nil:
	case w.standing().pending != nil:
		w.storeChange(&commit.Compaction)
	default:
		w.commit(&commit.Compaction)
		w.check.drafted(stop)
	}
}

func (w *world) settle() {
	if w.drafts() {
		w.flushTold()
	}
	w.running, w.queued = false, nil
	called := w.intrudes(Call)
	w.send(protocol.Settled{Idle: !called, Aborted: w.aborting && w.bills()})
	if called {
		w.compact(&compaction{reason: protocol.ReasonManual})
	}
	if ask := w.ask; ask != nil {
		failure := w.compact(&compaction{reason: protocol.ReasonManual, ours: true})
		w.ask = nil
		if ask.link == w.link {
			w.report(protocol.CompactReturned{ID: ask.id, Error: failure})
		}
	}
}

// runAborted is ctx.signal.aborted.
func (w *world) runAborted() bool { return w.looping && w.aborting }

// checkCompaction is Pi's _checkCompaction. It says whether the request is to be tried again.
func (w *world) checkCompaction(last *entry) bool {
	if w.config.PiOff || (w.base != nil && w.base.depth > last.depth) {
		return false
	}
	sameModel := last.model == w.model && last.visible()
	if sameModel && (last.overflow || last.Stop == stopLength) {
		return w.recoverFrom(last)
	}
	isEdit := func(e *entry) bool { return e.Kind == protocol.EntryEdit }
	switch {
	case sameModel && last.Stop == protocol.StopDone && last.sent > w.window() && !slices.ContainsFunc(w.branch[last.depth:], isEdit):
		w.check.fail(noOverflow, "Pi takes a request of %d tokens for an overflow of %d", last.sent, w.window())
	case slices.ContainsFunc(w.context(), isEdit):
		w.checkThreshold(w.estimate())
	case last.Stop != protocol.StopError && last.Reported > 0:
		w.checkThreshold(last.Reported)
	// Pi does not go by usage from before a compaction.
	case slices.ContainsFunc(w.sinceCompaction(), (*entry).measured) || !slices.ContainsFunc(w.context(), (*entry).measured):
		w.checkThreshold(w.estimate())
	}
	return false
}

func (w *world) recoverFrom(attempt *entry) bool {
	if w.recovering {
		w.send(protocol.PiCompactionFailed{})
		return false
	}
	w.recovering = true
	if w.drafts() {
		w.omit(attempt)
	}
	return w.compact(&compaction{reason: protocol.ReasonOverflow}) == ""
}
