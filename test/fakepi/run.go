package fakepi

import (
	"cmp"
	"slices"

	"pi-compact-ahead/policy/protocol"
)

// Prompted is the input event, for a prompt that starts a run or steers one.
func (p *Pi) Prompted(tokens int) {
	startsRun := p.Idle()
	if startsRun {
		p.Configure()
	}
	p.Send(protocol.Prompted{Tokens: tokens, StartsRun: startsRun})
}

// StartRun is AgentSession.prompt up to the first turn. Pi checks on the way whether it must compact.
func (p *Pi) StartRun(check func()) {
	p.Running, p.Aborting, p.unannounced = true, false, p.Setup.Host.IdleBeforeRun
	check()
	p.Configure()
	if p.unannounced, p.starting = false, true; p.Drafts() {
		p.flushTold()
	}
}

// StartTurn is turn_start, and the prompts that join the branch after it.
func (p *Pi) StartTurn(prompts ...int) {
	p.Send(protocol.TurnStarted{})
	if p.Drafts() && p.System < p.SystemPrompt {
		p.Add(protocol.EntrySystem, p.SystemPrompt)
	}
	for _, tokens := range prompts {
		p.Add(protocol.EntryUser, tokens)
	}
	if p.starting && !p.Drafts() {
		p.flushTold()
	}
	p.starting = false
}

// Shape is what a request holds besides the system prompt and the record.
type Shape struct {
	// Summary is empty without one.
	Summary  string
	Messages []*Entry
}

// Overlaid is Pi's context under the loader's overlay, which needs a summary to take the place of,
// and under a trim that leaves that summary alone.
func (p *Pi) Overlaid() Shape {
	s, overlay := Shape{Messages: p.Context()}, p.Link.overlay
	if p.Base == nil {
		return s
	}
	if s.Summary = p.Base.Text; overlay.From == "" {
		return s
	}
	s.Summary = p.SummaryText(overlay.Summary, overlay.Base)
	if from, until := p.Find(overlay.From), p.Find(overlay.Until); from != nil && until != nil && from.Depth < until.Depth {
		s.Messages = slices.Concat(p.Branch[from.Depth:until.Depth], s.Messages)
	}
	if trim := p.Link.Trim; trim.Summary+trim.Marker == "" {
		if kept := p.Find(trim.FirstKept); kept != nil && kept.Visible() {
			s.Messages = p.Branch[kept.Depth:]
		}
	}
	return s
}

// Request is one of the agent's requests. Its Tokens are for the [World] to count.
type Request struct {
	protocol.KeptRequest
	Shape
	// Trimmed says that a summary of ours stands in for a compaction that Pi has not stored.
	Trimmed bool
	// TooLong says that the provider refuses it for its tokens.
	TooLong bool
	SentAt  int64
	// Billed is for a [World] that has a cache of its own, in place of the Provider's.
	Billed *protocol.Billed

	provider Provider
	base     *Entry
	link     *Link
}

// Request sends the context, as the loader changes it, to the provider.
func (p *Pi) Request() *Request {
	r := &Request{Shape: p.Overlaid(), SentAt: p.Now, provider: p.Provider, base: p.Base, link: p.Link}
	r.Leaf, r.Model, r.Thinking = p.Leaf().ID, p.Setup.Model, p.Setup.Wire.Thinking
	// A trim finds its place in a request by the first kept message.
	if trim := p.Link.Trim; trim.Summary != "" {
		if kept := p.Find(trim.FirstKept); kept != nil && kept.Visible() {
			r.Shape, r.Trimmed = Shape{Summary: trim.Summary, Messages: p.Branch[kept.Depth:]}, true
		}
	}
	p.cached(r)
	return r
}

// Reply is message_end, and appends the reply to a request. The provider has counted output tokens, or 0 if it never began.
func (p *Pi) Reply(r *Request, reply protocol.Entry, output int) *Entry {
	if wire := &p.Setup.Wire; output > 0 && r.Model == p.Setup.Model && r.provider.Server != "" && (wire.Server == nil || *wire.Server != r.provider.Server) {
		wire.Server = &r.provider.Server
		p.Configure()
	}
	reply.Kind = protocol.EntryAssistant
	var billed *protocol.Billed
	if output > 0 && r.provider.ReportsUsage {
		billed = cmp.Or(r.Billed, r.provider.Bill(r.SentAt, r.Tokens, output))
		if reply.Reported, r.Cached = r.Tokens+output, billed.CacheRead+billed.CacheWrite; r.link == p.Link {
			p.Link.Kept = r
		}
	}
	if reply.Stop == protocol.StopError {
		p.Send(protocol.Refused{Error: "the provider's error", Model: r.Model, Overflow: r.TooLong})
	}
	if p.Link.watching {
		p.Send(protocol.Replied{Reply: reply})
	}
	reply.Billed = billed
	return p.Append(&Entry{Entry: reply})
}

// EndTurn is turn_end. Our handler subscribes late, so its draft comes after those that others appends.
func (p *Pi) EndTurn(event protocol.TurnEnded, others func()) {
	if p.draft = nil; p.Link.watching {
		p.Send(event)
	}
	others()
	if draft := p.draft; draft != nil {
		if draft.Omit != "" {
			p.AddEdit(p.Get(draft.Omit), 0)
		}
		p.appendOurs(draft.Compaction)
	}
	if p.Drafts() {
		p.flushTold()
	}
}

// Settle is agent_settled. Busy says that an earlier extension has already given Pi other work.
func (p *Pi) Settle(aborted, busy bool) {
	if p.Running = false; p.Drafts() {
		p.flushTold()
	}
	// The older versions' event has no fields.
	p.Send(protocol.Settled{Idle: !busy, Aborted: aborted && p.Drafts() && p.Bills()})
}

// RunAborted is ctx.signal.aborted.
func (p *Pi) RunAborted() bool { return p.Looping && p.Aborting }
