// Package fakepi is the tests' model of Pi and the loader around one conversation.
// It sends a machine just what the loader sends, and shares no code with the policy.
//
// It does nothing by itself. Its methods are the steps that Pi takes: test/scenario calls
// them as its files say, and test/sim in the order of Pi's agent loop. Each of the two is
// also the [World], which has the machine, and says what the user and the model do.
//
//	session.go     Pi's tree of entries, its sizes and its cut
//	run.go         prompts, requests and turns
//	provider.go    what a request is billed, and the summaries' texts
//	compaction.go  Pi's compaction, its threshold, and other extensions' answers to it
//	clock.go       our timer, and Pi's cache warming
//	bridge.go      the loader: events in
//	perform.go     the loader: actions out
//
// Messages have sizes and no text. Their ids are u1, u2… for the user's messages, a1… for
// replies, r1… for their tool results, c1… for compactions, e1… for edits, m1… for other
// messages, s1… for our hidden entries and o1… for Pi's own.
package fakepi

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
)

// World is what a test puts around Pi.
type World interface {
	// Connect starts a machine, for the [Link] that has just been made.
	Connect()
	// Step is one step of that machine. To lose the machine, it panics with [Trap].
	Step(protocol.Input) []protocol.Action
	// Act carries out an action, and returns the answer if that is known at once. It sees to
	// summaries, records and the editor, which need text, and passes the rest to [Pi.Perform].
	Act(cause protocol.Event, action protocol.Action) protocol.Event
	// Handled comes after an event's actions, and after the answers that they got at once.
	Handled(protocol.Event)
	// Awaited comes where the loader keeps Pi waiting for cancelled requests to end.
	Awaited()
	// Compacted comes when the branch has gained a compaction. Ours is nil for another's.
	Compacted(e *Entry, ours *protocol.Compaction)
	// Broken ends the test, since the machine has asked for what cannot be done.
	Broken(why string)
}

// Pi is Pi with the loader. A test may change its fields between steps.
type Pi struct {
	Session
	Process
	World World
	// Now is in Unix milliseconds.
	Now int64

	// Setup is what the loader would read now: Pi's version, model and settings, and our files.
	Setup protocol.Configured
	// Window is the selected model's, or 0 without one. Virtual says that it routes to others.
	Window   int
	Virtual  bool
	Provider Provider
	// Route is where a virtual model sends summaries, if Pi can tell.
	Route    *protocol.ModelFound
	Registry map[protocol.ModelRef]protocol.ModelFound
	// SystemPrompt is the size of the entry with which Pi begins a conversation, if it does.
	SystemPrompt int
	// KeepsWarm says that Pi warms this model's cache, and CachedAt is when the provider last had the conversation.
	KeepsWarm bool
	CachedAt  int64

	Neighbour Neighbour
	// Coordination is what other extensions would tell of their state now.
	Coordination coordination.Snapshot
}

// Process is what ends with Pi's process, so that the zero Process is a restart.
type Process struct {
	// Link is nil until the first event.
	Link *Link
	// Running lasts until a run has settled, and Looping while its agent takes turns.
	Running, Looping, Aborting bool
	// Navigating says that Pi summarizes a branch that it leaves.
	Navigating bool
	Compaction *Compaction
	// Ask is our call for a compaction, until it returns.
	Ask *Ask

	// unannounced says that an older Pi is preparing a run, and still calls itself idle.
	unannounced bool
	// starting says that a run has yet to add its prompt.
	starting bool
	// selecting says that the loader has asked Pi to select a lowered copy of the model.
	selecting bool
	closed    bool
	// told holds the sizes of our messages that wait for a turn's end or, on old Pi, for a prompt.
	told []int
	// draft is what a turn's end has been answered with, and warms what Pi's warmer is about to do.
	draft *protocol.Commit
	warms bool
	// warming is the request that the warmer is to repeat at warmsAt.
	warming *Request
	warmsAt int64
}

// Idle is ctx.isIdle().
func (p *Pi) Idle() bool {
	return (!p.Running || p.unannounced) && p.Compaction == nil && !p.Navigating
}

// Drafts is false for Pi 0.85, which has no drafts, edits or system entries.
func (p *Pi) Drafts() bool { return p.Setup.Host.Drafts }

// Bills is false for the versions where usage reaches the totals only with a compaction.
func (p *Pi) Bills() bool { return p.Setup.Host.Bills }
