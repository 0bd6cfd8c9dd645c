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
	Pi       PiSettings
	Prices   protocol.Prices
	// CacheLifetimeMs is how long the provider keeps a request in its cache after the last use.
	CacheLifetimeMs int64
	// Warming is empty where Pi does not warm this model's cache.
	Warming protocol.Warming
	// Summarizer is the configured model once Pi has it ready for use. Without it, the active model summarizes.
	Summarizer *protocol.ModelFound
	Rival      Rival
}

// PiSettings are Pi's own compaction settings.
type PiSettings struct {
	Enabled       bool
	Reserve, Keep tokens.Count
}

// SummaryModel is the model that writes our summaries.
func (s *Setup) SummaryModel() protocol.ModelRef {
	if s.Summarizer != nil {
		return s.Summarizer.Model
	}
	return s.Model
}

// OneSlot says that a summary would take the server's only slot from the agent.
func (s *Setup) OneSlot() bool {
	if s.Summarizer == nil {
		return s.Settings.FallbackBackground == Idle
	}
	return s.Settings.Background == Idle
}

// Store owns the Setup. The zero Store has loaded nothing.
type Store struct {
	files  []protocol.ConfigFile
	config Config
	// namesake says that another extension has a command /auto-compact too.
	namesake bool
	setup    Setup
}

// Changes says how a configuration differs from the one before.
type Changes struct {
	Model, Summarizer bool
	// Problems are the mistakes in files that have changed.
	Problems []string
	// Lookup is a summarizer that the host must find before it can be used.
	Lookup *protocol.ModelRef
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
	}
	before := s.setup
	s.setup = Setup{
		Loaded: true, Host: event.Host, Model: event.Model, Wire: event.Wire, Rival: before.Rival,
		Settings: s.config.For(event.Model.Provider, event.Model.ID),
		Prices:   event.Prices, CacheLifetimeMs: cacheLifetimeMs(event), Warming: event.Warming,
		Pi: PiSettings{
			Enabled: event.Pi.Enabled,
			Reserve: tokens.Counted(event.Pi.ReserveTokens), Keep: tokens.Counted(event.Pi.KeepRecentTokens),
		},
	}
	switch {
	case slices.Contains(event.Commands, "auto-compact-status:2"): // Pi numbers a command that two extensions register.
		s.setup.Rival = ThresholdRival
	case slices.ContainsFunc(event.Packages, func(source string) bool { return strings.Contains(source, string(DoomPiRival)) }):
		s.setup.Rival = DoomPiRival
	}

	summarizer := s.setup.Settings.Summarizer
	if summarizer != nil {
		changes.Lookup = new(summarizer.ref())
	}
	changes.Model = before.Model != event.Model
	changes.Summarizer = before.Settings.Summarizer.ref() != summarizer.ref()
	if !changes.Summarizer {
		s.setup.Summarizer = before.Summarizer // It stays in use until the lookup says otherwise.
	}
	return changes
}

// FoundRival takes note of a rival that has shown itself by compacting.
func (s *Store) FoundRival(rival Rival) { s.setup.Rival = rival }

// ModelFound takes in the answer to a lookup, and returns what the user should know about it.
func (s *Store) ModelFound(found protocol.ModelFound) (problems []string) {
	wanted := s.setup.Settings.Summarizer
	if wanted == nil || wanted.ref() != found.Model {
		return nil
	}
	s.setup.Summarizer = nil
	switch {
	case !found.Known && wanted.Shared:
		return []string{wanted.File + ": the model for summaries is not one that Pi knows, so the active model summarizes. Look its name up with /model."}
	case !found.Known:
		return []string{fmt.Sprintf("%s: %s is not a model that Pi knows, so the active model summarizes. Look its name up with /model.", wanted.File, found.Model)}
	case !found.Authorized:
		return []string{fmt.Sprintf("%s: %s has no credentials, so the active model summarizes. Add them with /login.", wanted.File, found.Model)}
	}
	s.setup.Summarizer = &found
	// Pi trusts a project without asking when it has no resources of Pi's own.
	if wanted.Project && wanted.Provider != s.setup.Model.Provider {
		return []string{fmt.Sprintf("%s sends this conversation to another provider for summaries: %s. If you do not want that, remove the model from that file.", wanted.File, found.Model)}
	}
	return nil
}

func (s *Summarizer) ref() protocol.ModelRef {
	if s == nil {
		return protocol.ModelRef{}
	}
	return protocol.ModelRef{Provider: s.Provider, ID: s.ID}
}

// HasRecord says that the record is on, and with it the pins.
func (s Settings) HasRecord() bool { return s.CarryTokens == nil || *s.CarryTokens > 0 }
