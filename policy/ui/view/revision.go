package view

import (
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// Show answers /auto-compact show.
func Show(raw bool) Reply {
	return func(s *Scene) protocol.Action {
		level, inForce := s.Branch.Revisions.InForce()
		if !inForce {
			return info("Nothing is compacted: the model sees the whole conversation.")
		}
		shown := protocol.Preview{Title: "What the model sees of the earlier conversation", Text: level.Summary.Text, Base: level.Summary.Entry}
		if s.Record.Budget > 0 {
			shown.Record = new(s.Record.Spec(s.Branch))
		}
		return inForm(shown, raw)
	}
}

// Undone answers /auto-compact undo.
func Undone(s *Scene) protocol.Action {
	switch p, l := &s.Plan.Revision, &s.Plan.Limits; p.Answer {
	case plan.Revised:
		return info("Undone. The model sees those messages again." + s.changed() + " To take that back: /auto-compact redo")
	case plan.WouldNotFit:
		return warning(fmt.Sprintf("Not undone: the context would have about %s tokens, and Pi compacts above %s. Try /auto-compact redo, or a model with a larger window.",
			display.Round(p.Size), display.Round(l.Trigger)))
	case plan.NothingToRevise:
		return info("There is no compaction to undo.")
	default:
		return warning(s.whyNotRevised())
	}
}

// Redone answers /auto-compact redo.
func Redone(s *Scene) protocol.Action {
	switch answer := s.Plan.Revision.Answer; {
	case answer == plan.Revised:
		return info("The compaction is back." + s.changed())
	case answer == plan.NothingToRevise && s.Branch.Redone() != nil:
		return info("There is no summary to write again. To put back the one that you undid: /auto-compact redo")
	case answer == plan.NothingToRevise:
		return info("There is no summary to write again.")
	case answer != plan.RedoAccepted:
		return warning(s.whyNotRevised())
	}
	cost := s.about(", for about %s", s.Prices.Redo())
	switch {
	case s.Plan.Summary.Job == nil:
		return info("The summary is written again when Pi is idle" + cost + ".")
	case s.Plan.Host.Waits:
		return info("Writing the summary again" + cost + ".")
	default:
		return info("Writing the summary again in the background" + cost + ". Carry on: the new one is used as soon as it is ready.")
	}
}

// changed goes on from the news that a change holds, with its size and its price.
func (s *Scene) changed() string {
	p := &s.Plan.Revision
	return " The context has about " + display.Round(p.Size) + " tokens" + s.about(", and caching it again costs about %s", s.Prices.Change(p.Store, p.Size)) + "."
}

// about leaves out a price that is not worth reading.
func (s *Scene) about(format string, dollars float64) string {
	if dollars < 0.01 {
		return ""
	}
	if s.Setup.Subscription {
		format += " at list prices"
	}
	return fmt.Sprintf(format, display.Dollars(dollars))
}

// Editor answers /auto-compact edit.
func Editor(s *Scene) protocol.Action {
	switch p := &s.Plan.Revision; p.Answer {
	case plan.EditorOpens:
		edit := *p.Editor
		edit.Title = "Edit the summary that the model sees"
		if edit.Prepared {
			edit.Title = "Edit the summary for the next compaction"
		}
		return edit
	case plan.NothingToRevise:
		return info("There is no summary to edit yet.")
	default:
		return warning(s.whyNotRevised())
	}
}

// EditTaken answers the closing of the editor. Where the text cannot be used, the answer repeats it so that it is not lost.
func EditTaken(text string) Reply {
	return func(s *Scene) protocol.Action {
		switch s.Plan.Revision.Answer {
		case plan.Revised:
			return info("Saved. The model sees your version from the next request." + s.changed())
		case plan.CheckpointEdited:
			return info("Saved. Your version is used at the next compaction.")
		case plan.Unchanged:
			return info("The summary is unchanged.")
		default:
			return warning("Your edit was not saved. " + s.whyNotRevised() + " Your text was:\n" + text)
		}
	}
}

func (s *Scene) whyNotRevised() string {
	switch p := &s.Plan.Revision; p.Answer {
	case plan.RevisionNeedsUI:
		return "Editing needs Pi's terminal interface, or an RPC client."
	case plan.RevisionNeedsPi:
		return "Changing a compaction needs Pi 0.87 or later. Update Pi, or go back with /tree."
	case plan.TooFarBack:
		return fmt.Sprintf("Only the last %d compactions can be undone. /tree goes further back.", branch.UndoDepth)
	case plan.RevisionNoModel:
		return "Select a model first."
	case plan.RevisionPiBusy:
		return "Pi is compacting. Try again when it has finished."
	case plan.WouldNotFit:
		return fmt.Sprintf("The context would have about %s tokens, and Pi compacts above %s. Shorten the summary.",
			display.Round(p.Size), display.Round(s.Plan.Limits.Trigger))
	case plan.EditOutdated:
		return "A compaction replaced that summary while the editor was open. Run /auto-compact edit again."
	default:
		if s.Setup.Rival == "" {
			return "Send a prompt first, so that Pi stores the last compaction."
		}
		return "Auto-compact is " + s.off() + "."
	}
}

// Moved notes that the branch has been read anew. A notice comes before the next request,
// so a dropped change that a reply has followed is no news, and any other may be.
func (v *Screen) Moved(b *branch.State) {
	if drop := b.Revisions.Dropped; drop.Replies < b.Replies {
		v.said[drop] = true
	}
	v.drafted = ""
}

// Drafted notes that Pi has been asked to store a change.
func (v *Screen) Drafted(change *stored.Revision) {
	if !change.PutsBack { // That one does remove messages, as Pi says.
		v.drafted = change.By
	}
}

// Redrawn notes that a notice would now stay on Pi's screen.
func (v *Screen) Redrawn() { v.redrawn = true }

// Revisions says, once, what has become of a change. Storing says that another step follows at once.
func (v *Screen) Revisions(r *branch.Revisions, ui, storing bool) {
	if !v.redrawn {
		return
	}
	switch {
	case r.Dropped.By != "" && !v.said[r.Dropped]:
		v.warnOfDrop(r.Dropped)
	// Pi shows the change as one more compaction, which looks like the opposite of an undo.
	case r.Pending == nil && v.drafted != "" && ui:
		v.out.Add(info(fmt.Sprintf("Your %s is saved. Pi lists it as a compaction, but nothing more was removed.", v.drafted)))
	}
	v.drafted, v.redrawn = "", storing
}

func (v *Screen) warnOfDrop(drop branch.Drop) {
	cause := "Pi had to compact first"
	switch {
	case drop.TakenBack:
		cause = "you went back to before the compaction that used it"
	case drop.By == stored.ByUndo:
		cause = "the context had to be made smaller again"
	}
	v.warnOnce(drop, fmt.Sprintf("your %s no longer holds, because %s. To read the summary that the model now sees: /auto-compact show", drop.By, cause))
}
