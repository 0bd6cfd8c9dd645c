// Package policy decides when and how a Pi conversation is compacted. It does
// no IO and reads no clock: events go in through [Machine.Step], and actions
// come out.
//
// # A step
//
//	observe ─► the event's owner ─► plan.Decide ─► apply ─► view
//	(branch)   (records a fact)     (pure)         (once)   (reads only)
//
// The branch changes before the plan is made, and not again until the step is over.
//
// # The folders
//
// Each row imports only from the rows below it, which .golangci.yml enforces.
//
//	policy/        Machine, which only wires the rest together
//	  ui/          command, view
//	  plan/        plan, price, whatif, savings
//	  work/        summary, compaction, capacity, preload, host
//	  memory/      record, recall, hidden
//	  config/      config, edit
//	  state/       branch, run, outbox
//	  protocol/    protocol, stored, transcript, coordination
//	  base/        tokens, excerpt, threshold, display, refusal
//
// Every decision is in package plan, which returns a typed reason whenever it
// waits. To learn why no summary starts, read plan/summary.go. To add a strategy,
// read plan/strategy.go. What is sent to the host, and when, is in work/host/host.go.
// Why a summary is written from the cache, or not, is in plan/price/summary.go.
// What a compaction costs is in plan/price/compaction.go.
//
// Each piece of state has one owner:
//
//	branch.Writer       what the conversation's entries add up to
//	run.Watcher         whether the agent is working, and its context's size
//	config.Store        the settings for the active model
//	edit.Editor         the change to a setting that is being saved
//	edit.Consent        the answer about a project's summarizer that is being saved
//	record.Keeper       when a record's terms are stored, and the user is told of it
//	summary.Runner      the one summary job, its requests and its tries
//	compaction.Tracker  how far Pi's compaction has come
//	capacity.Keeper     what the turn has brought that bears on a provider's limits
//	preload.Sender      what a local server has read ahead of the next prompt
//	host.Link           what the host has been told
//	price.Meter         what the context's size has wasted
//	savings.Project     the reading of a project's conversations
//	view.Screen         what the user has been shown
//
// A summary that is stored but not yet in force is a checkpoint. To commit it
// is to make it a Pi compaction. The record is what we keep verbatim beside the summary.
//
// # The host's side
//
// A host keeps one [Machine] for each open conversation, and:
//
//   - sends [protocol.Configured] first, and again before each run and after a
//     model change;
//   - sends with each event the entries that the branch has gained, or the whole
//     branch at first and after a move in the tree;
//   - carries out a step's actions in order, before it sends another event;
//   - answers each action that says it is owed an answer. A late or repeated
//     answer is harmless;
//   - holds Pi from [protocol.PiCompacting] until [protocol.Release];
//   - goes on after a failure of what [protocol.FailsAlone] names.
//
// All that must last is in the branch. A host may throw a machine away at any
// time, abort that machine's summary, release Pi, and start a new one. It then
// repeats the event in hand only if that got no answer, or is a [protocol.TurnStarted].
package policy
