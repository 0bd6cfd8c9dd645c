// Package edit changes the user's files for set, unset and the menu, and keeps all else in them as it was.
package edit

import (
	"fmt"
	"strings"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/outbox"
)

// Verb is what a Request asks for.
type Verb int

// The verbs.
const (
	List Verb = iota
	Set
	Unset
)

// Request is a command about the settings, as it was typed.
type Request struct {
	Verb       Verb
	Key, Value string
	// Project picks the project's file, and InMenu says that the request comes from the open menu.
	Project, InMenu bool
}

// Outcome is what came of a Request. Its Key is the setting's proper name.
type Outcome struct {
	Request
	// Err is why nothing was saved.
	Err error
	// File is the file that was written. It is empty if there was nothing to unset.
	File string
	// SaveTo is the file that Set writes.
	SaveTo string
	// Now is the key as it applies afterwards, and Rows are all the settings.
	Now  config.Row
	Rows []config.Row
	// Ignored lists the files that seem to be another extension's.
	Ignored []string
	// Provider is that of the summarizer that is being set.
	provider string
	races    races
}

// Editor owns the request under way. It has the files read afresh first, so that no edit by hand is overwritten.
type Editor struct {
	out     *outbox.Box
	consent *Consent
	pending *Outcome
}

// NewEditor returns an editor with nothing to do.
func NewEditor(out *outbox.Box, consent *Consent) *Editor { return &Editor{out: out, consent: consent} }

// Begin starts on a request.
func (e *Editor) Begin(request Request) {
	e.pending = &Outcome{Request: request}
	e.out.Add(protocol.ReadConfig{})
}

// Choose starts on a choice from the menu.
func (e *Editor) Choose(choice protocol.SettingChosen) {
	request := Request{Verb: Set, Key: choice.Key, Value: strings.TrimSpace(choice.Value), Project: choice.Project, InMenu: true}
	if request.Value == "" {
		request.Verb = Unset
	}
	e.Begin(request)
}

// Continue goes on once the store has taken in the files that were read. It returns nil until the request has ended.
func (e *Editor) Continue(read protocol.ConfigRead, store *config.Store) *Outcome {
	o := e.pending
	if o == nil {
		return nil
	}
	o.SaveTo = read.GlobalFile
	if o.Project {
		o.SaveTo = read.ProjectFile
	}
	switch again, err := o.races.after(o.File, read); {
	case err != nil:
		o.Err = err
	case o.Project && !read.Trusted:
		o.Err = fmt.Errorf("this project is not trusted, so %s would have no effect. Trust it with /trust, or leave out --project", o.SaveTo)
	case o.Verb != List && (o.File == "" || again):
		var save *protocol.SaveConfig
		o.File = ""
		if save, o.Err = o.prepare(store); save != nil {
			o.File = save.Path
			e.out.Add(*save)
			return nil
		}
	case o.Project && o.provider != "": // To choose a project's summarizer is to agree to it.
		e.consent.Give(protocol.ConsentGiven{Provider: o.provider, Yes: true}, store)
	}
	e.pending = nil
	o.Rows, o.Ignored = store.Rows(), store.Ignored()
	if key, err := config.FindKey(o.Key); err == nil {
		o.Now = store.Row(key)
	}
	return o
}

// prepare returns the file to write, if there is anything to change.
func (o *Outcome) prepare(store *config.Store) (*protocol.SaveConfig, error) {
	key, err := config.FindKey(o.Key)
	if err != nil {
		return nil, err
	}
	o.Key = key.Name
	if o.Verb == Set {
		value, err := key.Read(o.Value)
		if err != nil {
			return nil, err
		}
		o.Value, o.provider = value.Text, value.Provider
		return rewrite(store.File(o.SaveTo), func(root object) bool {
			write(root, key, value, store.CappedBesides(o.SaveTo))
			return true
		})
	}
	unset := func(root object) bool { return erase(root, key) }
	save, err := rewrite(store.File(o.SaveTo), unset)
	if older, ok := store.OlderFile(o.SaveTo, key); ok && save == nil && err == nil {
		return rewrite(older, unset)
	}
	return save, err
}

// races counts how often a request has lost a race for its file.
type races int

// maxRaces is far more than there are Pis: each race that is lost is won by another.
const maxRaces = 100

// after says what came of saving a file. Again says that the edit must be made anew, in the bytes that were just read.
func (r *races) after(path string, read protocol.ConfigRead) (again bool, err error) {
	switch {
	case read.Error != "":
		return false, fmt.Errorf("%s cannot be written: %s", path, read.Error)
	case read.Changed && *r == maxRaces:
		return false, fmt.Errorf("%s keeps being changed by another program. Try again", path)
	case read.Changed:
		*r++
	}
	return read.Changed, nil
}
