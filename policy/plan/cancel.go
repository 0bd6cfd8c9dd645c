package plan

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// dropUnwantedWork aborts the job and withdraws the user's request, where either has lost its purpose.
// A job whose messages have changed is gone already, since summary.Runner sees to that.
func dropUnwantedWork(s *Situation, r *rules, now NowAnswer, revision RevisionAnswer) SummaryPlan {
	job, held := s.Summary.Job, s.Pi.Phase == compaction.Held
	switch work := (SummaryPlan{Job: job, Asked: s.Summary.Asked}); {
	case now == NowAccepted:
		return work.replace(nowRequest(s.Command))
	case revision == RedoAccepted:
		return work.replace(summary.Request{By: stored.ByRedo, Focus: s.Command.Focus})
	case revision == Revised:
		return work.cancel(stored.Revised).withdraw()
	case revision == CheckpointEdited: // The job builds on the old text.
		return work.cancel(stored.Revised)
	case s.Run.Closed:
		return work.cancel(stored.Closed).withdraw()
	case s.Command.Verb == TurnOff, s.Setup.Rival != "":
		return work.cancel(stored.TurnedOff).withdraw()
	case held && s.Pi.By == stored.ByCommand:
		return work.cancel(stored.CompactCommand).withdraw()
	case held && at[protocol.WaitAborted](s):
		// Without giving up, Pi would soon wait for another. A summary in pieces stays possible, since nothing else can help.
		work.GiveUp = job != nil && job.By != stored.ByPieces
		return work.cancel(stored.Escaped).withdraw()
	case job == nil:
		return work
	case held && job.By == stored.ByRedo:
		return work.cancel(stored.Superseded).withdraw()
	case !r.want(job.By) && s.Moved:
		return work.cancel(stored.LeftBranch)
	case !r.want(job.By):
		return work.cancel(stored.TurnedOff)
	case !held && s.Setup.TakesTurns() && agentNeedsTheSlot(s, job):
		return work.cancel(stored.GaveWay)
	default:
		return work
	}
}

// agentNeedsTheSlot also holds between chunks, after a model switch in the middle of a run.
func agentNeedsTheSlot(s *Situation, job *summary.Job) bool {
	return at[protocol.Prompted](s) || at[protocol.TurnStarted](s) || (s.Run.Running && job.Stage == summary.ReadyToSend)
}

// dropSupersededWork aborts the job when a compaction goes ahead without it. Without a checkpoint, Pi is about to wait for it.
func dropSupersededWork(work SummaryPlan, commit CommitPlan) SummaryPlan {
	if commit.Method == NoCommit || commit.Method == CallOff || (commit.Method == LowerWindow && commit.Checkpoint == nil) {
		return work
	}
	return work.cancel(stored.Superseded)
}

func (p SummaryPlan) cancel(reason stored.Reason) SummaryPlan {
	if p.Job != nil {
		p.Cancel, p.Send, p.Job = reason, nil, nil
	}
	return p
}

func (p SummaryPlan) withdraw() SummaryPlan {
	p.Withdraw, p.Asked = p.Withdraw || p.Asked != nil, nil
	return p
}

// replace queues a summary that the user wants, in place of any other.
func (p SummaryPlan) replace(request summary.Request) SummaryPlan {
	p.Ask, p.Asked = &request, &request
	return p.cancel(stored.Replaced)
}
