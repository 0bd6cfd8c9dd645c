package plan

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/host"
	"pi-compact-ahead/policy/work/summary"
)

func hostState(s *Situation, r *rules, next prospect, work SummaryPlan, wakeAt int64, mayDrop bool) host.State {
	settings := &s.Setup.Settings
	state := host.State{
		Stopped: r.off == NotRunning, WakeAt: wakeAt, WatchTurns: mayDrop || watchesTurns(s, r, next), NoRecall: !settings.Recall,
		Request: host.Request{Overlay: overlay(s.Branch), Trim: trim(s, next), Record: record.TermsFor(s.Branch, recordConditions(s, r))},
	}
	state.Waits = !s.Setup.Host.UI && work.Job != nil && (s.Host.Waits || waitBegins(s, work.Job))
	if s.Host.BindsThinking {
		state.Request.Thinking = protocol.GuardThinking{On: true, DropBefore: s.Branch.Shape.VoidedAt}
	}
	return state
}

// waitBegins says that a Pi without a UI would exit after this event, and should not take the job with it.
// A run that did not end by itself may have been told to stop, and one that is run only once should not be slowed.
func waitBegins(s *Situation, job *summary.Job) bool {
	if at[protocol.Exiting](s) {
		return s.waitsAtExit() && s.Branch.LastStop == protocol.StopDone
	}
	return job.By.Asked() && (s.Command.Verb == CompactNow || s.Command.Verb == Redo)
}

// waitsAtExit says that a script goes on with this conversation, in runs that are too short for a summary.
func (s *Situation) waitsAtExit() bool { return !s.Setup.Host.UI && s.Branch.LostToExit }

func recordConditions(s *Situation, r *rules) record.Conditions {
	settings := &s.Setup.Settings
	return record.Conditions{
		Budget: r.RecordBudget, Window: s.Run.Window, Incoming: s.Run.Incoming, Recall: settings.Recall && s.Host.AllowsRecall,
		AnswerTools: settings.AnswerTools, StateTools: settings.StateTools,
	}
}

// watchesTurns says that a turn's end may have something to commit. A listener makes Pi rebuild
// its messages at a turn's end, and after a run's last turn Pi then gives up warming the cache.
func watchesTurns(s *Situation, r *rules, next prospect) bool {
	near := !s.Run.LastTurn && (r.narrowed || (next.wait == BelowThreshold && (next.ready() || s.Run.Reached(r.Commit-r.Keep))))
	return s.Branch.Revisions.Pending != nil || ((s.Setup.Host.Drafts || s.mayLowerWindow()) && (next.wait == CommitDue || near))
}

func overlay(b *branch.State) protocol.Overlay {
	if b.Revisions.Pending == nil {
		return protocol.Overlay{}
	}
	summary := b.Outline.Source.ForPi()
	return protocol.Overlay{Summary: summary.Text, Base: summary.Entry, From: b.FirstKept, Until: b.Revisions.PiFirstKept}
}

func trim(s *Situation, next prospect) protocol.Trim {
	switch b := s.Branch; {
	case s.Setup.Rival == config.DoomPiRival && (b.DoomMessage != "" || !b.Revisions.CutsMore()):
		return protocol.Trim{}
	case b.DoomMessage != "":
		return protocol.Trim{Marker: b.DoomMessage, FirstKept: firstSent(b, b.Cut())}
	case next.standsIn:
		return protocol.Trim{Summary: next.checkpoint.Summary, FirstKept: firstSent(b, b.Cut())}
	case b.Revisions.CutsMore():
		return protocol.Trim{FirstKept: firstSent(b, 0)}
	default:
		return protocol.Trim{Omit: b.RedundantDoomMessage()}
	}
}

// firstSent is the first message after a cut that requests hold. Pi omits an attempt that overflowed.
func firstSent(b *branch.State, cut int) string {
	for cut < b.Outline.Len()-1 && b.Outline.Tokens(cut, cut+1) == 0 {
		cut++
	}
	return b.Outline.FirstKept(cut)
}
