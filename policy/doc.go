// Package policy decides when and how a Pi conversation is compacted. It does
// no IO and reads no clock: events go in through [Machine.Step], and actions
// come out.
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
//   - holds Pi from [protocol.PiCompacting] until [protocol.Release].
//
// All that must last is in the branch. A host may throw a machine away at any
// time, abort that machine's summary, release Pi, and start a new one. It then
// repeats the event in hand only if that got no answer, or is a [protocol.TurnStarted].
//
// # States
//
// A machine is in one of each of these at a time:
//
//	summary     none → job in flight → checkpoint on the branch → committed or void
//	Pi          piFree → [piAsked →] piHeld → piCompacting → piFree
//	crossing    armed → satisfied or exhausted → armed
//
// The strategies ahead and ladder differ only in their rungs (rungs.go). The
// strategy settle, and any commit on a Pi without drafts, asks Pi (ask.go).
package policy
