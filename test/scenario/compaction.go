package scenario

import (
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

var habits = map[string]fakepi.Neighbour{
	"none":            {},
	"vetoes-first":    {Answers: fakepi.Veto, First: true},
	"vetoes":          {Answers: fakepi.Veto},
	"summarizes":      {Answers: fakepi.Override},
	"answers-nothing": {Answers: fakepi.Nothing},
}

func (p *Pi) neighbour(args arguments) {
	require.Contains(p.tb, habits, args.text)
	p.Neighbour = habits[args.text]
}

// checkLoweredWindow is Pi's own check of its threshold. Scenarios say for themselves when the real window fails it.
func (p *Pi) checkLoweredWindow() {
	if p.Link.Lowered > 0 && !p.missesLowering && p.ShouldCompact(p.Estimate()) {
		p.compact(&fakepi.Compaction{Reason: protocol.ReasonThreshold})
	}
}

func (p *Pi) piCompacts(args arguments) {
	p.compact(&fakepi.Compaction{Reason: protocol.Reason(args.word(0)), Focused: args.has("focused")})
}

func (p *Pi) compact(c *fakepi.Compaction) {
	require.Nil(p.tb, p.Compaction, "a second compaction began beside the first")
	if failure := p.BeginCompaction(c); failure != "" {
		p.print("Pi finds nothing to compact")
		p.EndCompaction(c, failure)
		return
	}
	p.hooked = c
	if p.Awaited(); c.Held() {
		p.print("Pi waits")
	}
}

func (p *Pi) released(c *fakepi.Compaction) {
	p.Now += int64(p.laterHooksMs)
	if p.Weigh(c); c.Prevails == fakepi.Veto && !c.Aborted {
		p.print("another extension cancels")
	}
	if failure, over := p.TakeAnswer(c); over {
		p.EndCompaction(c, failure)
	} else if c.Lowered { // it comes in the midst of a command, so Pi finishes it by itself
		p.piFinishes(arguments{})
	}
}

func (p *Pi) piSummarizing() *fakepi.Compaction {
	require.True(p.tb, p.Compaction != nil && !p.Compaction.Held(), "Pi is not summarizing")
	return p.Compaction
}

func (p *Pi) piFinishes(arguments) {
	c := p.piSummarizing()
	p.AppendForeign(c.Cut, false)
	p.EndCompaction(c, "")
}

func (p *Pi) escape(arguments) {
	require.NotNil(p.tb, p.Compaction, "Pi is not compacting")
	if p.Abort(p.Compaction); p.Compaction != nil {
		p.EndCompaction(p.piSummarizing(), fakepi.Cancelled)
	}
}
