package policy

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

// The extensions that this one replaces.
const (
	thresholdPackage = "pi-auto-compact-threshold"
	doomPiPackage    = "doompi-autocompact"
)

// setup is what the user and the host have chosen.
type setup struct {
	done     bool
	host     protocol.Host
	model    protocol.ModelRef
	pi       protocol.PiSettings
	settings config.Settings
	// summarizer is nil for the active model.
	summarizer *protocol.ModelFound
	// recallActive says that the model can call the recall tool.
	recallActive bool
	// rival is another extension that compacts early.
	rival string
}

func (m *Machine) configure(event protocol.Configured) {
	m.loadConfig(event.Files)
	before := m.setup
	m.setup = setup{
		done: true, host: event.Host, model: event.Model, pi: event.Pi, rival: before.rival,
		settings: m.config.For(event.Model.Provider, event.Model.ID),
	}
	m.setup.pi.ReserveTokens = protocol.Bounded(event.Pi.ReserveTokens)
	m.setup.pi.KeepRecentTokens = protocol.Bounded(event.Pi.KeepRecentTokens)

	settings := m.setup.settings
	m.checkRecall(event.Tools)
	if rival := findRival(event); rival != "" {
		m.foundRival(rival)
	}
	if settings.Summarizer != nil {
		m.emit(protocol.FindModel{Model: refOf(settings.Summarizer)})
	}
	if before.model != event.Model {
		m.crossing = armed
	}
	if before.model != event.Model || refOf(before.settings.Summarizer) != refOf(settings.Summarizer) {
		m.cycle.tries = tries{}
	}
	if m.job != nil && !m.wanted(m.job.by) {
		m.cancelJob("turned off")
	}
}

// loadConfig parses the files only when they have changed, since they come again before every run.
func (m *Machine) loadConfig(files []protocol.ConfigFile) {
	if reflect.DeepEqual(files, m.files) {
		return
	}
	var problems []string
	m.config, problems = config.Load(files)
	m.files = files
	for _, problem := range problems {
		m.warnOnce(problem, problem)
	}
}

func refOf(summarizer *config.Summarizer) protocol.ModelRef {
	if summarizer == nil {
		return protocol.ModelRef{}
	}
	return protocol.ModelRef{Provider: summarizer.Provider, ID: summarizer.ID}
}

func (m *Machine) modelFound(found protocol.ModelFound) {
	wanted := m.setup.settings.Summarizer
	if wanted == nil || refOf(wanted) != found.Model {
		return
	}
	if !found.Known || !found.Authorized {
		problem := "is not a model that Pi knows"
		if found.Known {
			problem = "has no credentials"
		}
		text := fmt.Sprintf("%s: %s %s, so the active model summarizes.", wanted.File, found.Model, problem)
		m.warnOnce(text, text)
		return
	}
	m.setup.summarizer = &found
	// Pi trusts a project without asking when it has no resources of Pi's own.
	if wanted.Project && wanted.Provider != m.setup.model.Provider {
		text := fmt.Sprintf("%s sends this conversation to another provider for summaries: %s.", wanted.File, found.Model)
		m.warnOnce(text, text)
	}
}

func (m *Machine) summarizerModel() protocol.ModelRef {
	if m.setup.summarizer != nil {
		return m.setup.summarizer.Model
	}
	return m.setup.model
}

func findRival(event protocol.Configured) string {
	// Pi numbers a command that two extensions register.
	if slices.Contains(event.Commands, "auto-compact-status:2") {
		return thresholdPackage
	}
	if slices.ContainsFunc(event.Packages, func(source string) bool { return strings.Contains(source, doomPiPackage) }) {
		return doomPiPackage
	}
	return ""
}

func (m *Machine) foundRival(name string) {
	m.setup.rival, m.cycle.request = name, nil
	m.cancelJob("turned off")
	m.warnOnce("rival", name+" is also installed, so compacting is left to it. Remove it: pi-compact-ahead does all that it does.")
}

// standingDown says why we leave compacting to Pi, or is empty.
func (m *Machine) standingDown() string {
	settings := m.setup.settings
	switch {
	case !m.setup.done || m.closed:
		return "off"
	case m.setup.rival != "":
		return "off, " + m.setup.rival + " is installed"
	case m.branch.Off:
		return "off for this conversation"
	case !settings.Enabled:
		return "off in " + settings.DisabledIn
	case settings.ExcludedBy != "":
		return fmt.Sprintf("off, %s is excluded by %q", m.setup.model, settings.ExcludedBy)
	case !m.setup.pi.Enabled:
		return "off, because Pi's compaction.enabled is off"
	case settings.Strategy != config.Ladder && m.limits().threshold >= m.window:
		return stateBelowFloor
	default:
		return ""
	}
}
