// Package replay plays a recorded conversation through the real Pi and measures what the provider saw.
package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-compact-ahead/test/bench/recording"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Strategy is one of the extension's strategies, or [Plain].
type Strategy string

// Plain is Pi without the extension.
const Plain Strategy = "plain Pi"

// Setup is what all strategies in a comparison have in common.
type Setup struct {
	Window        int
	CharsPerToken float64
	SummaryTurns  int // how long a summary takes
	SummaryTokens int // and how long it is
	// LadderReady is the model's verdict at the ladder's second pass.
	LadderReady bool
	// Config is auto-compact.json, apart from the strategy.
	Config map[string]any
}

// Play replays conversation under a strategy. It tells progress of each request and its size.
func Play(t scope.T, conversation recording.Conversation, strategy Strategy, setup Setup, progress func(request, tokens int)) Result {
	t.Helper()
	stage := newStage(conversation)
	server := provider.Start(t, provider.Config{
		Models:        []provider.Model{{Window: setup.Window}},
		CharsPerToken: setup.CharsPerToken,
		Summarizer:    setup.summarizer(),
	})
	agent := pi.Start(t, options(t, server, stage, strategy, setup))

	result := Result{Strategy: strategy}
	for _, run := range stage.runs {
		for _, note := range run.notes {
			agent.Slash(fmt.Sprint("/replay-note ", note))
		}
		server.SetAgent(run.script(progress))
		prompt := agent.Send(run.command)[0]
		if !prompt.Response().Success {
			result.Refused++
			// As a user would, try again once Pi is free.
			awaitCompaction(agent)
			prompt = agent.Send(run.command)[0]
		}
		prompt.Settled()
		if server.Log().Agent().Last().Outcome == provider.Overflow {
			result.Overflowed++
		}
	}
	result.Warnings = warnings(agent)
	agent.Close()

	log := server.Log()
	if invalid := log.With(provider.Invalid); len(invalid) > 0 {
		t.Fatalf("%s sent a malformed request: %v", strategy, invalid[0])
	}
	result.measure(log, stage)
	return result
}

// summarizer keeps nothing, so whatever survives a compaction does so by construction.
func (s Setup) summarizer() provider.Script {
	summary := provider.Slow(s.SummaryTurns, provider.Padded(s.SummaryTokens, provider.KeepNothing))
	withVerdict := provider.Prefixed(fmt.Sprintf("<shouldCompact>%t</shouldCompact>", s.LadderReady), summary)
	return func(r provider.Request) provider.Reply {
		if strings.Contains(r.SummaryPrompt().Instructions, "<shouldCompact>") {
			return withVerdict(r)
		}
		return summary(r)
	}
}

func options(t scope.T, server *provider.Server, stage *stage, strategy Strategy, setup Setup) pi.Options {
	t.Helper()
	config := map[string]any{}
	maps.Copy(config, setup.Config)
	config["strategy"] = strategy
	options := pi.Options{
		Provider:   server,
		NoControls: true,
		Extensions: map[string]string{"props.ts": propsExtension},
		AgentFiles: map[string]string{"auto-compact.json": encode(t, config)},
		HomeFiles:  map[string]string{"props.json": encode(t, stage.props)},
		// No recorded command may run for real, even if the stand-ins fail to load.
		Args: []string{"--no-builtin-tools", "--no-extensions"},
	}
	if strategy != Plain {
		options.Extension = pi.Root(t)
	}
	return options
}

func encode(t scope.T, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	scope.Must(t, err)
	return string(encoded)
}

func awaitCompaction(agent *pi.Pi) {
	position := agent.Position()
	if agent.State().Get("isCompacting").Bool() {
		agent.AwaitEvent(position, "compaction_end")
	}
}

func warnings(agent *pi.Pi) []string {
	texts := agent.ExtensionErrors()
	for _, notice := range agent.Notices() {
		if notice.Level != "info" {
			texts = append(texts, notice.Text)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}
