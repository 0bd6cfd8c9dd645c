// Package money_test holds what the package spends, and each figure that it shows, against the scripted provider's bill.
package money_test

import (
	"encoding/json"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	economy = `{"strategy": "economy"}`
	// lateEconomy shows its prices, and leaves the moment to the test.
	lateEconomy = `{"strategy": "economy", "compactAt": {"minTokens": 300000}}`
)

var opus = provider.Claude.WithWindow(1_000_000)

// setup is a Pi whose time a test can move on. Without a config it is plain Pi.
type setup struct {
	config string
	model  provider.Model
	server provider.Config
	pi     pi.Options
}

func (s setup) home(t *testing.T) *pi.Home {
	time := clock.Start(t)
	if s.model == (provider.Model{}) {
		s.model = opus
	}
	if s.server.Summarizer == nil {
		s.server.Summarizer = provider.Padded(1300, provider.Faithful)
	}
	if s.server.Now == nil {
		s.server.Now = time.Now
	}
	if s.pi.Extensions == nil {
		s.pi.Extensions = map[string]string{}
	}
	s.server.Models = append([]provider.Model{s.model}, s.server.Models...)
	s.pi.Provider = provider.Start(t, s.server)
	time.Install(&s.pi)
	if s.config != "" { // It is loaded last, so that the clock is in place and other extensions answer first.
		s.pi.Args = append(s.pi.Args, "-e", pi.Root(t))
	}
	home := pi.NewHome(t, s.pi)
	if s.config != "" {
		home.WriteAgentFile("compact-ahead.json", s.config)
	}
	return home
}

func (s setup) start(t *testing.T) *e2e.Conversation { return new(e2e.Open(t, s.home(t))) }

// pricesOf are the catalogue's. Anthropic charges twice the input for a write that lasts an hour.
func pricesOf(t *testing.T, server *provider.Server, forAnHour bool) (prices price.List) {
	require.NoError(t, json.Unmarshal([]byte(gjson.Get(server.Models()[0].Entry, "cost").Raw), &prices))
	if forAnHour {
		prices.CacheWrite = 2 * prices.Input
	}
	return prices
}

func bill(prices price.List, log provider.Log) (dollars float64) {
	for _, r := range log {
		dollars += prices.Of(price.Tokens{Input: r.Billed.Input, Read: r.Billed.CacheRead, Written: r.Billed.CacheWrite, Output: r.Billed.Output}).Total()
	}
	return dollars
}

func warmings(log provider.Log) provider.Log {
	return log.Where(func(r provider.Request) bool { return r.Kind == provider.Warming })
}

// dollarsAfter reads the figure that follows a pattern.
func dollarsAfter(t *testing.T, pattern, text string) float64 {
	t.Helper()
	found := regexp.MustCompile(pattern + `\s+~?\$(\d+\.\d+)`).FindStringSubmatch(text)
	require.NotNil(t, found, text)
	dollars, err := strconv.ParseFloat(found[1], 64)
	require.NoError(t, err)
	return dollars
}

// assertBilled holds the figure after a pattern to within 5% of the bill, before it was rounded to cents.
func assertBilled(t *testing.T, billed float64, pattern, text string) {
	t.Helper()
	shown := dollarsAfter(t, pattern, text)
	t.Logf("%s: $%.2f, and billed $%.3f", pattern, shown, billed)
	assert.InDelta(t, billed, shown, 0.05*billed+0.005, "%s in\n%s", pattern, text)
}
