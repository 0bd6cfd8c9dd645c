// Bench compares the extension's strategies with plain Pi. Run it as scripts/bench.
//
// docs/benchmarks.md has the figures. The method is in the documentation of the
// packages replay, recording, traces, questions, timing and local.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/pflag"

	"pi-compact-ahead/test/bench/recording"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/report"
	"pi-compact-ahead/test/bench/timing"
	"pi-compact-ahead/test/console"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

const (
	syntheticPrompts         = 60
	timingRounds, slowRounds = 15, 5
)

func main() {
	if err := run(os.Args[1:]); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	p, err := parseFlags(ctx, args)
	if err != nil {
		return err
	}
	if p.traces != "" {
		return compareTraces(ctx, p)
	}
	if p.local {
		return compareOnLlama(ctx, p)
	}
	if p.replay {
		conversations, err := read(p.files)
		if err != nil {
			return err
		}
		for _, conversation := range conversations {
			if err := compare(ctx, conversation, p); err != nil {
				return err
			}
		}
	}
	if p.screen {
		return scope.Run(ctx, measureScreen)
	}
	if p.time {
		return scope.Run(ctx, func(t scope.T) { measureTime(t, p.beside) })
	}
	return nil
}

// read reads every file before any is played, so that a wrong name costs no time.
func read(files []string) ([]recording.Conversation, error) {
	if len(files) == 0 {
		return []recording.Conversation{recording.Synthetic(syntheticPrompts)}, nil
	}
	var conversations []recording.Conversation
	named := map[string]int{}
	for _, file := range files {
		conversation, err := recording.Read(file)
		if err != nil {
			return nil, err
		}
		for _, line := range conversation.Damaged {
			fmt.Fprintf(os.Stderr, "%s: skipped line %d, which is damaged\n", file, line)
		}
		// Each needs a chart of its own.
		if named[conversation.Name]++; named[conversation.Name] > 1 {
			conversation.Name += fmt.Sprint("-", named[conversation.Name])
		}
		conversations = append(conversations, conversation)
	}
	return conversations, nil
}

func compare(ctx context.Context, conversation recording.Conversation, p plan) error {
	if err := os.MkdirAll(p.out, 0o750); err != nil {
		return err
	}
	fmt.Printf("%s: %s, %s\n", conversation.Name, report.Count(len(conversation.Runs), "prompt"), report.Count(conversation.Requests(), "request"))
	fmt.Println(report.Assumptions(p.setup))

	var results []replay.Result
	for _, strategy := range p.strategies {
		err := scope.Run(ctx, func(t scope.T) {
			bar := console.NewProgress(string(strategy), conversation.Requests())
			defer bar.Close()
			results = append(results, replay.Play(t, conversation, strategy, p.setup, func(request, tokens int) {
				bar.Show(request, console.Thousands(tokens))
			}))
		})
		if err != nil {
			return fmt.Errorf("%s: %w", strategy, err)
		}
	}
	fmt.Printf("\n%s\n", report.Table(results, replay.Hindsight(results[0], p.setup)))
	if p.setup.Questions {
		fmt.Println(report.Questions(results))
	}
	return writeChart(conversation.Name, results, p)
}

func writeChart(name string, results []replay.Result, p plan) error {
	var svg bytes.Buffer
	if err := report.Chart(&svg, name, p.setup.Model.Window, results); err != nil {
		return err
	}
	path, err := filepath.Abs(filepath.Join(p.out, name+".svg"))
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, svg.Bytes(), 0o600); err != nil {
		return err
	}
	fmt.Printf("Chart: %s\n\n", path)
	return nil
}

func measureTime(t scope.T, beside []string) {
	fmt.Print("Timing beside plain Pi, against a scripted model that answers at once\n\n")
	all := []timing.Contender{{Name: "plain Pi"}, {Name: "an empty extension", Empty: true}, {Name: "pi-compact-ahead", Checkout: pi.Root(t)}}
	for _, checkout := range beside {
		all = append(all, timing.Contender{Name: filepath.Base(checkout), Checkout: checkout})
	}
	var rows []timing.Row
	withBar("start-up", timingRounds, func(progress func(int)) { rows = timing.StartUp(t, all, timingRounds, progress) })
	for _, m := range []struct {
		label   string
		measure func(scope.T, []timing.Contender, int, int, func(int)) timing.Row
		sizes   []int
		rounds  int
	}{
		{"entries", timing.BetweenTurns, []int{1000, 10_000}, timingRounds},
		{"entries, opened", timing.Opening, []int{20_000, 80_000}, slowRounds},
		{"MB, masked", timing.Rewriting, []int{1, 10}, slowRounds},
	} {
		for _, size := range m.sizes {
			withBar(fmt.Sprint(size, " ", m.label), m.rounds, func(progress func(int)) {
				rows = append(rows, m.measure(t, all, size, m.rounds, progress))
			})
		}
	}
	fmt.Printf("\n%s", report.Timings(all, append(rows, timing.FileSize(t, all))))
}

func measureScreen(t scope.T) {
	fmt.Print("The terminal interface beside plain Pi's, after 10 and 100 compactions\n\n")
	both := []timing.Contender{{Name: "plain Pi"}, {Name: "pi-compact-ahead", Checkout: pi.Root(t)}}
	var rows []timing.Row
	for _, mode := range []string{"fullscreen", "regular"} {
		withBar(mode, 100, func(progress func(int)) {
			rows = append(rows, timing.Screens(t, both, mode, []int{10, 100}, progress)...)
		})
	}
	fmt.Printf("\n%s", report.Timings(both, rows))
}

func withBar(label string, rounds int, measure func(progress func(round int))) {
	bar := console.NewProgress(label, rounds)
	defer bar.Close()
	measure(func(round int) { bar.Show(round, "") })
}
