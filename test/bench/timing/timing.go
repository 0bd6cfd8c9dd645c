// Package timing measures what the extension adds to Pi's own time.
//
// The contenders take turns, round after round, so that a busy machine slows
// them alike. The provider answers at once, so every millisecond is Pi's.
//
// Pi runs in RPC mode with warm compile caches, and each figure is the median of
// 15 rounds, or of 5 for a first answer in a long conversation. An empty
// extension shows the price of loading any extension.
//
//   - Start-up: from starting the process to Pi's answer to a first command.
//   - Start-up and a first answer: from starting the process to the answer to a prompt that is
//     sent the moment Pi is up. This includes starting the module, which otherwise
//     happens while the user types.
//   - Between turns: from a reply that calls a tool to the next request. The
//     conversation opens with that many entries and about 20K of context after a
//     compaction, and stays below the threshold.
//   - First answer: from a prompt to the end of its run. It is sent the moment that
//     Pi has opened a conversation of that many entries, compacted by the extension.
package timing

import (
	"fmt"
	"slices"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Row is one measure, as a median for each contender.
type Row struct {
	Name string
	// Empty is Pi with an extension that does nothing: the price of loading any.
	Plain, Empty, Ours time.Duration
}

type contender int

const (
	plain contender = iota
	empty
	ours
	contenders
)

type samples [contenders][]time.Duration

func (s *samples) row(name string) Row {
	return Row{Name: name, Plain: median(s[plain]), Empty: median(s[empty]), Ours: median(s[ours])}
}

func median(durations []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(durations))[len(durations)/2]
}

// inTurn calls measure for each contender, beginning with another each round.
func inTurn(round int, measure func(contender)) {
	for i := range contenders {
		measure((i + contender(round)) % contenders)
	}
}

func (c contender) home(t scope.T) *pi.Home {
	options := pi.Options{
		Provider:   provider.Start(t, provider.Config{Models: []provider.Model{{Window: 200_000}}}),
		NoControls: true,
	}
	if c == empty {
		options.Extensions = map[string]string{"empty.ts": "export default function (): void {}"}
	}
	if c == ours {
		options.Extension = pi.Root(t)
	}
	return pi.NewHome(t, options)
}

// StartUp measures the time from starting Pi until it answers a command, and
// until it has also answered a prompt sent at that moment.
func StartUp(t scope.T, rounds int, progress func(round int)) []Row {
	var homes [contenders]*pi.Home
	for c := range contenders {
		homes[c] = c.home(t)
		launch(homes[c]) // fills the compile caches
	}
	var ready, answered samples
	for round := range rounds {
		inTurn(round, func(c contender) {
			untilReady, untilAnswered := launch(homes[c])
			ready[c], answered[c] = append(ready[c], untilReady), append(answered[c], untilAnswered)
		})
		progress(round + 1)
	}
	return []Row{ready.row("Start-up"), answered.row("Start-up and a first answer")}
}

func launch(home *pi.Home) (untilReady, untilAnswered time.Duration) {
	start := time.Now()
	agent := home.Start()
	untilReady = time.Since(start)
	agent.Prompt("Hello")
	untilAnswered = time.Since(start)
	agent.Close()
	return untilReady, untilAnswered
}

// BetweenTurns measures the time from a reply to the next request, in a
// conversation that opens with that many entries and is below the threshold.
func BetweenTurns(t scope.T, entries, rounds int, progress func(round int)) Row {
	var agents [contenders]*pi.Pi
	for c := range contenders {
		home := c.home(t)
		home.WriteProjectFile("long.jsonl", longConversation(t, home, entries, false))
		agents[c] = home.Start("--session", "long.jsonl")
		if opened := len(agents[c].Entries()); opened < entries {
			t.Fatalf("Pi opened %d of %d entries", opened, entries)
		}
		gaps(agents[c], "warm")
	}
	var between samples
	for round := range rounds {
		inTurn(round, func(c contender) { between[c] = append(between[c], gaps(agents[c], fmt.Sprint(round))...) })
		progress(round + 1)
	}
	for _, agent := range agents {
		agent.Close()
	}
	return between.row(fmt.Sprintf("Between turns, %d entries", entries))
}

// gaps runs a short task and returns the pauses between its requests.
func gaps(agent *pi.Pi, name string) []time.Duration {
	const reads, tokens = 6, 50
	server := agent.Home.Options.Provider
	before := len(server.Log().Agent())
	agent.Prompt(provider.Task(name, reads, tokens))
	requests := server.Log().Agent()[before:]
	var pauses []time.Duration
	for i := 1; i < len(requests); i++ {
		pauses = append(pauses, requests[i].Arrived.Sub(requests[i-1].Ended))
	}
	return pauses
}
