package scenario

import (
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/test/fakepi"
)

// save closes the editor on a summary of this name. Its flags are tokens=N, and cancelled, blank or same.
func (p *Pi) save(args arguments) {
	editor := p.editor
	require.NotNil(p.tb, editor, "no editor is open")
	edited := protocol.Edited{Target: editor.Target, Original: p.SummaryText(editor.Text, editor.Base)}
	switch {
	case args.has("cancelled"):
	case args.has("blank"):
		edited.Text = " \n"
	case args.has("same"):
		edited.Text = edited.Original + "\n"
	default:
		edited.Text = fakepi.Summary(args.word(0), args.numberOr("tokens", 10))
	}
	p.editor = nil
	p.Send(edited)
}

func describeOverlay(o protocol.Overlay) string {
	if o.From == "" {
		return "stop changing requests"
	}
	return "put " + summaryName(o.Summary, o.Base) + " in requests" + when(o.From != o.Until, ", and "+o.From+" until "+o.Until)
}

func summaryName(text, base string) string {
	if text == "" {
		return "the summary of " + base
	}
	return fakepi.NameOf(text)
}

func describeRevision(r *stored.Revision) string {
	if r.Dropped {
		return "store the end of the " + string(r.By)
	}
	return "store the " + string(r.By) + when(r.Summary != "", ": "+fakepi.NameOf(r.Summary))
}
