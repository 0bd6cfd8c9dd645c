package config

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// Server is what kind of machine runs the active model.
type Server int

// The kinds. A loopback address tells nothing, since proxies to hosted models have one too.
const (
	Hosted  Server = iota
	Local          // tokens are free there, and time is not
	Unheard        // it may be local, and its first answer will tell
)

var (
	localProviders = []string{"llama.cpp", "ollama", "lmstudio"}
	// localPorts are Ollama's and LM Studio's by default.
	localPorts = []int{11434, 1234}
)

func isLocalProvider(name string) bool { return slices.Contains(localProviders, strings.ToLower(name)) }

// serverOf goes by what the host has seen, and not by the user's settings.
func serverOf(event protocol.Configured) Server {
	switch wire := event.Wire; {
	case isLocalProvider(event.Model.Provider), slices.Contains(localPorts, wire.Port), wire.Server != nil && *wire.Server == "llama.cpp":
		return Local
	case wire.Server == nil && wire.Port != 0 && wire.API == protocol.Completions && event.Prices.Base == protocol.Rates{}:
		return Unheard
	default:
		return Hosted
	}
}

// defaultBackground waits for idleness only where a summary would take the slot that the agent needs.
func (c Config) defaultBackground(agentProvider, summaryProvider string) Background {
	if strings.EqualFold(agentProvider, summaryProvider) && (c.local || isLocalProvider(agentProvider)) {
		return Idle
	}
	return Overlap
}

// OneSlot says that a summary would take the server's only slot from the agent, or the memory that its slots share.
func (s *Setup) OneSlot() bool {
	if s.Summarizer == nil {
		return s.Settings.FallbackBackground == Idle
	}
	return s.Settings.Background == Idle
}

// TakesTurns says that no summary may run beside the agent's requests, for now.
func (s *Setup) TakesTurns() bool {
	return s.OneSlot() || (s.Server == Unheard && s.SummaryModel().Provider == s.Model.Provider)
}

// FreeCache says that the server keeps the last request for as long as no other comes, and bills nothing.
func (s *Setup) FreeCache() bool { return s.Server == Local && s.Prices.Base == protocol.Rates{} }
