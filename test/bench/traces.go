package main

import (
	"context"
	"fmt"
	"math"

	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/report"
	"pi-compact-ahead/test/bench/traces"
	"pi-compact-ahead/test/console"
	"pi-compact-ahead/test/scope"
)

// tolerance is how far the model of Pi may be from the real one.
const tolerance = 0.03

func compareTraces(ctx context.Context, p plan) error {
	all, err := traces.Read(p.traces)
	if err != nil {
		return err
	}
	fmt.Printf("%s, against the tests' model of Pi\n%s\n", report.Count(len(all), "conversation"), report.Assumptions(p.setup))
	fmt.Println(traces.Compare(all, p.strategies, p.setup))
	if p.check == 0 {
		return nil
	}
	return checkTraces(ctx, traces.Sample(all, p.check), p)
}

// checkTraces fails if the real Pi's bill for any of them is beyond the tolerance.
func checkTraces(ctx context.Context, sample []traces.Trace, p plan) error {
	const format = "%-14s%6s  %-10s%9s%9s%9s%14s\n"
	fmt.Printf("Without pauses, beside the real Pi\n\n"+format, "", "Peak", "", "Model", "Real", "Off by", "Compactions")
	setup, worst := p.setup, 0.0
	setup.Pauses = false
	for _, trace := range sample {
		setup.System = trace.System
		for _, strategy := range p.strategies {
			var played replay.Result
			err := scope.Run(ctx, func(t scope.T) {
				played = replay.Play(t, trace.Conversation(setup.CharsPerToken), strategy, setup, func(int, int) {})
			})
			if err != nil {
				return fmt.Errorf("%s, %s: %w", trace.ID, strategy, err)
			}
			modelled := traces.Play(trace.Spoken(), strategy, setup)
			off := modelled.Cost.Total()/played.Cost.Total() - 1
			worst = max(worst, math.Abs(off))
			fmt.Printf(format, trace.ID, console.Thousands(trace.Peak()), strategy,
				fmt.Sprintf("$%.2f", modelled.Cost.Total()), fmt.Sprintf("$%.2f", played.Cost.Total()),
				fmt.Sprintf("%+.1f%%", 100*off), fmt.Sprint(modelled.Compactions, " and ", played.Compactions))
		}
	}
	if worst > tolerance {
		return fmt.Errorf("the model of Pi is off by up to %.1f%%, which is over %g%%", 100*worst, 100*tolerance)
	}
	return nil
}
