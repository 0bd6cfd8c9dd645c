package plan_test

import (
	"testing"

	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

var (
	byThreshold = piWaits(stored.ByThreshold)
	byOverflow  = piWaits(stored.ByOverflow)
	// tooLarge is a history that Pi's summarizer cannot take in one request.
	tooLarge = all(adds(protocol.Entry{Kind: protocol.EntryUser, Tokens: 300_000}), size(25), func(s *plan.Situation) { s.Run.Size = 325_000 })
)

// In these rows, NoCommit keeps Pi waiting.
var answersToPi = rows[plan.CommitMethod]{
	{"nothing is prepared", facts{size(185), byThreshold}, plan.StepAside},
	{"the checkpoint frees enough", facts{size(185), checkpoint(160), byThreshold}, plan.HandOver},
	{"it does not", facts{size(185), checkpoint(80), byOverflow}, plan.StepAside},
	{"Pi is here for it", facts{size(170), checkpoint(80), byThreshold, lowered}, plan.HandOver},
	{"Pi is here for one that has gone", facts{size(105), byThreshold, lowered}, plan.CallOff},
	{"and would have come anyway", facts{size(185), byThreshold, lowered}, plan.StepAside},
	{"Pi is here for another extension's summary", facts{size(105), replaces, byThreshold, lowered}, plan.StepAside},
	{"/compact", facts{size(185), checkpoint(160), piWaits(stored.ByCommand)}, plan.StepAside},
	{"Escape", facts{size(185), checkpoint(160), byThreshold, at(protocol.WaitAborted{})}, plan.StepAside},
	{"the conversation is left", facts{size(185), checkpoint(160), closed, storing, byThreshold}, plan.StepAside},
	{"Pi would have nothing to keep", facts{size(185), checkpoint(185), byThreshold}, plan.StepAside},
	{"we asked, but not for this checkpoint", facts{size(100), checkpoint(20), piWaits(stored.BySettle)}, plan.StepAside},
	{"we are off", facts{size(185), checkpoint(160), switchedOff, byThreshold}, plan.StepAside},
	{"the checkpoint's entry is on its way", facts{size(185), checkpoint(160), storing, byThreshold}, plan.NoCommit},
	{"a job will free enough", facts{size(185), job(stored.ByAhead, 160), byThreshold}, plan.NoCommit},
	{"a job will not", facts{size(185), job(stored.ByAhead, 80), byThreshold}, plan.StepAside},
	{"the ladder's last pass has failed, and the one before frees enough", facts{ladder, size(185), checkpoint(140), ofPass(2), justFailed, byThreshold}, plan.HandOver},
	{"the user has asked for a newer one", facts{size(185), checkpoint(150), job(stored.ByNow, 165), byThreshold}, plan.NoCommit},
	{"the history is too large for Pi", facts{tooLarge, byOverflow}, plan.NoCommit},
	{"and our summary of it has failed", facts{tooLarge, summaryFailed, byOverflow}, plan.StepAside},
	{"or our tries are used up", facts{tooLarge, usedUp(0), byOverflow}, plan.StepAside},
	{"but a refused prompt earns one more", facts{tooLarge, usedUp(0), piFailed, byOverflow}, plan.NoCommit},
	{"another extension will summarize it", facts{tooLarge, replaces, byOverflow}, plan.StepAside},
	{"unless it has left that to Pi, which failed", facts{tooLarge, replaces, piFailed, byOverflow}, plan.NoCommit},
	{"another extension would drop the checkpoint", facts{size(185), checkpoint(160), drops, byThreshold}, plan.StandIn},
	{"there is none to stand in", facts{size(185), drops, byThreshold}, plan.StepAside},
	{"old Pi could never store a stand-in", facts{size(185), checkpoint(160), due(stored.ByNow), drops, oldPi, byThreshold}, plan.HandOver},
	{"but Pi's retry is never called off", facts{size(185), checkpoint(160), drops, byOverflow}, plan.HandOver},
	{"a stand-in keeps requests under Pi's trigger", facts{size(200), checkpoint(80), drops, standingIn, byThreshold}, plan.StandIn},
	{"it has been outgrown", facts{size(280), checkpoint(80), drops, standingIn, byThreshold}, plan.StepAside},
	{"a request with it has overflowed", facts{size(200), checkpoint(80), drops, standingIn, byOverflow}, plan.StepAside},
	{"a stand-in brings requests just to Pi's trigger", facts{size(200), checkpoint(80), promptOf(58_614), drops, standingIn, byThreshold}, plan.StandIn},
	{"or a token past it", facts{size(200), checkpoint(80), promptOf(58_615), drops, standingIn, byThreshold}, plan.StepAside},
	{"after an overflow, the checkpoint frees over a fifth", facts{size(80), checkpoint(25), byOverflow}, plan.HandOver},
	{"or less", facts{size(80), checkpoint(20), byOverflow}, plan.StepAside},
	{"which will do without one", facts{size(80), checkpoint(20), byThreshold}, plan.HandOver},
	{"after an overflow, it leaves five eighths of the window", facts{size(195), checkpoint(80), promptOf(4998), onLocal, usedUp(0), byOverflow}, plan.HandOver},
	{"or more", facts{size(195), checkpoint(80), promptOf(4999), onLocal, usedUp(0), byOverflow}, plan.StepAside},
	{"Pi's summarizer can just take the history", facts{pastes(150), pastes(25), window(155), byOverflow}, plan.StepAside},
	{"or just not", facts{pastes(150), pastes(25), window(154), byOverflow}, plan.NoCommit},
	{"or has failed at what seems three quarters of the window", facts{pastes(150), pastes(25), piFailed, byOverflow}, plan.NoCommit},
	{"or at a quarter, which size cannot explain", facts{pastes(50), pastes(25), piFailed, byOverflow}, plan.StepAside},
	{"the ladder's last pass is written while Pi waits", facts{ladder, size(185), byOverflow}, plan.NoCommit},
	{"not if it would be dropped after an overflow", facts{ladder, size(185), drops, byOverflow}, plan.StepAside},
	{"but if it can stand in", facts{ladder, size(185), drops, byThreshold}, plan.NoCommit},
	{"nor after a veto", facts{ladder, size(185), vetoedAt(180), byThreshold}, plan.StepAside},
	{"the pass before covers all that Pi would", facts{ladder, size(185), checkpoint(165), ofPass(2), byThreshold}, plan.HandOver},
}

func TestWhatAWaitingPiIsTold(t *testing.T) { answersToPi.check(t, method) }
