package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

// Rival is an extension that this one replaces, and leaves compacting to while it is installed.
type Rival string

// The rivals, by their packages' names.
const (
	ThresholdRival Rival = "pi-auto-compact-threshold"
	DoomPiRival    Rival = "doompi-autocompact"
)

// Setup is what the user and the host have chosen for the active model.
type Setup struct {
	// Loaded is false until the host has sent a configuration.
	Loaded   bool
	Settings Settings
	Host     protocol.Host
	Model    protocol.ModelRef
	Wire     protocol.Wire
	Server   Server
	Pi       PiSettings
	Prices   protocol.Prices
	// Subscription says that Prices are not what the user pays.
	Subscription bool
	// ForgetsThinking says that the model thinks, and leaves that out of the context at the user's next message.
	ForgetsThinking bool
	InputLimits     protocol.InputLimits
	// CacheLifetimeMs is how long the provider keeps a request in its cache after the last use.
	CacheLifetimeMs int64
	// Warming is empty where Pi does not warm this model's cache.
	Warming protocol.Warming
	// Summarizer is the configured model once Pi has it ready for use. Without it, the active model summarizes.
	Summarizer *protocol.ModelFound
	// Unapproved is the summarizer that Settings would name, had the user agreed to it.
	Unapproved *Unapproved
	Rival      Rival
}

// PiSettings are Pi's own compaction settings.
type PiSettings struct {
	Enabled       bool
	Reserve, Keep tokens.Count
	// KeepIsDefault says that the user has not set Keep.
	KeepIsDefault bool
}

// Keep is how much of the newest messages our compactions leave verbatim. Pi's default is too much for a small window.
func (s *Setup) Keep(window tokens.Count) tokens.Count {
	if s.Settings.Strategy == Auto && s.Pi.KeepIsDefault && window > 0 {
		return min(s.Pi.Keep, window/4)
	}
	return s.Pi.Keep
}

// SummaryModel is the model that writes our summaries.
func (s *Setup) SummaryModel() protocol.ModelRef {
	if s.Summarizer != nil {
		return s.Summarizer.Model
	}
	return s.Model
}

// Store owns the Setup. The zero Store has loaded nothing.
type Store struct {
	files []protocol.ConfigFile
	// config is what all the files say, and users what they say without the project's.
	config, users Config
	// wanted and usual are those two for the active model.
	wanted, usual Settings
	// namesake says that another extension has a command /auto-compact too.
	namesake bool
	project  string
	active   protocol.ModelFound
	found    map[protocol.ModelRef]protocol.ModelFound
	unsaved  map[question]bool
	setup    Setup
}

// Changes says how a configuration differs from the one before.
type Changes struct {
	Model, Summarizer bool
	// Problems are the mistakes in files that have changed.
	Problems []string
	// Lookups are summarizers that the host must find before they can be used.
	Lookups []protocol.ModelRef
}

// Setup returns a copy of what is in force.
func (s *Store) Setup() Setup { return s.setup }

// Configure takes in the host's configuration.
func (s *Store) Configure(event protocol.Configured) Changes {
	var changes Changes
	// The files come again before every run, and seldom differ.
	namesake := slices.Contains(event.Commands, "auto-compact:2")
	if !reflect.DeepEqual(event.Files, s.files) || namesake != s.namesake {
		s.files, s.namesake = event.Files, namesake
		s.config, changes.Problems = load(event.Files, namesake)
		s.users = s.config
		if own := slices.DeleteFunc(slices.Clone(event.Files), func(f protocol.ConfigFile) bool { return f.Project }); len(own) < len(event.Files) {
			s.users, _ = load(own, namesake)
		}
	}
	chosen, problems := readFlag(event.Flag)
	s.config.flag, s.users.flag, changes.Problems = chosen, chosen, append(changes.Problems, problems...)

	before := s.setup
	if !before.Loaded {
		s.found, s.unsaved = map[protocol.ModelRef]protocol.ModelFound{}, map[question]bool{}
	}
	s.project, s.active = event.Project, protocol.ModelFound{Model: event.Model, Virtual: event.Wire.API == "pi-virtual"}
	server := serverOf(event)
	s.config.local, s.users.local = server == Local, server == Local
	s.wanted, s.usual = s.config.For(event.Model.Provider, event.Model.ID), s.users.For(event.Model.Provider, event.Model.ID)
	if s.wanted.FallbackBackground == Idle {
		server = Local
	}
	s.setup = Setup{
		Loaded: true, Host: event.Host, Model: event.Model, Wire: event.Wire, Server: server, Rival: before.Rival,
		Prices: pricesInForce(event), Subscription: event.Subscription, CacheLifetimeMs: cacheLifetimeMs(event), Warming: event.Warming,
		InputLimits: event.InputLimits, ForgetsThinking: event.Wire.Thinking != "off" && forgetsThinking(event.Model.ID),
		Pi: PiSettings{
			Enabled: event.Pi.Enabled, KeepIsDefault: event.Pi.KeepIsDefault,
			Reserve: tokens.Counted(event.Pi.ReserveTokens), Keep: tokens.Counted(event.Pi.KeepRecentTokens),
		},
	}
	switch {
	case slices.Contains(event.Commands, "auto-compact-status:2"): // Pi numbers a command that two extensions register.
		s.setup.Rival = ThresholdRival
	case slices.ContainsFunc(event.Packages, func(source string) bool { return strings.Contains(source, string(DoomPiRival)) }):
		s.setup.Rival = DoomPiRival
	}

	// The user's own comes first, since whether the other needs consent depends on it.
	for _, summarizer := range []*Summarizer{s.usual.Summarizer, s.wanted.Summarizer} {
		if s.wanted.Summarizer != nil && summarizer != nil && !slices.Contains(changes.Lookups, summarizer.ref()) {
			changes.Lookups = append(changes.Lookups, summarizer.ref())
		}
	}
	s.chooseSummarizer()
	changes.Model = before.Model != event.Model
	changes.Summarizer = before.Settings.Summarizer.ref() != s.setup.Settings.Summarizer.ref()
	return changes
}

// FoundRival takes note of a rival that has shown itself by compacting.
func (s *Store) FoundRival(rival Rival) { s.setup.Rival = rival }

// ModelFound takes in the answer to a lookup, and returns what the user should know about it.
func (s *Store) ModelFound(found protocol.ModelFound) (problems []string) {
	if !s.setup.Loaded {
		return nil
	}
	s.found[found.Model] = found
	s.chooseSummarizer()
	switch wanted := s.setup.Settings.Summarizer; {
	case wanted == nil || wanted.ref() != found.Model:
	case !found.Known && wanted.Shared:
		return []string{wanted.File + ": the model for summaries is not one that Pi knows, so the active model summarizes. Look its name up with /model."}
	case !found.Known:
		return []string{fmt.Sprintf("%s: %s is not a model that Pi knows, so the active model summarizes. Look its name up with /model.", wanted.File, found.Model)}
	case !found.Authorized:
		return []string{fmt.Sprintf("%s: %s has no credentials, so the active model summarizes. Add them with /login.", wanted.File, found.Model)}
	}
	return nil
}

// usable goes by the last lookup, which holds until the next one says otherwise.
func (s *Store) usable(summarizer *Summarizer) *protocol.ModelFound {
	if found := s.found[summarizer.ref()]; summarizer != nil && found.Known && found.Authorized {
		return &found
	}
	return nil
}

// File returns a file as it was last read. One that is missing is empty.
func (s *Store) File(path string) protocol.ConfigFile {
	file, _ := fileAt(s.files, path)
	return file
}

// CappedBesides says that another file caps the threshold in tokens.
func (s *Store) CappedBesides(path string) bool {
	return slices.ContainsFunc(s.files, func(other protocol.ConfigFile) bool {
		alone, _ := load([]protocol.ConfigFile{other}, s.namesake)
		return other.Path != path && alone.top.has(tokensKey) && alone.top[tokensKey].value != NoCap
	})
}

// HasRecord says that the record is on, and with it the pins.
func (s Settings) HasRecord() bool { return s.CarryTokens == nil || *s.CarryTokens > 0 }
