package pi

import (
	"slices"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

// State is Pi's answer to get_state.
func (p *Pi) State() gjson.Result {
	p.t.Helper()
	return p.Do(Command{"type": "get_state"})
}

// SessionFile is the path of the conversation's file.
func (p *Pi) SessionFile() string {
	p.t.Helper()
	return p.State().Get("sessionFile").Str
}

// Entries lists the conversation's entries, on every branch.
func (p *Pi) Entries() Records {
	p.t.Helper()
	entries, _ := p.entries()
	return entries
}

// Branch lists the entries from the root to the current leaf.
func (p *Pi) Branch() Records {
	p.t.Helper()
	entries, next := p.entries()
	var branch Records
	for _, entry := range slices.Backward(entries) {
		if entry.Get("id").Str == next {
			branch, next = append(branch, entry), entry.Get("parentId").Str
		}
	}
	slices.Reverse(branch)
	return branch
}

func (p *Pi) entries() (entries Records, leaf string) {
	p.t.Helper()
	data := p.Do(Command{"type": "get_entries"})
	for _, entry := range data.Get("entries").Array() {
		entries = append(entries, Record{Type: entry.Get("type").Str, JSON: entry.Raw})
	}
	return entries, data.Get("leafId").Str
}

// SetModel switches to the provider's model with that id, or that provider/id.
func (p *Pi) SetModel(id string) {
	p.t.Helper()
	models := p.Home.Options.Provider.Models()
	i := slices.IndexFunc(models, func(m provider.Model) bool { return m.ID == id || m.Ref() == id })
	if i < 0 {
		p.t.Fatalf("the provider has no model %q", id)
	}
	p.Do(Command{"type": "set_model", "provider": models[i].Provider, "modelId": models[i].ID})
}

// NewSession is /new.
func (p *Pi) NewSession() {
	p.t.Helper()
	p.Do(Command{"type": "new_session"})
}

// Resume is /resume.
func (p *Pi) Resume(file string) {
	p.t.Helper()
	p.Do(Command{"type": "switch_session", "sessionPath": file})
}

// Fork is /fork, from just before the user's message with that entry id.
func (p *Pi) Fork(entryID string) {
	p.t.Helper()
	p.Do(Command{"type": "fork", "entryId": entryID})
}

// Tree is /tree, with no summary of the branch that is left. Going to a
// message of the user's puts the leaf just before it.
func (p *Pi) Tree(entryID string) {
	p.t.Helper()
	p.control("/test-tree " + entryID)
}

// Reload is /reload.
func (p *Pi) Reload() {
	p.t.Helper()
	p.control("/test-reload")
}

// control runs a command of controls.ts. Pi reports a command that threw as a success.
func (p *Pi) control(line string) {
	p.t.Helper()
	position := p.Position()
	p.Do(PromptCommand(line))
	if thrown := p.EventsSince(position).Of("extension_error").Where("event", "command"); len(thrown) > 0 {
		p.t.Fatalf("%s: %s", line, thrown.Last().Get("error").Str)
	}
}
