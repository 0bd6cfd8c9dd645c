package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"pi-compact-ahead/test/bench/local"
	"pi-compact-ahead/test/console"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

func compareOnLlama(ctx context.Context, p plan) error {
	program, err := local.Install(ctx, p.out)
	if err != nil {
		return err
	}
	var root string
	if err := scope.Run(ctx, func(t scope.T) { root = pi.Root(t) }); err != nil {
		return err
	}
	type contender struct{ name, checkout string }
	all := []contender{{"plain Pi", ""}, {"pi-compact-ahead", root}}
	for _, checkout := range p.beside {
		all = append(all, contender{filepath.Base(checkout), checkout})
	}

	fmt.Printf("Tokens as llama-server %s counts them, with nothing set. The model's words are scripted. This takes some minutes.\n", local.Build)
	scope.Silence = time.Hour // A busy machine takes minutes to read one context.
	// Nothing is timed, so all can run at once.
	results, failures := make([]local.Result, len(local.Setups)*len(all)), make([]error, len(local.Setups)*len(all))
	var plays sync.WaitGroup
	for i := range results {
		setup, c := local.Setups[i/len(all)], all[i%len(all)]
		plays.Go(func() {
			if err := scope.Run(ctx, func(t scope.T) { results[i] = local.Play(t, program, setup, c.checkout) }); err != nil {
				failures[i] = fmt.Errorf("%s, %s: %w", setup.Name, c.name, err)
			}
		})
	}
	plays.Wait()

	const format = "%-30s%14s%14s%13s%8s\n"
	beside := func(tokens, plain int) string {
		return fmt.Sprintf("%s %.2f×", console.Thousands(tokens), float64(tokens)/float64(plain))
	}
	for i, result := range results {
		plain := i - i%len(all)
		if i == plain {
			fmt.Printf("\n"+format, local.Setups[i/len(all)].Name, "Processed", "Waited for", "Compactions", "Failed")
		}
		if failures[i] == nil && failures[plain] == nil {
			fmt.Printf(format, "  "+all[i%len(all)].name, beside(result.Processed, results[plain].Processed),
				beside(result.Waited, results[plain].Waited), strconv.Itoa(result.Compactions), strconv.Itoa(result.Failed))
		}
	}
	return errors.Join(failures...)
}
