// Package timing measures what the extension adds to Pi's own time.
//
// The contenders take turns, round after round, so that a busy machine slows
// them alike. The provider answers at once, so every millisecond is Pi's.
//
// Pi runs in RPC mode with warm compile caches, and each figure is the median of
// 15 rounds, or of 5 for the slow measures. An empty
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
//   - A masked prompt: from sending it to the arrival of its request, with a context hook
//     that masks a word in each line. The hook runs in plain Pi too.
//   - File: the conversation's size after 30 prompts, with a hook that adds 5K tokens to each.
//   - 100 keys: the main thread's processor time for as many keystrokes, each with its redraw, under tmux at 120×40.
//     Each compaction follows 48 reads, 48 writes and their prose, about 900 rows.
//   - Heap: what JavaScript's objects take then, after a garbage collection.
package timing

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

const usualWindow = 200_000

// Contender is Pi with the extension in a checkout, or without one.
type Contender struct {
	Name, Checkout string
	// Empty loads an extension that does nothing.
	Empty bool
}

// Row is one measure, with a value for each contender.
type Row struct {
	Name, Unit string
	Values     []float64
}

func medians(name string, times [][]time.Duration) Row {
	row := Row{Name: name, Unit: "ms"}
	for _, durations := range times {
		row.Values = append(row.Values, slices.Sorted(slices.Values(durations))[len(durations)/2].Seconds()*1000)
	}
	return row
}

// takeTurns calls measure for each contender in each round, beginning with another each time.
func takeTurns(contenders, rounds int, progress func(round int), measure func(contender int) []time.Duration) [][]time.Duration {
	times := make([][]time.Duration, contenders)
	for round := range rounds {
		for i := range contenders {
			c := (i + round) % contenders
			times[c] = append(times[c], measure(c)...)
		}
		progress(round + 1)
	}
	return times
}

func (c Contender) home(t scope.T, window int, extensions map[string]string) *pi.Home {
	if c.Empty {
		extensions = maps.Collect(maps.All(extensions))
		extensions["empty.ts"] = "export default function (): void {}"
	}
	server := provider.Start(t, provider.Config{Models: []provider.Model{{Window: window}}})
	return pi.NewHome(t, pi.Options{Provider: server, NoControls: true, Extension: c.Checkout, Extensions: extensions})
}

// warmHomes has a home for each contender, with its compile caches filled.
func warmHomes(t scope.T, contenders []Contender) (homes []*pi.Home) {
	for _, c := range contenders {
		homes = append(homes, c.home(t, usualWindow, nil))
		launch(homes[len(homes)-1])
	}
	return homes
}

// StartUp measures the time from starting Pi until it answers a command, and
// until it has also answered a prompt sent at that moment.
func StartUp(t scope.T, contenders []Contender, rounds int, progress func(round int)) []Row {
	homes, answered := warmHomes(t, contenders), make([][]time.Duration, len(contenders))
	ready := takeTurns(len(homes), rounds, progress, func(c int) []time.Duration {
		untilReady, untilAnswered := launch(homes[c])
		answered[c] = append(answered[c], untilAnswered)
		return []time.Duration{untilReady}
	})
	return []Row{medians("Start-up", ready), medians("Start-up and a first answer", answered)}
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
func BetweenTurns(t scope.T, contenders []Contender, entries, rounds int, progress func(round int)) Row {
	var agents []*pi.Pi
	for _, c := range contenders {
		home := c.home(t, usualWindow, nil)
		home.WriteProjectFile("long.jsonl", longConversation(t, home, entries, false))
		agent := home.Start("--session", "long.jsonl")
		defer agent.Close()
		if opened := len(agent.Entries()); opened < entries {
			t.Fatalf("Pi opened %d of %d entries", opened, entries)
		}
		gaps(agent)
		agents = append(agents, agent)
	}
	times := takeTurns(len(agents), rounds, progress, func(c int) []time.Duration { return gaps(agents[c]) })
	return medians(fmt.Sprintf("Between turns, %d entries", entries), times)
}

// gaps runs a short task and returns the pauses between its requests.
func gaps(agent *pi.Pi) []time.Duration {
	const reads, tokens = 6, 50
	server := agent.Home.Options.Provider
	before := len(server.Log().Agent())
	agent.Prompt(provider.Task(fmt.Sprint("t", before), reads, tokens))
	requests := server.Log().Agent()[before:]
	var pauses []time.Duration
	for i := 1; i < len(requests); i++ {
		pauses = append(pauses, requests[i].Arrived.Sub(requests[i-1].Ended))
	}
	return pauses
}
