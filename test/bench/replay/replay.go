// Package replay plays a recorded conversation through the real Pi and measures what the provider saw.
//
// A client sends the recorded prompts, the scripted provider gives the recorded
// replies, and stand-in tools return the recorded results. Pi builds every
// request, and the provider counts what it is sent. Each prompt ends with its
// number, so that one "continue" cannot pass for all of them. Summaries have
// Pi's headings and keep nothing, so whatever survives a compaction does so by
// construction.
//
// The provider has a prompt cache and reports its use. It speaks Anthropic's
// protocol, which bills writes, or chat completions where the price list has no
// price for them. Pi sees the prices and the cache's lifetime on the model.
//
// # What is counted
//
//   - Waits: times that Pi stood still for a summary. The two summaries that Pi
//     makes of a split turn are one wait.
//   - Prompts refused: those that Pi turned away. Each is sent the moment that
//     the run before it settles.
//   - Peak and mean context: tokens in the agent's requests, tools included.
//   - Compactions: those that a later request shows.
//   - Summaries paid for: every request for one, used or not.
//   - Cost: dollars at list prices for every request, from the tokens that the
//     provider read from its cache, wrote to it and put out. Pi's cache warming
//     counts, and a discarded or aborted summary is paid in full.
//   - Cost that Pi shows: Pi's own total, which lacks the requests that were
//     interrupted or aborted.
//   - Estimated by savings: /auto-compact savings is run at the end of each
//     strategy's replay, and this is the estimate furthest from the cost that Pi
//     shows. It needs --reread 15K and the usual summaries, which savings assumes.
//   - Loss at the worst ending: the most that a strategy had spent beyond plain
//     Pi after any request, and the ratio then.
//   - User's messages kept: prompts that are whole in the last request, apart
//     from the body of a skill. A clipped one does not count.
//   - Edited files kept: paths given to edit or write that the last request still
//     has, in the call itself or in a file list.
//   - Reused names kept: of the paths and identifiers that the 40 calls after each
//     compaction use, and that only the compacted messages held, those that are in
//     the summary or the record. The scripted summaries hold none.
//
// # Pauses and reading again
//
// With --pauses, Pi and the provider share a clock that jumps ahead by the
// recorded time: while Pi is idle before a prompt, and inside a tool call within
// a run. It stops at each timer that falls due and lets the requests that follow
// finish, so Pi's cache warming and an extension's timers act as they would. A
// summary then takes a minute at most.
//
// With --reread, the first reply after a compaction that calls tools calls one
// more. Its result stays in the context.
//
// # Hindsight
//
// [Hindsight] is the least that any timing of compactions could have cost. A
// dynamic programme tries a compaction before every request, with no floor, on
// the same prices, window, pauses and reading again: see package hindsight.
//
// # What a replay cannot show
//
//   - The replies are fixed. A real model that has lost something may read more
//     or less again than --reread says.
//   - A wait under settle counts even where the user's pause would have hidden it.
//   - The system prompt is Pi's bare one, and the stand-in tools have shorter
//     descriptions than the real ones.
//   - A background summary races the agent, so a compaction can move by a turn
//     from one run to the next.
package replay

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/bench/recording"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Strategy is one of the extension's strategies, or [Plain].
type Strategy string

// Plain is Pi without the extension.
const Plain Strategy = "plain Pi"

// bareSystem is about the tokens of Pi's own system prompt, with a stand-in tool.
const bareSystem = 700

// Setup is what all strategies in a comparison have in common.
type Setup struct {
	Model           price.Model
	CharsPerToken   float64
	SummaryTurns    int // how long a summary takes
	SummaryTokens   int // and how long it is
	SummaryGrowth   int // and how much longer at each update
	SummaryThinking int // what the model thinks before it
	System          int // the tokens to fill the system prompt up to
	Reread          int // the tokens that the model reads again after each compaction
	Keep            int // Pi's keepRecentTokens, or 0 for its default
	// Pauses lets the recorded time pass between requests.
	Pauses bool
	// NoWarming turns Pi's cache warming off.
	NoWarming bool
	// LadderReady is the model's verdict at the ladder's second pass.
	LadderReady bool
	// Questions asks for the conversation's facts once it has been played and measured.
	Questions bool
	// Config is auto-compact.json, apart from the strategy.
	Config map[string]any
}

// Play replays conversation under a strategy. It tells progress of each request and its size.
func Play(t scope.T, conversation recording.Conversation, strategy Strategy, setup Setup, progress func(request, tokens int)) Result {
	t.Helper()
	stage := newStage(conversation, setup)
	model := &actor{setup: setup, clock: clock.Start(t), progress: progress, played: map[int]turn{}}
	server := provider.Start(t, provider.Config{
		Models:        []provider.Model{scripted(setup.Model)},
		Now:           model.clock.Now,
		CharsPerToken: setup.CharsPerToken,
		Summarizer:    model.summarize,
	})
	model.server = server
	options := options(t, server, stage, strategy, setup)
	if setup.Pauses {
		model.clock.Install(&options)
	}
	agent := pi.Start(t, options)

	result := Result{Strategy: strategy}
	for _, run := range stage.runs {
		for _, note := range run.notes {
			agent.Slash(fmt.Sprint("/replay-note ", note))
		}
		if pause := run.turns[0].pause; pause > 0 {
			clock.Pause(agent, pause)
		}
		server.SetAgent(model.script(run))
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
	result.Shown = agent.Do(pi.Command{"type": "get_session_stats"}).Get("cost").Float()
	if strategy != Plain && setup.assumedBySavings() && setup.Model.Prices.Input > 0 {
		result.estimates = askSavings(agent)
	}
	file := agent.SessionFile()
	agent.Close()

	log := server.Log()
	if invalid := log.With(provider.Invalid); len(invalid) > 0 {
		t.Fatalf("%s sent a malformed request: %v", strategy, invalid[0])
	}
	result.measure(log, stage, setup.Model.Prices)
	result.bill = billOf(log.Where(accepted), model.played, setup.CharsPerToken)
	if setup.Questions {
		// Another Pi answers them, so they are in none of the figures above.
		agent.Home.Options.NoControls = false
		resumed := agent.Home.Start("--session", file)
		result.Questions = questions.Ask(t, resumed, server, questions.From(asPlayed(conversation, stage)))
		resumed.Close()
	}
	return result
}

// asPlayed is the conversation with its prompts as they were sent.
func asPlayed(conversation recording.Conversation, stage *stage) recording.Conversation {
	conversation.Runs = slices.Clone(conversation.Runs)
	for i, run := range stage.runs {
		conversation.Runs[i].Prompt.Text = ownWords(run.prompt)
	}
	return conversation
}

func options(t scope.T, server *provider.Server, stage *stage, strategy Strategy, setup Setup) pi.Options {
	t.Helper()
	options := pi.Options{
		Provider:   server,
		NoControls: true,
		Extensions: map[string]string{"props.ts": propsExtension},
		AgentFiles: map[string]string{"auto-compact.json": encode(t, setup.configFor(strategy)), "models.json": encode(t, modelsFile(server, setup.Model))},
		HomeFiles:  map[string]string{"props.json": encode(t, stage.props)},
		// No recorded command may run for real, even if the stand-ins fail to load.
		Args: []string{"--no-builtin-tools", "--no-extensions"},
	}
	options.Settings = map[string]any{}
	if padding := setup.System - bareSystem; padding > 0 {
		options.AgentFiles["APPEND_SYSTEM.md"] = server.Filler(padding)
	}
	if setup.NoWarming {
		options.Settings["cacheWarming"] = "off"
	}
	if setup.Keep > 0 {
		options.Settings["compaction"] = map[string]any{"keepRecentTokens": setup.Keep}
	}
	if strategy != Plain {
		options.Extension = pi.Root(t)
	}
	return options
}

func (s Setup) configFor(strategy Strategy) map[string]any {
	config := map[string]any{}
	maps.Copy(config, s.Config)
	config["strategy"] = strategy
	return config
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
