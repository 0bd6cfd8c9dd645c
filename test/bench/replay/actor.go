package replay

import (
	"slices"
	"time"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/provider"
)

// SummaryTime is the longest that a summary takes when there are pauses.
const SummaryTime = time.Minute

// actor is the scripted model. The provider runs one of its scripts at a time.
type actor struct {
	setup    Setup
	server   *provider.Server
	clock    *clock.Clock
	progress func(request, tokens int)

	last provider.Request
	// mustReread says that a compaction came after the last reply that called tools.
	mustReread bool
	// played has the turn that answered each request, by the request's index.
	played map[int]turn
}

// script gives a run's replies in order.
func (a *actor) script(run stagedRun) provider.Script {
	next := 0
	return func(request provider.Request) provider.Reply {
		if next == len(run.turns) {
			return interruption
		}
		a.played[request.Index] = run.turns[next]
		reply := run.turns[next].reply
		next++
		a.progress(run.before+next, request.Tokens)
		return a.withReread(request, reply)
	}
}

// withReread adds a call to the first reply after a compaction that has any.
// Its result stays in the context, as a file that was read again would.
func (a *actor) withReread(request provider.Request, reply provider.Reply) provider.Reply {
	if a.setup.Reread == 0 {
		return reply
	}
	a.mustReread = a.mustReread || len(provider.Log{a.last, request}.Compactions()) > 0
	a.last = request
	if a.mustReread && len(reply.Calls) > 0 {
		again := provider.Call{ID: reply.Calls[0].ID + rereadSuffix, Name: rereadTool, Arguments: "{}"}
		reply.Calls, a.mustReread = append(slices.Clip(reply.Calls), again), false
	}
	return reply
}

// summarize answers after some of the agent's turns, or in a pause if that comes first.
func (a *actor) summarize(request provider.Request) provider.Reply {
	reply := a.setup.summarize(request, a.server.Filler)
	reply.Turns, reply.Sooner = a.setup.SummaryTurns, provider.NewGate()
	a.clock.Hold(SummaryTime, reply.Sooner.Open, func() bool {
		log := a.server.Log()
		return request.Index < len(log) && log[request.Index].Outcome != provider.Open
	})
	return reply
}
