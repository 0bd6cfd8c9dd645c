package sim

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// undoDepth is how many compactions docs/commands.md lets the user undo in a row.
const undoDepth = 15

// reply is what a step has shown the user, and done besides.
type reply struct {
	warns, stores bool
	// effect is the first action that does more than show something.
	effect  protocol.Action
	preview *protocol.Preview
	editor  *protocol.Edit
}

func replyOf(actions []protocol.Action) (r reply) {
	for _, action := range slices.Backward(actions) {
		switch action := action.(type) {
		case protocol.Notify:
			r.warns = r.warns || action.Level != protocol.Info
		case protocol.Preview:
			r.preview = &action
		case protocol.Edit:
			r.editor = &action
		case protocol.SetFooter, protocol.KeepTranscript, protocol.WatchTurns, protocol.SetTimer, protocol.BuildRecord: // These follow the context's size.
		case protocol.Persist:
			r.stores, r.effect = true, action
		default:
			r.effect = action
		}
	}
	return r
}

// replying comes with a step's actions, before any is carried out.
func (c *checker) replying(in protocol.Input, actions []protocol.Action) {
	switch event := in.Event.(type) {
	case protocol.Commanded:
		switch r := replyOf(actions); event.Args {
		case "show":
			c.requireNoEffect(in, r)
			c.requireShown(r.preview)
		case "edit":
			c.requireNoEffect(in, r)
			c.requireOpened(r.editor)
		case "undo":
			c.requireUndone(r)
		case "redo":
			c.require(r.stores || r.warns || len(c.standing().undone) == 0, changeHolds, "a redo does not take back an undo")
		}
	case protocol.Edited:
		r := replyOf(actions)
		if e := c.editor; e.Leaves != "" {
			c.requireNoEffect(in, r)
			c.reach("an editor is left " + string(e.Leaves) + map[bool]string{true: ", on a prepared summary"}[e.action.Prepared])
		} else {
			c.require(r.stores || r.warns, changeHolds, "an edit is neither saved nor refused")
			c.require(r.stores || e.action.Prepared || c.standing().since != e.since || !c.mayChange() || !c.hasRoomFor(e.over.reworded(event.Text)),
				changeHolds, "an edit is refused without cause")
		}
	}
}

// requireNoEffect holds unless the same step brings news of another extension's doing.
func (c *checker) requireNoEffect(in protocol.Input, r reply) {
	isNews := func(e protocol.Entry) bool { return e.Kind == protocol.EntryCompaction || e.Kind == protocol.EntryEdit }
	if r.effect != nil && !slices.ContainsFunc(in.Entries, isNews) {
		c.fail(changesNothing, "%s leads to %s", describeInput(in), describe(r.effect))
	}
}

func (c *checker) requireShown(preview *protocol.Preview) {
	top := c.standing().top
	c.require((preview == nil) == (top == nil), changeHolds, "show is wrong about whether a summary is in force")
	if top != nil {
		c.require(c.SummaryText(preview.Text, preview.Base) == top.text, changeHolds, "show has another summary than the model")
		c.reach("a summary is shown")
	}
}

func (c *checker) requireOpened(editor *protocol.Edit) {
	top := c.standing().top
	if top != nil && c.Setup.Host.UI && c.mayChange() {
		c.require(editor != nil && c.SummaryText(editor.Text, editor.Base) == top.text, changeHolds, "edit does not open the summary in force")
	}
}

func (c *checker) mayChange() bool {
	return c.Drafts() && !c.rival && c.Compaction == nil && c.Ask == nil
}

func (c *checker) requireUndone(r reply) {
	top := c.standing().top
	switch {
	case r.stores, top == nil:
	case !r.warns:
		c.fail(undoGoesBack, "an undo is neither made nor refused")
	case !c.Drafts():
		c.reach("old Pi refuses an undo")
	case !c.mayChange() || c.compactions > undoDepth:
	case c.hasRoomFor(top.under):
		c.fail(undoGoesBack, "an undo is refused that leaves %d tokens", c.requestSize(top.under.size(), c.Branch[top.under.start():]))
	default:
		c.reach("an undo is refused for lack of room")
	}
}

// redoAnswered comes after the machine has had a sound part of a redo. With one slot, the rest may have to wait.
func (c *checker) redoAnswered(r *request, l *link) {
	if r.redoes != nil && r.flaw == "" && l == c.link && l.request == nil && !l.config.Idle {
		c.require(c.standing().top != r.redoes, changeHolds, "a redo is written, and not used")
	}
}

func isRedo(args string) bool { return strings.HasPrefix(args, "redo") }
