package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	Now  Row
	Rows []Row
	// Ignored lists the files that seem to be another extension's.
	Ignored []string
}

// Editor owns the request under way. It has the files read afresh first, so that no edit by hand is overwritten.
type Editor struct {
	out     *outbox.Box
	pending *Outcome
}

// NewEditor returns an editor with nothing to do.
func NewEditor(out *outbox.Box) *Editor { return &Editor{out: out} }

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
func (e *Editor) Continue(read protocol.ConfigRead, store *Store) *Outcome {
	o := e.pending
	if o == nil {
		return nil
	}
	o.SaveTo = read.GlobalFile
	if o.Project {
		o.SaveTo = read.ProjectFile
	}
	switch {
	case read.Error != "":
		o.Err = fmt.Errorf("%s cannot be written: %s", o.File, read.Error)
	case o.Project && !read.Trusted:
		o.Err = fmt.Errorf("this project is not trusted, so %s would have no effect. Trust it with /trust, or leave out --project", o.SaveTo)
	case o.Verb != List && o.File == "":
		var save *protocol.SaveConfig
		if save, o.Err = o.prepare(store); save != nil {
			o.File = save.Path
			e.out.Add(*save)
			return nil
		}
	}
	e.pending = nil
	o.Rows = store.rows()
	if k, err := settableKey(o.Key); err == nil {
		o.Now = store.row(k)
	}
	for _, found := range store.config.clashes {
		if found.ignored {
			o.Ignored = append(o.Ignored, found.path)
		}
	}
	return o
}

// prepare returns the file to write, if there is anything to change.
func (o *Outcome) prepare(store *Store) (*protocol.SaveConfig, error) {
	k, err := settableKey(o.Key)
	if err != nil {
		return nil, err
	}
	o.Key = k.name
	if o.Verb == Set {
		c, err := readChange(k, o.Value)
		if err != nil {
			return nil, err
		}
		o.Value = cmp.Or(c.shown(), `""`)
		return store.rewrite(o.SaveTo, func(root object) bool {
			c.write(root, store.cappedBesides(o.SaveTo))
			return true
		})
	}
	save, err := store.rewrite(o.SaveTo, change{key: k}.erase)
	// The older file is left alone if another extension may be using it.
	older := strings.TrimSuffix(o.SaveTo, ownFileName) + commonFileName
	if save == nil && err == nil && !store.namesake && !store.config.clashesIn(older) && store.layerOf(older).sets(k) != "" {
		return store.rewrite(older, change{key: k}.erase)
	}
	return save, err
}

// rewrite edits a file, and returns its new bytes if edit says that it has changed something.
func (s *Store) rewrite(path string, edit func(root object) bool) (*protocol.SaveConfig, error) {
	file, _ := fileAt(s.files, path)
	d, err := openDocument(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !edit(d.root) {
		return nil, nil
	}
	file.Data, err = d.bytes()
	file.Size = int64(len(file.Data))
	if _, unreadable := parse(file); errors.Join(err, unreadable) != nil {
		return nil, fmt.Errorf("%s could not be read after this change: %w", path, cmp.Or(err, unreadable))
	}
	return &protocol.SaveConfig{Path: path, Data: file.Data}, nil
}

// cappedBesides says that another file caps the threshold in tokens.
func (s *Store) cappedBesides(path string) bool {
	return slices.ContainsFunc(s.files, func(other protocol.ConfigFile) bool {
		limit := s.layerOf(other.Path)[tokensKey].value
		return other.Path != path && limit != nil && limit != maxTokens
	})
}

// layerOf is what one file sets by itself.
func (s *Store) layerOf(path string) layer {
	file, _ := fileAt(s.files, path)
	alone, _ := load([]protocol.ConfigFile{file}, s.namesake)
	return alone.top
}
