package plan

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// worthAsking is the least that /auto-compact now must cover.
const worthAsking = 1000

// NowAnswer is what becomes of /auto-compact now.
type NowAnswer int

// The answers.
const (
	NotAsked    NowAnswer = iota
	NowAccepted           // Plan.Summary says how it goes on
	NowOff                // see Plan.Off
	NowNoModel
	NowPiCompacts
	NowLeftToNeighbour
	NowNothingOld // all is inside the retained window
)

func answerNow(s *Situation, r *rules) NowAnswer {
	switch {
	case s.Command.Verb != CompactNow:
		return NotAsked
	case !r.obeys:
		return NowOff
	case s.Run.Window == 0:
		return NowNoModel
	case s.Pi.Busy:
		return NowPiCompacts
	case s.Pi.Neighbour == stored.ReplacesSummary:
		return NowLeftToNeighbour
	case askedFor(nowRequest(s.Command), r.Keep).order(s.Branch).Cut == 0 && (s.Branch.Checkpoint == nil || s.Command.Focus != ""):
		return NowNothingOld
	default:
		return NowAccepted
	}
}

func nowRequest(c Command) summary.Request {
	return summary.Request{By: stored.ByNow, CommitWhenReady: true, Focus: c.Focus}
}

func askedFor(request summary.Request, keep tokens.Count) proposal {
	return proposal{Request: request, keep: keep, least: worthAsking}
}
