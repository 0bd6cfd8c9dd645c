package plan

import (
	"pi-compact-ahead/policy/base/threshold"
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// ladder summarizes in three passes. It commits at the second if the model says so, and else at the third.
type ladder struct{}

// verdictPass is the pass that asks the model whether to commit.
const verdictPass = 2

func (ladder) limits(s *Situation) Limits {
	passes := threshold.Ladder{
		Window: int(s.Run.Window), Baseline: int(s.Branch.Baseline), Reserve: int(s.Setup.Pi.Reserve),
		Ratios: s.Setup.Settings.Ratios, Tokens: s.Setup.Settings.PassTokens,
	}.Passes()
	l := limitsAt(s, tokens.Count(passes[summary.LastPass-1]))
	for _, pass := range passes {
		l.Passes = append(l.Passes, tokens.Count(pass))
	}
	l.NextPass = min(passDone(s.Branch.Checkpoint)+1, summary.LastPass)
	for l.NextPass < summary.LastPass && s.Summary.Tries.UsedUp(l.NextPass) {
		l.NextPass++
	}
	l.Origin, l.Shown = stored.ByLadder, l.Passes[l.NextPass-1]
	return l
}

// nextSummary is the highest pass that is due, since a lower one would be replaced at once.
func (ladder) nextSummary(s *Situation, r *rules, next prospect) (proposal, SummaryWait) {
	for pass := summary.LastPass; pass > passDone(next.checkpoint); pass-- {
		if s.Run.Size < r.Passes[pass-1] || s.Summary.Tries.UsedUp(pass) {
			continue
		}
		wanted := proposal{Request: passRequest(pass), keep: r.Keep, least: WorthSummary}
		if next.checkpoint != nil {
			wanted.least = 1
		}
		return wanted, SummaryDue
	}
	if s.Summary.Tries.UsedUp(summary.LastPass) {
		return proposal{}, GivenUp
	}
	return proposal{}, TooEarly
}

func passRequest(pass int) summary.Request {
	return summary.Request{By: stored.ByLadder, Pass: pass, AskVerdict: pass == verdictPass, CommitWhenReady: pass == summary.LastPass}
}

func passDone(checkpoint *stored.Checkpoint) int {
	if checkpoint == nil {
		return 0
	}
	return checkpoint.Pass
}
