package scenario

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

// callTokens is the part of a turn that is the reply with the tool call.
const callTokens = 100

func (p *Pi) typePrompt(args arguments) {
	p.typed = !args.has("swallowed")
	if !p.running {
		p.configure()
	}
	p.send(protocol.Prompted{Tokens: args.number(0), StartsRun: !p.running})
}

func (p *Pi) prompt(args arguments) {
	if !p.typed {
		p.typePrompt(args)
	}
	p.typed, p.running = false, true
	p.checkLoweredWindow()
	p.configure()
	p.send(protocol.TurnStarted{})
	p.session.append(protocol.Entry{ID: p.session.nextID("u"), Kind: protocol.EntryUser, Tokens: args.number(0)})
}

func (p *Pi) request(arguments) {
	p.running = true
	p.send(protocol.TurnStarted{})
}

func (p *Pi) turns(args arguments) {
	for range args.number(0) {
		p.call(args)
		p.finishTurn(args.number(1)-callTokens, args)
	}
}

func (p *Pi) call(arguments)        { p.appendReply(callTokens, protocol.StopToolUse, 1) }
func (p *Pi) result(args arguments) { p.finishTurn(args.number(0), args) }

func (p *Pi) finishTurn(resultTokens int, args arguments) {
	p.appendResult(resultTokens)
	p.endTurn(protocol.StopToolUse, args)
	p.send(protocol.TurnStarted{})
}

func (p *Pi) reply(args arguments) {
	stop := cmp.Or(args.value("stop"), protocol.StopDone)
	p.appendReply(args.number(0), stop, 0)
	if args.has("escaped") {
		stop = protocol.StopAborted
	}
	p.endTurn(stop, args)
	if !args.has("unsettled") {
		p.running, p.overtaken = args.has("busy"), args.has("overtaken")
		p.send(protocol.Settled{Idle: !p.running, Aborted: stop == protocol.StopAborted && p.tellsOfAborts()})
	}
}

// tellsOfAborts is false for the old versions, whose agent_settled has no fields.
func (p *Pi) tellsOfAborts() bool { return p.setup.Host.Drafts && p.setup.Host.Bills }

func (p *Pi) appendReply(tokens int, stop string, calls int) {
	require.True(p.tb, p.running, "no run is under way")
	reply := protocol.Entry{Kind: protocol.EntryAssistant, Tokens: tokens, Stop: stop, Calls: calls}
	if p.provider.reportsUsage && stop != protocol.StopError && stop != protocol.StopAborted {
		reply.Reported = (p.requestSize() + tokens) * p.provider.percent / 100
	}
	if p.link.watching {
		p.send(protocol.Replied{Reply: reply})
	}
	if reply.Reported > 0 {
		reply.Billed = p.bill(reply.Reported-tokens, tokens)
		p.keepRequest(reply.Reported - tokens)
	}
	reply.ID = p.session.nextID("a")
	p.session.append(reply)
}

func (p *Pi) appendResult(tokens int) {
	id := "r" + strconv.Itoa(p.session.counts["a"])
	p.session.append(protocol.Entry{ID: id, Kind: protocol.EntryToolResult, Tokens: tokens})
}

func (p *Pi) endTurn(stop string, args arguments) {
	edited := strings.Fields(args.value("edited"))
	if p.link.watching {
		p.send(protocol.TurnEnded{Stop: stop, Contested: args.has("contested"), Edited: edited})
	}
	for _, id := range edited {
		p.appendEdit(id, 0)
	}
	if draft := p.link.draft; draft != nil {
		p.link.draft = nil
		if draft.Omit != "" {
			p.appendEdit(draft.Omit, 0)
		}
		p.appendOurs(draft.Compaction)
	}
	p.flushTold()
	p.checkLoweredWindow()
}
