package scenario

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// perform does what the loader does with an action, and returns the answer if that is known at once.
func (p *Pi) perform(action protocol.Action) protocol.Event {
	switch action := action.(type) {
	case protocol.Survey:
		return p.survey(action)
	case protocol.Summarize:
		p.beginSummary(action)
	case protocol.Cancel:
		p.link.open = false
		if p.provider.heedsAborts {
			p.later(func() { p.send(protocol.Summarized{ID: action.ID, Stop: protocol.StopAborted}) })
		}
	case protocol.Persist:
		p.store(action.Data)
		return protocol.BranchChanged{}
	case protocol.WatchTurns:
		p.link.watching = action.On
	case protocol.LowerWindow:
		p.appendOther()
		p.link.lowered = action.To
	case protocol.Overlay:
		p.link.overlay = action
	case protocol.Edit:
		p.link.editor = &action
	case protocol.Commit:
		p.link.draft = &action
	case protocol.Compact:
		p.later(func() { p.beginCompaction(protocol.ReasonManual, p.overtaken, action.ID) })
	case protocol.Release:
		p.later(func() { p.released(action) })
	case protocol.BuildRecord:
		options := action.Spec.Options
		if action.Spec.Survey {
			options.Coordination = p.coordination
		}
		built, err := host.Read[record.Record](p.link.module, wire.BeginRecord, options, p.saidBefore(action.Spec.FirstKept))
		require.NoError(p.tb, err)
		return protocol.RecordBuilt{ID: action.ID, Stats: built.Stats, Coordination: options.Coordination}
	case protocol.SetTimer:
		p.setTimer(action)
	case protocol.Tell:
		p.tell(action)
	case protocol.Warm:
		p.link.warms = action.On
	case protocol.FindModel:
		found := p.registry[action.Model]
		found.Model = action.Model
		return found
	case protocol.ReadConfig:
		return p.configRead()
	case protocol.SaveConfig:
		p.saveConfig(action)
		return p.configRead()
	case protocol.OfferRecall:
		p.setup.Tools = slices.DeleteFunc(p.setup.Tools, func(tool string) bool { return tool == recall.ToolName })
		if action.On {
			p.setup.Tools = append(p.setup.Tools, recall.ToolName)
		}
	}
	return nil
}

// tell adds a message at once if Pi is idle, and otherwise after the turn.
func (p *Pi) tell(action protocol.Tell) {
	p.told = append(p.told, protocol.Entry{ID: p.session.nextID("m"), Kind: protocol.EntryMessage, Tokens: (len(action.Text) + 3) / 4})
	if !p.running {
		p.flushTold()
	}
}

func (p *Pi) flushTold() {
	for _, entry := range p.told {
		p.session.append(entry)
	}
	p.told = nil
}

func (p *Pi) later(work func()) { p.link.slow = append(p.link.slow, work) }

// appendOther adds an entry that is no message, such as a change of model or a request's usage.
func (p *Pi) appendOther() {
	p.session.append(protocol.Entry{ID: p.session.nextID("o"), Kind: protocol.EntryOther})
}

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
