package fakepi

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
)

// Perform is Performer.perform. It returns the answer that an action is owed, if that is known at once.
func (p *Pi) Perform(action protocol.Action) protocol.Event {
	l := p.Link
	switch action := action.(type) {
	case protocol.Survey:
		answer := protocol.Surveyed{ID: action.ID, Coordination: p.Coordination, Route: p.Route}
		if l.Kept != nil {
			answer.Kept = &l.Kept.KeptRequest
		}
		return answer
	case protocol.Preload:
		if l.Preloading != 0 || p.Find(action.FirstKept) == nil {
			p.World.Broken("a preload begins beside another, or names no entry of the branch")
		}
		l.Preloading = action.ID
	case protocol.Cancel:
		if action.ID == l.Preloading {
			l.Preloading = 0
			return protocol.Preloaded{ID: action.ID}
		}
	case protocol.Persist:
		p.Store(action.Data)
		return protocol.BranchChanged{}
	case protocol.WatchTurns:
		l.watching = action.On
	case protocol.LowerWindow:
		l.Lowered, p.selecting = action.To, true
	case protocol.Commit:
		p.draft = &action
	case protocol.Compact:
		p.Ask = &Ask{ID: action.ID, Link: l}
	case protocol.Release:
		if !l.Held {
			p.World.Broken("Release, but Pi is not held")
		}
		l.Held, l.released = false, action
	case protocol.Trim:
		l.Trim = action
	case protocol.Overlay:
		l.overlay = action
	case protocol.Tell:
		if p.told = append(p.told, Tokens(action.Text)); p.Idle() || (p.Drafts() && !p.Running) {
			p.flushTold()
		}
	case protocol.SetTimer:
		if l.wakeAt = 0; action.AfterMs > 0 {
			l.wakeAt = p.Now + action.AfterMs
		}
	case protocol.Warm:
		p.warms = action.On
	case protocol.FindModel:
		found := p.Registry[action.Model]
		found.Model = action.Model
		return found
	case protocol.ReadConfig:
		return p.configRead()
	case protocol.SaveConfig:
		p.saveConfig(action)
		return p.configRead()
	case protocol.OfferRecall:
		p.Setup.Tools = slices.DeleteFunc(slices.Clone(p.Setup.Tools), func(tool string) bool { return tool == recall.ToolName })
		if action.On {
			p.Setup.Tools = append(p.Setup.Tools, recall.ToolName)
		}
	}
	return nil
}

// Store appends a hidden entry of ours.
func (p *Pi) Store(data []byte) {
	p.Append(&Entry{Entry: protocol.Entry{Kind: protocol.EntryStored, At: p.Now, Data: data}})
}

// SummaryText is a text, or else that of the compaction that is named in its place.
func (p *Pi) SummaryText(text, base string) string {
	if e := p.Get(base); text == "" && e != nil {
		return e.Text
	}
	return text
}

func (p *Pi) flushTold() {
	for _, tokens := range p.told {
		p.Add(protocol.EntryMessage, tokens).Told = true
	}
	p.told = nil
}

const globalFile, projectFile, consentFile = "compact-ahead.json", ".pi/compact-ahead.json", "compact-ahead-consent.json"

// Write gives a configuration file its text. Files rank in the order in which they are first written.
func (p *Pi) Write(file protocol.ConfigFile, data []byte) {
	file.Data, file.Size = data, int64(len(data))
	files := slices.Clone(p.Setup.Files) // a machine may still hold the old ones
	if i := slices.IndexFunc(files, func(other protocol.ConfigFile) bool { return other.Path == file.Path }); i >= 0 {
		files[i] = file
	} else {
		files = append(files, file)
	}
	p.Setup.Files = files
}

// saveConfig writes a file, at its place in the order in which the loader reads them.
func (p *Pi) saveConfig(action protocol.SaveConfig) {
	file := protocol.ConfigFile{Path: action.Path, Format: protocol.OwnConfig, Project: strings.HasPrefix(action.Path, ".pi/")}
	if file.Path == consentFile {
		file.Format = protocol.Consents
	}
	p.Write(file, action.Data)
	order := []string{consentFile, "auto-compact.json", globalFile, ".pi/auto-compact.json", projectFile}
	slices.SortStableFunc(p.Setup.Files, func(a, b protocol.ConfigFile) int {
		return slices.Index(order, a.Path) - slices.Index(order, b.Path)
	})
}

func (p *Pi) configRead() protocol.Event {
	return protocol.ConfigRead{Setup: p.Setup, GlobalFile: globalFile, ProjectFile: projectFile, ConsentFile: consentFile, Trusted: true}
}
