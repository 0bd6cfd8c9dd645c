package traces

import (
	"time"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/fakepi"
)

const (
	// tick is how late a summary may land in a pause.
	tick = 5 * time.Second
	// recallTokens is the description of our tool, and recordFrame the record without the user's words.
	recallTokens, recordFrame = 200, 200
)

// Result is how one conversation went under one strategy.
type Result struct {
	Cost replay.Cost
	// Waits counts the compactions at which Pi stood still for a summary, and Overflows the requests over the window.
	Compactions, Waits, Overflows int
}

// player is the user, the agent and the provider around the model of Pi.
type player struct {
	fakepi.Pi
	Result
	setup replay.Setup
	// machine is nil for plain Pi.
	machine  *policy.Machine
	extended bool

	// The provider's counts: of the system prompt, of each message, and of the summary and the record in force.
	system          int
	counts          map[*fakepi.Entry]int
	summary, record int
	// cached is the size of the last request, as far as the next one begins with it.
	cached int
	// unread has yet to be read again.
	unread int

	writing   *pending
	cancelled []protocol.Summarized
}

// Play plays a trace under a strategy.
func Play(trace Trace, strategy replay.Strategy, setup replay.Setup) Result {
	p := &player{setup: setup, extended: strategy != replay.Plain, system: trace.System, counts: map[*fakepi.Entry]int{}}
	if p.extended {
		p.system += recallTokens
	}
	p.Pi = fakepi.Pi{
		World: p, Now: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli(),
		Setup: setup.Configured(strategy), Window: setup.Model.Window, SystemPrompt: p.estimate(p.system),
		Provider: fakepi.Provider{ReportsUsage: true},
	}
	p.KeepsWarm = p.Setup.Warming == protocol.WarmsIdle

	for i, request := range trace.Requests {
		if request.OpensRun {
			p.pause(request.Pause)
			p.startRun(trace.input(i))
		} else {
			p.compactIfOver(p.Estimate())
			p.StartTurn()
		}
		reply := p.ask(request.Output, trace.reply(i), trace.calls(i))
		if trace.calls(i) {
			p.pause(trace.Requests[i+1].Pause)
			p.addResults(reply, trace.input(i+1))
		}
		if p.EndTurn(protocol.TurnEnded{Stop: reply.Stop}, func() {}); !trace.calls(i) {
			p.endRun(reply)
		}
	}
	p.pause(maxPause)
	p.billWarming()
	return p.Result
}

func (p *player) startRun(prompt int) {
	p.Prompted(p.estimate(prompt))
	p.StartRun(func() {
		if last := p.LastReply(); last != nil {
			p.compactIfOver(last.Reported)
		}
	})
	p.Looping = true
	p.StartTurn(p.estimate(prompt))
	p.counts[p.Leaf()] = prompt
}

func (p *player) endRun(last *fakepi.Entry) {
	if p.Looping = false; p.LastReply() == last {
		p.compactIfOver(last.Reported)
	}
	if p.Settle(false, false); p.Ask != nil {
		p.compact(&fakepi.Compaction{Reason: protocol.ReasonManual, Asked: true})
	}
}

// ask sends one of the agent's requests, and adds the reply.
func (p *player) ask(output, kept int, calls bool) *fakepi.Entry {
	read := p.readable()
	request := p.Request()
	request.Tokens = p.system + p.summary + p.record
	for _, e := range request.Messages {
		request.Tokens += p.counts[e]
	}
	if request.Tokens > p.Window {
		p.Overflows++
	}
	paid := p.setup.Model.Prices.Request(request.Tokens, min(read, request.Tokens), output)
	dollars := p.setup.Model.Prices.Of(paid)
	p.Cost.Cached, p.Cost.Written, p.Cost.Output = p.Cost.Cached+dollars.Read, p.Cost.Written+dollars.New, p.Cost.Output+dollars.Output
	p.cached = request.Tokens
	request.Billed = &protocol.Billed{At: p.Now, Input: paid.Input, CacheRead: paid.Read, CacheWrite: paid.Written, Output: output}

	reply := protocol.Entry{Tokens: p.estimate(kept), Stop: protocol.StopDone, Cost: dollars.Total()}
	if calls {
		reply.Stop, reply.Calls = protocol.StopToolUse, 1+min(p.unread, 1)
	}
	if w := p.writing; w != nil {
		if w.turns--; w.turns <= 0 {
			p.land()
		}
	}
	e := p.Reply(request, reply, max(output, 1))
	p.counts[e] = kept
	return e
}

// readable is what the provider's cache has of the next request.
func (p *player) readable() int {
	if p.Now-p.CachedAt >= p.setup.Model.CacheLifetime.Milliseconds() {
		return 0
	}
	return p.cached
}

func (p *player) addResults(reply *fakepi.Entry, result int) {
	for _, tokens := range []int{result, p.unread}[:reply.Calls] {
		p.AddResult(reply, p.estimate(tokens))
		p.counts[p.Leaf()] = tokens
	}
	p.unread = 0
}

func (p *player) pause(left time.Duration) {
	for ; left > 0 && p.setup.Pauses; left -= tick {
		p.Pass(min(left, tick).Milliseconds(), false)
		if p.writing != nil && p.Now >= p.writing.landsAt {
			p.land()
		}
	}
}

func (p *player) billWarming() {
	prices := p.setup.Model.Prices
	for _, e := range p.Branch {
		if e.Kind == protocol.EntryWarming {
			p.Cost.Warming += prices.Of(prices.Request(e.Billed.CacheRead, e.Billed.CacheRead, e.Billed.Output)).Total()
		}
	}
}

// estimate is what Pi makes of text that the provider counts as so many tokens.
func (p *player) estimate(tokens int) int {
	return max(int(float64(tokens)*p.setup.CharsPerToken/4), 1)
}

// Connect is part of [fakepi.World], like the methods after it.
func (p *player) Connect() {
	if p.extended {
		p.machine = policy.New()
	}
}

func (p *player) Step(in protocol.Input) []protocol.Action {
	if p.machine != nil {
		return p.machine.Step(in)
	}
	if _, waits := in.Event.(protocol.PiCompacting); waits {
		return []protocol.Action{protocol.Release{}}
	}
	return nil
}

func (p *player) Act(_ protocol.Event, action protocol.Action) protocol.Event {
	switch action := action.(type) {
	case protocol.Summarize:
		p.summarize(action)
	case protocol.Cancel:
		p.cancel()
	case protocol.BuildRecord:
		said := recordFrame
		for _, e := range p.Said(p.Find(action.Spec.FirstKept).Depth) {
			said += p.counts[e]
		}
		p.record = min(said, action.Spec.Options.BudgetTokens)
		return protocol.RecordBuilt{ID: action.ID, Stats: protocol.RecordStats{Tokens: p.record}}
	}
	return p.Perform(action)
}

func (p *player) Handled(protocol.Event) {}

func (p *player) Awaited() {
	for len(p.cancelled) > 0 {
		outcome := p.cancelled[0]
		p.cancelled = p.cancelled[1:]
		p.Summarized(outcome)
	}
}

func (p *player) Compacted(e *fakepi.Entry, ours *protocol.Compaction) {
	if p.Compactions++; ours != nil {
		p.summary = p.setup.SummaryTokens
	}
	e.Tokens, p.cached, p.unread = p.estimate(p.summary), min(p.cached, p.system), p.setup.Reread
}

func (p *player) Broken(why string) { panic(why) }
