package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// callTokens is the part of a turn that is the reply with the tool call.
const callTokens = 100

func (p *Pi) typePrompt(args arguments) {
	p.typed = !args.has("swallowed")
	p.Prompted(args.number(0))
}

func (p *Pi) prompt(args arguments) {
	if !p.typed {
		p.typePrompt(args)
	}
	p.typed = false
	p.StartRun(p.checkLoweredWindow)
	p.StartTurn(args.number(0))
}

func (p *Pi) turns(args arguments) {
	for range args.number(0) {
		p.call(args)
		p.finishTurn(args.number(1)-callTokens, args)
	}
}

func (p *Pi) call(arguments)        { p.answer(callTokens, protocol.StopToolUse, 1) }
func (p *Pi) result(args arguments) { p.finishTurn(args.number(0), args) }

func (p *Pi) finishTurn(resultTokens int, args arguments) {
	for _, e := range slices.Backward(p.Branch) {
		if e.Calls > 0 {
			p.AddResult(e, resultTokens)
			break
		}
	}
	p.endTurn(protocol.StopToolUse, args)
	p.StartTurn()
}

func (p *Pi) reply(args arguments) {
	stop := cmp.Or(args.value("stop"), protocol.StopDone)
	p.answer(args.number(0), stop, 0)
	if args.has("escaped") {
		stop = protocol.StopAborted
	}
	if p.endTurn(stop, args); args.has("unsettled") {
		return
	}
	p.Settle(stop == protocol.StopAborted, args.has("busy"))
	if p.Running = args.has("busy"); p.Ask != nil {
		p.compact(&fakepi.Compaction{Reason: protocol.ReasonManual, Focused: args.has("overtaken"), Asked: true})
	}
}

// answer is a request and its reply at once, so that commands since the turn's start count as before the request.
func (p *Pi) answer(tokens int, stop string, calls int) {
	require.True(p.tb, p.Running, "no run is under way")
	request := p.Request()
	size := p.System + fakepi.Tokens(request.Summary) + tokens
	for _, e := range request.Messages {
		size += e.Size()
	}
	request.Tokens, p.requested = size*p.Provider.Percent/100-tokens, true
	output := tokens
	if stop == protocol.StopError || stop == protocol.StopAborted {
		output = 0
	}
	p.Reply(request, protocol.Entry{Tokens: tokens, Stop: stop, Calls: calls}, output)
}

func (p *Pi) endTurn(stop string, args arguments) {
	edited := strings.Fields(args.value("edited"))
	p.EndTurn(protocol.TurnEnded{Stop: stop, Contested: args.has("contested"), Edited: edited}, func() {
		for _, id := range edited {
			p.AddEdit(p.mustFind(id), 0)
		}
	})
	p.checkLoweredWindow()
}
