package sim

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

const usersVersion = "the user's version "

// editor is Pi's editor, while it is open. An RPC client can have several.
type editor struct {
	Rewrite
	action   protocol.Edit
	original string
	// over is the compaction that was in force when it opened, since an entry.
	over  *layer
	since *entry
	// closesAt is the number of steps that the script has left by then.
	closesAt int
}

func (s Rewrite) play(w *world) {
	w.rewriting = s
	w.Command("edit")
}

func (w *world) openEditor(action protocol.Edit) {
	w.link.editors = append(w.link.editors, &editor{
		Rewrite: w.rewriting, action: action, original: w.SummaryText(action.Text, action.Base),
		over: w.standing().top, since: w.standing().since, closesAt: max(len(w.script)-w.rewriting.After, 0),
	})
}

// closeEditor closes one whose time has come, and says whether there was one.
func (w *world) closeEditor() bool {
	l := w.link
	if l == nil {
		return false
	}
	i := slices.IndexFunc(l.editors, func(e *editor) bool { return len(w.script) <= e.closesAt })
	if i < 0 {
		return false
	}
	e := l.editors[i]
	l.editors = slices.Delete(l.editors, i, i+1)
	event := protocol.Edited{Target: e.action.Target, Original: e.original}
	switch e.Leaves {
	case Cancelled:
	case Emptied:
		event.Text = " \n"
	case Untouched:
		event.Text = e.original
	default:
		w.rewrites++
		event.Text = fakepi.Summary(usersVersion+strconv.Itoa(w.rewrites), e.Tokens)
	}
	w.check.editor = e
	w.Send(event)
	return true
}
