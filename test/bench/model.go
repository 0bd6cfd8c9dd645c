package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/scope"
)

// modelFlags name a model of Pi's catalogue, and what to change in it.
type modelFlags struct {
	name, window string
	prices       []float64
	lifetime     time.Duration
}

func (f *modelFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.name, "model", "", "take prices, window and cache lifetime from `PROVIDER/ID` in Pi's catalogue (default Pi's default model)")
	flags.StringVar(&f.window, "window", "", "another window, in `tokens`, such as 200K")
	flags.Float64SliceVar(&f.prices, "prices", nil, "other prices, without steps, as `IN,OUT,READ,WRITE` in dollars a million tokens, such as 4,20,0.2,5")
	flags.Lookup("prices").DefValue = ""
	flags.DurationVar(&f.lifetime, "cache-lifetime", 0, "another `lifetime` for the cache, such as 1h; Pi warms the cache only if its catalogue has one (default the model's, or 5m)")
}

func (f *modelFlags) resolve(ctx context.Context) (price.Model, error) {
	var model price.Model
	if err := scope.Run(ctx, func(t scope.T) { model = price.LookUp(t, f.name) }); err != nil {
		return model, fmt.Errorf("--model %s: %w", f.name, err)
	}
	return model, errors.Join(f.setWindow(&model), f.setPrices(&model), f.setLifetime(&model))
}

func (f *modelFlags) setWindow(model *price.Model) error {
	if f.window == "" {
		return nil
	}
	var ok bool
	if model.Window, ok = parseTokens(f.window); !ok {
		return fmt.Errorf("--window %s: use a count of tokens from 1K, such as 128000 or 1M", f.window)
	}
	return nil
}

func (f *modelFlags) setPrices(model *price.Model) error {
	if f.prices == nil {
		return nil
	}
	invalid := func(dollars float64) bool { return !(dollars >= 0 && dollars <= 1e6) }
	if len(f.prices) != 4 || slices.ContainsFunc(f.prices, invalid) {
		return errors.New("--prices: use four prices, for input, output, cache reads and cache writes, such as 4,20,0.2,5")
	}
	model.Prices = price.List{Rates: price.Rates{Input: f.prices[0], Output: f.prices[1], CacheRead: f.prices[2], CacheWrite: f.prices[3]}}
	return nil
}

func (f *modelFlags) setLifetime(model *price.Model) error {
	if f.lifetime == 0 {
		return nil
	}
	if f.lifetime < time.Minute {
		return fmt.Errorf("--cache-lifetime %s: use a minute or more, such as 5m or 1h", f.lifetime)
	}
	model.CacheLifetime = f.lifetime
	return nil
}
