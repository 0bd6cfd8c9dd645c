package fakepi

import (
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// The summaries that Pi and other extensions write: how each name begins, its size, and what Pi's costs.
const (
	ForeignSummary = "another's summary "
	ForeignTokens  = 1000
	SummaryCost    = 0.04
)

// Cancelled is Pi's error after Escape or a veto.
const Cancelled = "Compaction cancelled"

// Answer is what another extension does about Pi's compaction. The zero Answer is to stay out of it.
type Answer string

// The answers.
const (
	Veto     Answer = "veto"
	Override Answer = "override" // with a summary of its own
	Nothing  Answer = "nothing"  // an empty result, so that Pi writes the summary
)

// Neighbour is an extension that gives every compaction the same answer.
type Neighbour struct {
	Answers Answer
	// First says that it is loaded before us.
	First bool
}

// Ask is a call to ctx.compact by a machine.
type Ask struct {
	ID   int
	Link *Link
}

// Compaction is one by Pi. Its steps are BeginCompaction, a wait while it is Held, Weigh, TakeAnswer and EndCompaction.
type Compaction struct {
	Reason  protocol.Reason
	Focused bool
	// Asked says that it answers [Process.Ask].
	Asked bool

	// Cut is the first kept entry, or nil if there is nothing to compact.
	Cut *Entry
	// Holder is the machine that was asked, and Lowered says that its window had to be restored.
	Holder  *Link
	Lowered bool
	Aborted bool
	// Ours is our answer, and Prevails the other extension's if Pi goes by that.
	Ours     protocol.Release
	Prevails Answer
}

// Held says that Pi waits for the machine.
func (c *Compaction) Held() bool { return c.Holder != nil && c.Holder.Held }

// ShownWindow is the selected model's, as Pi sees it. An idle Pi sees the whole of it.
func (p *Pi) ShownWindow() int {
	if p.Link == nil || p.Link.Lowered == 0 || p.Idle() {
		return p.Window
	}
	return p.Link.Lowered
}

// ShouldCompact is Pi's check of its threshold.
func (p *Pi) ShouldCompact(tokens int) bool {
	return p.Setup.Pi.Enabled && tokens > p.ShownWindow()-p.Setup.Pi.ReserveTokens
}

// BeginCompaction goes as far as our hook. It returns Pi's error if there is nothing to compact.
func (p *Pi) BeginCompaction(c *Compaction) (failure string) {
	if c.Cut = p.Cut(p.Setup.Pi.KeepRecentTokens); c.Cut == nil {
		if p.Base != nil && p.Base == p.Leaf() {
			return "Already compacted"
		}
		return "Nothing to compact (session too small)"
	}
	if p.Compaction = c; p.Neighbour == (Neighbour{Answers: Veto, First: true}) {
		return ""
	}
	if p.Link != nil {
		c.Lowered, p.Link.Lowered = p.Link.Lowered > 0, 0
	}
	p.guarded(func() {
		c.Holder = p.Link
		c.Holder.Held, c.Holder.released = true, protocol.Release{}
		p.deliver(protocol.PiCompacting{Reason: c.Reason, FirstKept: c.Cut.ID, Focused: c.Focused, Lowered: c.Lowered})
	})
	return ""
}

// Abort is Escape during a compaction.
func (p *Pi) Abort(c *Compaction) {
	if c.Aborted = true; c.Held() {
		p.Send(protocol.WaitAborted{})
	}
}

// Weigh is the end of session_before_compact: the first cancel stands, and otherwise the last answer.
func (p *Pi) Weigh(c *Compaction) {
	if c.Holder != nil {
		c.Ours = c.Holder.released
	}
	if c.Ours == (protocol.Release{}) || (!p.Neighbour.First && !c.Ours.Cancel) {
		c.Prevails = p.Neighbour.Answers
	}
}

// TakeAnswer acts on what the extensions have said. It is not over if that leaves the summary to Pi.
func (p *Pi) TakeAnswer(c *Compaction) (failure string, over bool) {
	switch {
	case c.Aborted || c.Ours.Cancel || c.Prevails == Veto:
		return Cancelled, true
	case c.Prevails == Override:
		p.AppendForeign(c.Cut, true)
	case c.Ours.Compaction != nil && c.Prevails == "":
		p.appendOurs(*c.Ours.Compaction)
	default:
		return "", false
	}
	return "", true
}

// EndCompaction tells the machine how it went.
func (p *Pi) EndCompaction(c *Compaction, failure string) {
	p.Compaction = nil
	switch {
	case failure == "":
		if p.Link != nil {
			p.Link.Kept = nil
		}
		p.Send(protocol.BranchChanged{})
	case c.Cut != nil || c.Reason == protocol.ReasonManual:
		p.Send(protocol.PiCompactionFailed{Aborted: failure == Cancelled, Escaped: c.Aborted || p.RunAborted()})
	}
	if ask := p.Ask; c.Asked {
		if p.Ask = nil; ask.Link == p.Link {
			p.Send(protocol.CompactReturned{ID: ask.ID, Error: failure})
		}
	}
}

// AppendForeign is a compaction with Pi's summary, or another extension's.
func (p *Pi) AppendForeign(firstKept *Entry, fromExtension bool) {
	e := &Entry{Target: firstKept, Text: Summary(ForeignSummary+strconv.Itoa(len(p.All)), ForeignTokens)}
	if e.FromExtension = fromExtension; !fromExtension {
		e.Cost = SummaryCost
	}
	p.appendCompaction(e, nil)
}

func (p *Pi) appendOurs(ours protocol.Compaction) {
	ours.Summary = p.SummaryText(ours.Summary, ours.Base)
	e := &Entry{Target: p.Find(ours.FirstKept), Text: ours.Summary}
	if e.Target == nil {
		p.World.Broken("the first kept entry is not on the branch")
	}
	if e.Data, e.FromExtension = ours.Details, true; ours.Usage != nil {
		e.Cost = ours.Usage.Cost.Total
	}
	p.appendCompaction(e, &ours)
}

func (p *Pi) appendCompaction(e *Entry, ours *protocol.Compaction) {
	e.Kind, e.Tokens, e.System, e.Before, e.At = protocol.EntryCompaction, Tokens(e.Text), p.System, p.Estimate(), p.Now
	p.World.Compacted(p.Append(e), ours)
}
