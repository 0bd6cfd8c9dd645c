package plan

import (
	"strings"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// The moments of the user's changes to the compaction in force.
type (
	// AskedUndo is /auto-compact undo.
	AskedUndo struct{}
	// AskedRedo is /auto-compact redo.
	AskedRedo struct{ Focus string }
	// AskedEdit is /auto-compact edit.
	AskedEdit struct{}
	// Edited comes when the editor closes.
	Edited protocol.Edited
)

func (AskedUndo) isMoment() {}
func (AskedRedo) isMoment() {}
func (AskedEdit) isMoment() {}
func (Edited) isMoment()    {}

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

func (d *decision) planRevision() {
	p := &d.Plan.Revision
	switch asked := d.Moment.(type) {
	case AskedUndo:
		if p.Answer = d.whyNotGoBack(); p.Answer == NoRevision {
			before, _ := d.Branch.BeforeLast()
			d.revise(stored.Revision{By: stored.ByUndo}, before.Total())
		}
	case AskedRedo:
		if p.Answer = d.whyNotGoBack(); p.Answer == NoRevision {
			d.acceptRedo(asked.Focus)
		}
	case AskedEdit:
		p.Editor, p.Answer = d.editor()
	case Edited:
		d.takeEdit(asked)
	default:
		d.planPending()
	}
}

func (d *decision) whyNotRevise() RevisionAnswer {
	switch _, inForce := d.Branch.Revisions.InForce(); {
	case d.Setup.Rival != "" || d.Branch.DoomMessage != "" || d.Run.Closed:
		return RevisionOff
	case !inForce:
		return NothingToRevise
	case !d.Setup.Host.Drafts:
		return RevisionNeedsPi
	case d.Run.Window == 0:
		return RevisionNoModel
	case d.Pi.Busy:
		return RevisionPiBusy
	default:
		return NoRevision
	}
}

func (d *decision) whyNotGoBack() RevisionAnswer {
	if d.Branch.Revisions.TooFarBack() {
		return TooFarBack
	}
	return d.whyNotRevise()
}

// revise accepts a change that leaves a context of this size, if that fits.
func (d *decision) revise(change stored.Revision, total tokens.Estimate) {
	p := &d.Plan.Revision
	if p.Size = d.projected(total); p.Size > d.limits.Trigger && total > d.Branch.Outline.Total() {
		p.Answer = WouldNotFit
		return
	}
	change.InRun = d.Run.Running || (!d.Run.Watched && d.Branch.Outline.AwaitsReply())
	p.Answer, p.Store = Revised, &change
	d.dropAll(stored.Revised)
}

// projected is the next request's size for a context that Pi estimates at total. No reply has measured it, so it errs high.
func (d *decision) projected(total tokens.Estimate) tokens.Count {
	return d.Branch.ScaledWhole(total + d.Run.Incoming + min(d.Branch.Said, tokens.Estimate(d.limits.RecordBudget)))
}

func (d *decision) acceptRedo(focus string) {
	if _, cut := d.Branch.BeforeLast(); cut == 0 {
		d.Plan.Revision.Answer = NothingToRevise
		return
	}
	d.Plan.Revision.Answer = RedoAccepted
	d.ask(summary.Request{By: stored.ByRedo, Focus: focus})
}

// editor is the summary in force, or else the prepared one.
func (d *decision) editor() (*protocol.Edit, RevisionAnswer) {
	b := d.Branch
	level, _ := b.Revisions.InForce()
	switch why := d.whyNotRevise(); {
	case !d.Setup.Host.UI:
		return nil, RevisionNeedsUI
	case why == NoRevision:
		return &protocol.Edit{Text: level.Summary.Text, Base: level.Summary.Entry, Target: b.Outline.Base}, EditorOpens
	case (why == NothingToRevise || why == RevisionNeedsPi) && d.checkpoint != nil:
		return &protocol.Edit{Text: d.checkpoint.Summary, Target: d.checkpoint.Through, Prepared: true}, EditorOpens
	default:
		return nil, why
	}
}

func (d *decision) takeEdit(edit Edited) {
	p, outline, text := &d.Plan.Revision, &d.Branch.Outline, strings.TrimSpace(edit.Text)
	switch open, _ := d.editor(); {
	case text == "" || text == strings.TrimSpace(edit.Original):
		p.Answer = Unchanged
	case d.Pi.Busy:
		p.Answer = RevisionPiBusy
	case open == nil || open.Target != edit.Target || (open.Prepared && open.Text != edit.Original):
		p.Answer = EditOutdated
	case !open.Prepared:
		d.revise(stored.Revision{By: stored.ByEdit, Summary: text}, outline.Total()-outline.Summary+tokens.Of(text))
	default:
		edited := *d.checkpoint
		edited.Summary, edited.Model, edited.MissedCache = text, branch.UsersEdit, false
		d.checkpoint = &edited
		if p.Size = d.sizeAfter(d.Branch.Cut()); p.Size > d.limits.Trigger && len(text) > len(open.Text) {
			p.Answer, d.checkpoint = WouldNotFit, d.Branch.Checkpoint
			return
		}
		d.cancel(stored.Revised) // It builds on the old text.
		p.Answer, p.Checkpoint = CheckpointEdited, &edited
	}
}

// planPending has Pi store a pending change at a turn's end, or gives the change up where it cannot hold.
func (d *decision) planPending() {
	pending, p := d.Branch.Revisions.Pending, &d.Plan.Revision
	turn, ended := d.Moment.(TurnEnded)
	requestFollows := at[Prompted](d) || at[TurnStarted](d) || ended
	switch {
	case pending == nil || d.Storing || d.Plan.Off == NotRunning:
	// Pi compacts the context that it knows.
	case d.Pi.Phase == compaction.Held, !d.Setup.Host.Drafts,
		requestFollows && d.undoPending() && d.projected(d.Branch.Outline.Total()) > d.limits.Trigger:
		p.Store, d.Storing = &stored.Revision{By: pending.By, Dropped: true}, true
	// Once stored, an undo cannot give way to a long prompt, so it waits for a request that has carried it.
	case d.undoPending() && turn.Stop == protocol.StopDone && !d.Branch.Answered:
	case ended && protocol.Completed(turn.Stop) && !turn.Contested:
		p.Draft = true
	}
}

// undoPending also holds where a redo or an edit has followed the undo.
func (d *decision) undoPending() bool {
	r := &d.Branch.Revisions
	return r.Pending.By == stored.ByUndo || d.Branch.FirstKept != r.PiFirstKept
}

// revisionWait says that the user's change keeps us from compacting: until Pi has stored it
// and, after an undo, until a retained window has been added or Pi's trigger is near.
func (d *decision) revisionWait() bool {
	b := d.Branch
	if b.Revisions.Pending != nil || d.Plan.Revision.Store != nil {
		return true
	}
	return b.Revisions.Undone && b.Scaled(b.Outline.Total()-b.Revisions.UndoneAt) < d.limits.Keep &&
		!d.Run.Over(d.limits.Trigger-min(d.limits.Keep, d.limits.Trigger/8))
}

// overlay is how requests must differ from Pi's context while a change is pending.
func (d *decision) overlay() protocol.Overlay {
	b := d.Branch
	if b.Revisions.Pending == nil {
		return protocol.Overlay{}
	}
	summary := b.Outline.Source.ForPi()
	return protocol.Overlay{Summary: summary.Text, Base: summary.Entry, From: b.FirstKept, Until: b.Revisions.PiFirstKept}
}
