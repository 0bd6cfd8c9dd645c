package scenario

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/recall"
	"pi-compact-ahead/policy/record"
	"pi-compact-ahead/policy/transcript"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// perform does what the loader does with an action.
func (p *Pi) perform(action protocol.Action) {
	switch action := action.(type) {
	case protocol.Summarize:
		require.False(p.tb, p.link.open, "a second summary began beside the first")
		p.link.request, p.link.open = action.ID, true
	case protocol.Cancel:
		p.link.open = false
		if p.provider.heedsAborts {
			p.answer(protocol.Summarized{ID: action.ID, Stop: protocol.StopAborted})
		}
	case protocol.Persist:
		p.store(action.Data)
		p.answer(protocol.BranchChanged{})
	case protocol.WatchTurns:
		p.link.watching = action.On
	case protocol.Commit:
		if action.Omit != "" {
			p.appendEdit(action.Omit, 0)
		}
		p.appendOurs(action.Compaction)
	case protocol.Compact:
		p.later(func() { p.beginCompaction(protocol.ReasonManual, p.overtaken, action.ID) })
	case protocol.Release:
		p.later(func() { p.released(action.Compaction) })
	case protocol.BuildRecord:
		built, err := host.Read[record.Record](p.link.module, wire.BeginRecord, action.Spec.Options, p.saidBefore(action.Spec.FirstKept))
		require.NoError(p.tb, err)
		p.answer(protocol.RecordBuilt{ID: action.ID, Stats: built.Stats})
	case protocol.FindModel:
		found := p.registry[action.Model]
		found.Model = action.Model
		p.answer(found)
	case protocol.OfferRecall:
		p.setup.Tools = slices.DeleteFunc(p.setup.Tools, func(tool string) bool { return tool == recall.ToolName })
		if action.On {
			p.setup.Tools = append(p.setup.Tools, recall.ToolName)
		}
	}
}

func (p *Pi) later(work func())           { p.link.owed = append(p.link.owed, work) }
func (p *Pi) answer(event protocol.Event) { p.later(func() { p.send(event) }) }

func (p *Pi) store(data []byte) {
	p.session.append(protocol.Entry{ID: p.session.nextID("s"), Kind: protocol.EntryStored, At: p.now.UnixMilli(), Data: data})
}

func (p *Pi) appendEdit(target string, tokens int) {
	p.session.append(protocol.Entry{ID: p.session.nextID("e"), Kind: protocol.EntryEdit, At: p.now.UnixMilli(), Ref: target, Tokens: tokens})
}

// saidBefore makes up the text of the user's messages before an entry.
func (p *Pi) saidBefore(id string) []host.Part {
	var parts []host.Part
	for _, entry := range p.session.branch[:p.mustFind(id)] {
		if entry.Kind == protocol.EntryUser {
			text := "Żółw 🐢 " + entry.ID + strings.Repeat(" and", max(entry.Tokens-3, 0))
			parts = append(parts, host.Part{Part: transcript.Part{Entry: entry.ID, Kind: transcript.User}, Text: text})
		}
	}
	return parts
}

func (p *Pi) mustFind(id string) int {
	i := p.session.index(id)
	require.GreaterOrEqual(p.tb, i, 0, "%q is not on the branch", id)
	return i
}
