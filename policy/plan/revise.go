package plan

import (
	"strings"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/compaction"
)

// RevisionAnswer is what becomes of an undo, a redo or an edit.
type RevisionAnswer int

// The answers.
const (
	NoRevision   RevisionAnswer = iota
	Revised                     // it holds from the next request
	RedoAccepted                // Plan.Summary says how it goes on
	EditorOpens
	CheckpointEdited
	Unchanged       // the edit was cancelled, blank, or the same text
	NothingToRevise // no summary is in force, or prepared
	TooFarBack      // branch.UndoDepth compactions have been undone in a row
	RevisionNeedsUI // nobody could use an editor
	RevisionNeedsPi // this Pi has no drafts, so it could never store the change
	RevisionOff     // an extension that we replace is in charge
	RevisionNoModel
	RevisionPiBusy // Pi is compacting
	WouldNotFit    // the context would have Size tokens, past Pi's trigger
	EditOutdated   // the summary was replaced while the editor was open
)

// RevisionPlan is what becomes of the user's change.
type RevisionPlan struct {
	Answer RevisionAnswer
	// Size is the context's, with the change.
	Size tokens.Count
	// Store is the change to store, or the end of a pending one.
	Store *stored.Revision
	// Checkpoint is the prepared summary, as edited.
	Checkpoint *stored.Checkpoint
	// Editor is the summary to open.
	Editor *protocol.Edit
	// Draft has Pi store the pending change.
	Draft bool
}

func planRevision(s *Situation, r *rules) RevisionPlan {
	if edit, closed := s.Event.(protocol.Edited); closed {
		return takeEdit(s, r, edit)
	}
	switch verb, why := s.Command.Verb, whyNotRevise(s); {
	case verb == Edit:
		return editor(s)
	case verb != Undo && verb != Redo:
		return planPending(s, r)
	case putsBack(s) && why == NoRevision:
		return revise(s, r, stored.Revision{By: stored.ByRedo, PutsBack: true}, s.Branch.Redone().Total())
	case !putsBack(s) && s.Branch.Revisions.TooFarBack():
		return RevisionPlan{Answer: TooFarBack}
	case why != NoRevision:
		return RevisionPlan{Answer: why}
	}
	switch before, cut := s.Branch.BeforeLast(); {
	case s.Command.Verb == Undo:
		return revise(s, r, stored.Revision{By: stored.ByUndo}, before.Total())
	case cut == 0:
		return RevisionPlan{Answer: NothingToRevise}
	default:
		return RevisionPlan{Answer: RedoAccepted}
	}
}

func putsBack(s *Situation) bool {
	return s.Command == Command{Verb: Redo} && s.Branch.Redone() != nil
}

func whyNotRevise(s *Situation) RevisionAnswer {
	switch _, inForce := s.Branch.Revisions.InForce(); {
	case s.Setup.Rival != "" || s.Branch.DoomMessage != "" || s.Run.Closed:
		return RevisionOff
	case !inForce && !putsBack(s):
		return NothingToRevise
	case !s.Setup.Host.Drafts:
		return RevisionNeedsPi
	case s.Run.Window == 0:
		return RevisionNoModel
	case s.Pi.Busy:
		return RevisionPiBusy
	default:
		return NoRevision
	}
}

// revise accepts a change that leaves a context of this size, if that fits.
func revise(s *Situation, r *rules, change stored.Revision, total tokens.Estimate) RevisionPlan {
	size := projected(s, r, total)
	if size > r.Trigger && total > s.Branch.Outline.Total() {
		return RevisionPlan{Answer: WouldNotFit, Size: size}
	}
	change.InRun = s.Run.Running || (!s.Run.Watched && s.Branch.Outline.AwaitsReply())
	compacted := change.By != stored.ByUndo || s.Branch.Revisions.Compactions() > 1
	return RevisionPlan{Answer: Revised, Size: s.Branch.Expected(total, compacted), Store: &change}
}

// projected is the next request's size for a context that Pi estimates at total. No reply has measured it, so it errs high.
func projected(s *Situation, r *rules, total tokens.Estimate) tokens.Count {
	return s.Branch.ScaledWhole(total + s.Run.Incoming + min(s.Branch.Said, tokens.Estimate(r.RecordBudget)))
}

// editor opens the summary in force, or else the prepared one.
func editor(s *Situation) RevisionPlan {
	b := s.Branch
	level, _ := b.Revisions.InForce()
	switch why := whyNotRevise(s); {
	case !s.Setup.Host.UI:
		return RevisionPlan{Answer: RevisionNeedsUI}
	case why == NoRevision:
		return RevisionPlan{Answer: EditorOpens, Editor: &protocol.Edit{Text: level.Summary.Text, Base: level.Summary.Entry, Target: b.Outline.Base}}
	case (why == NothingToRevise || why == RevisionNeedsPi) && b.Checkpoint != nil:
		return RevisionPlan{Answer: EditorOpens, Editor: &protocol.Edit{Text: b.Checkpoint.Summary, Target: b.Checkpoint.Through, Prepared: true}}
	default:
		return RevisionPlan{Answer: why}
	}
}

func takeEdit(s *Situation, r *rules, edit protocol.Edited) RevisionPlan {
	outline, text := &s.Branch.Outline, strings.TrimSpace(edit.Text)
	switch open := editor(s).Editor; {
	case text == "" || text == strings.TrimSpace(edit.Original):
		return RevisionPlan{Answer: Unchanged}
	case s.Pi.Busy:
		return RevisionPlan{Answer: RevisionPiBusy}
	case open == nil || open.Target != edit.Target || (open.Prepared && open.Text != edit.Original):
		return RevisionPlan{Answer: EditOutdated}
	case !open.Prepared:
		return revise(s, r, stored.Revision{By: stored.ByEdit, Summary: text}, outline.Total()-outline.Summary+tokens.Of(text))
	}
	edited := *s.Branch.Checkpoint
	edited.Summary, edited.Model, edited.MissedCache = text, branch.UsersEdit, false
	size := sizeAfter(s, r, &edited, s.Branch.Cut())
	if size > r.Trigger && len(text) > len(edit.Original) {
		return RevisionPlan{Answer: WouldNotFit, Size: size}
	}
	return RevisionPlan{Answer: CheckpointEdited, Size: size, Checkpoint: &edited}
}

// planPending has Pi store a pending change at a turn's end, or gives the change up where it cannot hold.
func planPending(s *Situation, r *rules) RevisionPlan {
	b, pending := s.Branch, s.Branch.Revisions.Pending
	if pending == nil || s.Storing || r.off == NotRunning {
		return RevisionPlan{}
	}
	turn, ended := s.Event.(protocol.TurnEnded)
	requestFollows := at[protocol.Prompted](s) || at[protocol.TurnStarted](s) || ended
	// A redo or an edit may have followed the undo.
	undo := (pending.By == stored.ByUndo || b.FirstKept != b.Revisions.PiFirstKept) && !b.Revisions.CutsMore()
	// Pi would find nothing to compact for a refusal, since it goes by its own context.
	refusal, _ := s.Event.(protocol.Refused)
	tooLarge := refusal.Overflow || (requestFollows && projected(s, r, b.Outline.Total()) > r.Trigger)
	// A Pi that waits is about to compact the context that it knows.
	if s.Pi.Phase == compaction.Held || !s.Setup.Host.Drafts || (undo && tooLarge) {
		return RevisionPlan{Store: &stored.Revision{By: pending.By, Dropped: true}}
	}
	// Once stored, an undo cannot give way to a long prompt, so it waits for a request that has carried it.
	untried := undo && turn.Stop == protocol.StopDone && !b.Answered
	return RevisionPlan{Draft: protocol.Completed(turn.Stop) && !turn.Contested && !untried}
}
