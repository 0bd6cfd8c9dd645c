package scenario

import (
	"cmp"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// requestSize is Pi's estimate of a request as the loader sends it, with any overlay.
func (p *Pi) requestSize() int {
	size, overlay := p.session.size(), p.link.overlay
	if overlay.From == "" {
		return size
	}
	size += p.summarySize(overlay.Summary, overlay.Base) - p.session.branch[p.session.compaction()].Tokens
	for _, entry := range p.session.branch[p.mustFind(overlay.From):p.mustFind(overlay.Until)] {
		if entry.Kind != protocol.EntryCompaction && entry.Kind != protocol.EntrySystem {
			size += entry.Tokens
		}
	}
	return size
}

// summarySize is that of a summary's text, or of the compaction that is named in its place.
func (p *Pi) summarySize(text, base string) int {
	if text == "" {
		return p.session.entries[base].Tokens
	}
	return (len(text) + 3) / 4
}

// save closes the editor on a summary of this name. Its flags are tokens=N, and cancelled, blank or same.
func (p *Pi) save(args arguments) {
	editor := p.link.editor
	require.NotNil(p.tb, editor, "no editor is open")
	edited := protocol.Edited{Target: editor.Target, Original: cmp.Or(editor.Text, summaryText(editor.Base, summaryTokens))}
	switch {
	case args.has("cancelled"):
	case args.has("blank"):
		edited.Text = " \n"
	case args.has("same"):
		edited.Text = edited.Original + "\n"
	default:
		edited.Text = summaryText(args.word(0), args.numberOr("tokens", 10))
	}
	p.link.editor = nil
	p.send(edited)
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
	return nameOf(text)
}

func describeRevision(r *stored.Revision) string {
	if r.Dropped {
		return "store the end of the " + string(r.By)
	}
	return "store the " + string(r.By) + when(r.Summary != "", ": "+nameOf(r.Summary))
}
