package money_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// installed is Pi with the package and nothing set.
func installed(t *testing.T, model provider.Model, options pi.Options) *e2e.Conversation {
	options.Provider, options.Extension = provider.Start(t, provider.Config{Models: []provider.Model{model}}), pi.Root(t)
	return new(e2e.Open(t, pi.NewHome(t, options)))
}

func peak(c *e2e.Conversation) (tokens int) {
	for _, request := range c.Server.Log().Agent() {
		tokens = max(tokens, request.Tokens)
	}
	return tokens
}

func TestWithNothingSetPricesDecide(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"latest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		c := installed(t, provider.Model{Cache: true, Window: 1_000_000}, pi.Options{Version: version})
		explained := func() (count int) {
			for _, notice := range c.Notices() {
				count += strings.Count(notice.Text, "/auto-compact set strategy ahead")
			}
			return count
		}

		c.Read("a", 15, 10_000)
		assert.Empty(t, c.Server.Log().Summaries(), "nothing is prepared under the floor")
		assert.Contains(t, c.Slash("/auto-compact").Text, "auto: compacts when it pays, between 160.0K and 400.0K")

		c.Read("b", 1, 10_000)
		c.Read("c", 1, 100)
		assert.Equal(t, []string{"economy"}, c.Origins())
		assert.Equal(t, 1, explained())

		c.Read("d", 15, 10_000)
		c.Read("e", 1, 100)
		assert.Equal(t, []string{"economy", "economy"}, c.Origins())
		assert.Equal(t, 1, explained())
		assert.Less(t, peak(c), 200_000)

		c.Slash("/auto-compact set strategy ahead")
		c.Read("f", 18, 10_000)
		assert.Len(t, c.Server.Log().Summaries(), 2, "the way back")
		assert.Empty(t, c.Server.Log().Lost())
		assert.Empty(t, c.Warnings())
	})
}

func TestASmallWindowNeedsNoSetting(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"latest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		c := installed(t, provider.Model{Window: 32_000}, pi.Options{Version: version})

		for prompt := range 8 {
			c.Read(fmt.Sprint("p", prompt), 3, 2000)
		}

		require.NotEmpty(t, c.Origins())
		assert.LessOrEqual(t, len(c.Origins()), 4)
		assert.Equal(t, []string{"ahead"}, slices.Compact(c.Origins()))
		assert.Len(t, c.Events().Of("compaction_end"), len(c.Origins()), "other extensions hear of each")
		assert.Less(t, peak(c), 27_000)
		assert.Empty(t, c.Server.Log().Lost())
		assert.Empty(t, c.Warnings())
	})
}

func TestASmallWindowKeepsWhatTheUserHasSet(t *testing.T) {
	type object = map[string]any
	usual := object{"keepRecentTokens": 20_000}
	type setting struct {
		compaction object
		quarter    bool
	}
	e2e.In(t, map[string]setting{
		"for all models": {compaction: usual},
		"for this one":   {compaction: object{"modelOverrides": object{"scripted/model": usual}}},
		"for another":    {compaction: object{"modelOverrides": object{"scripted/other": usual}}, quarter: true},
	}, func(t *testing.T, s setting) {
		c := installed(t, provider.Model{Window: 64_000}, pi.Options{Settings: object{"compaction": s.compaction}})

		status := c.Slash("/auto-compact").Text

		assert.Equal(t, s.quarter, strings.Contains(status, "keeps the newest 16.0K"), status)
	})
}
