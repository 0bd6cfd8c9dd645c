package scenario

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

// The size and the price of a summary, unless a scenario says otherwise.
const (
	summaryTokens = 1000
	summaryCost   = 0.04
)

// compaction is one that Pi has under way.
type compaction struct {
	firstKept string
	// ask is the id of the Compact that began it, if one did.
	ask  int
	held bool
	// lowered says that it comes in the midst of a command, so Pi finishes it by itself.
	lowered, escaped bool
}

// checkLoweredWindow is Pi's own check of its threshold. Scenarios say for themselves when the real window fails it.
func (p *Pi) checkLoweredWindow() {
	if window := p.link.lowered; window > 0 && !p.missesHints && p.session.estimate() > window-p.setup.Pi.ReserveTokens {
		p.beginCompaction(protocol.ReasonThreshold, false, 0)
	}
}

func (p *Pi) beginCompaction(reason protocol.Reason, focused bool, ask int) {
	require.Nil(p.tb, p.compaction, "a second compaction began beside the first")
	p.compaction = &compaction{firstKept: p.session.firstKept(p.setup.Pi.KeepRecentTokens), ask: ask, held: true}
	if p.compaction.firstKept == "" {
		p.print("Pi finds nothing to compact")
		if reason == protocol.ReasonManual {
			p.failCompaction("Nothing to compact (session too small)", false)
		}
		p.compaction = nil
		return
	}
	if p.neighbour == "vetoes-first" {
		p.veto()
		return
	}
	lowered := p.link.lowered > 0
	p.link.lowered, p.compaction.lowered = 0, lowered
	p.send(protocol.PiCompacting{Reason: reason, FirstKept: p.compaction.firstKept, Focused: focused, Lowered: lowered})
	if p.compaction != nil && p.compaction.held {
		p.print("Pi waits")
	}
}

func (p *Pi) released(answer protocol.Release) {
	require.True(p.tb, p.compaction != nil && p.compaction.held, "Pi was released without being held")
	p.compaction.held = false
	p.now = p.now.Add(time.Duration(p.laterHooksMs) * time.Millisecond)
	switch {
	case p.compaction.escaped:
	case answer.Cancel:
		p.endCompaction(protocol.PiCompactionFailed{Aborted: true}, "Compaction cancelled")
	case p.neighbour == "vetoes":
		p.veto()
	case p.neighbour == "summarizes":
		p.appendCompaction(protocol.Entry{Ref: p.compaction.firstKept, Tokens: summaryTokens, FromExtension: true})
		p.endCompaction(protocol.BranchChanged{}, "")
	case answer.Compaction != nil && p.neighbour != "answers-nothing":
		p.appendOurs(*answer.Compaction)
		p.endCompaction(protocol.BranchChanged{}, "")
	case p.compaction.lowered:
		p.piFinishes(arguments{})
	}
}

func (p *Pi) veto() {
	p.print("another extension cancels")
	p.endCompaction(protocol.PiCompactionFailed{Aborted: true}, "Compaction cancelled")
}

func (p *Pi) piFinishes(arguments) {
	require.True(p.tb, p.compaction != nil && !p.compaction.held, "Pi is not summarizing")
	p.appendCompaction(protocol.Entry{Ref: p.compaction.firstKept, Tokens: summaryTokens, Cost: summaryCost})
	p.endCompaction(protocol.BranchChanged{}, "")
}

func (p *Pi) escape(arguments) {
	require.NotNil(p.tb, p.compaction, "Pi is not compacting")
	if p.compaction.escaped = true; p.compaction.held {
		p.send(protocol.WaitAborted{})
	}
	require.False(p.tb, p.compaction.held, "Escape did not end the wait")
	p.failCompaction("Compaction cancelled", true)
}

func (p *Pi) failCompaction(message string, aborted bool) {
	require.NotNil(p.tb, p.compaction, "Pi is not compacting")
	p.endCompaction(protocol.PiCompactionFailed{Aborted: aborted, Escaped: aborted}, message)
}

func (p *Pi) endCompaction(event protocol.Event, failure string) {
	ask := p.compaction.ask
	p.compaction = nil
	p.send(event)
	if ask != 0 {
		p.send(protocol.CompactReturned{ID: ask, Error: failure})
	}
}

func (p *Pi) appendOurs(ours protocol.Compaction) {
	entry := protocol.Entry{Ref: ours.FirstKept, Tokens: p.summarySize(ours.Summary, ours.Base), Data: ours.Details, FromExtension: true}
	if ours.Usage != nil {
		entry.Cost = ours.Usage.Cost.Total
	}
	p.appendCompaction(entry)
}

func (p *Pi) appendCompaction(entry protocol.Entry) {
	kept := p.session.branch[p.mustFind(entry.Ref)]
	require.NotEqual(p.tb, protocol.EntryToolResult, kept.Kind, "the cut parts a call from its result")
	entry.ID, entry.Kind, entry.At = p.session.nextID("c"), protocol.EntryCompaction, p.now.UnixMilli()
	entry.System, entry.Before = p.system, p.session.estimate()
	p.session.append(entry)
	p.print(fmt.Sprintf("Pi writes %s: %d → %d", entry.ID, entry.Before, p.session.size()*p.provider.percent/100))
}
