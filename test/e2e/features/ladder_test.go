package features_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const (
	// lowLadder has its passes at 16,000, 25,600 and 35,200.
	lowLadder = `editor:
  theme: dark
modes:
  autocompact:
    enabled: 'true'
    thresholds: { pass1: 0.25, pass2: '0.4', pass3: 0.55 }
`
	pastPass1, pastPass2, pastPass3 = 16_500, 26_000, 35_500

	verdictTag = "shouldCompact"
)

// verdict summarizes faithfully, so that a pass shows what it was built on, and gives a verdict when asked for one.
func verdict(ready string) provider.Script {
	return func(r provider.Request) provider.Reply {
		if strings.Contains(r.SummaryPrompt().Instructions, verdictTag) {
			return provider.Prefixed("<shouldCompact>"+ready+"</shouldCompact>\n", provider.Faithful)(r)
		}
		return provider.Faithful(r)
	}
}

// assertClimbed checks that the ladder committed once, after that many passes that each built on the last.
func (w *world) assertClimbed(passes int) {
	w.T.Helper()
	assert.Equal(w.T, []string{"ladder"}, w.Origins())
	log := w.Server.Log()
	require.Len(w.T, log.Summaries(), passes, log)
	var folded []string
	for _, summary := range log.Summaries() {
		prompt := summary.SummaryPrompt()
		assert.Equal(w.T, folded, provider.Marks(prompt.Previous))
		for _, mark := range provider.Marks(prompt.Conversation) {
			assert.NotContains(w.T, folded, mark, "pass %d is sent only the later messages", summary.Number)
		}
		folded = provider.Marks(summary.Reply.Text)
	}
	assert.Equal(w.T, folded, w.request().Summarized())
	assert.NotContains(w.T, w.request().Text(), verdictTag)
	assert.Empty(w.T, log.Lost())
	w.assertUneventful()
}

func TestTheLadderCommitsAtPassTwoIfTheModelIsReady(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, doomPi: lowLadder, summarizer: verdict("true")}.start(t)
		w.growTo(pastPass1 - 2000)
		assert.Contains(t, w.headline(), "| threshold 16.0K (25.0%, pass 1) | below threshold, armed")
		assert.Empty(t, w.Server.Log().Summaries())

		w.growTo(pastPass1)
		w.say("Go on.")
		assert.Contains(t, w.status("Summary"), "pass 1 prepared")
		assert.NotContains(t, w.request().Text(), "## Goal", "the agent does not see a staged pass")

		w.growTo(pastPass2)
		w.say("Commit it.")
		w.say("Go on.")
		w.assertClimbed(2)

		first := w.Server.Log().Compactions()[0].Usage
		baseline := first.Input + first.Output
		assert.InDelta(t, baseline+(window-baseline)/4, 1000*findNumber(t, `passes at (\d+\.\d)K`, w.status("Strategy")), 51,
			"the next cycle starts from the size after the compaction")
	})
}

func TestTheLadderGoesOnToPassThreeAcrossRestarts(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, doomPi: lowLadder, summarizer: verdict("false")}.start(t)
		w.growTo(pastPass1)
		w.restart()
		assert.Contains(t, w.headline(), "threshold 25.6K (40.0%, pass 2)")

		w.growTo(pastPass2)
		w.say("Go on.")
		w.restart()
		assert.Contains(t, w.status("Summary"), "pass 2 prepared")
		assert.Empty(t, w.Origins())

		w.growTo(pastPass3)
		w.say("Commit it.")
		w.say("Go on.")
		w.assertClimbed(3)
		assert.Len(t, w.Events().Of("compaction_start"), 1)
	})
}

func TestThreeFailuresAbandonAPassButNotTheLadder(t *testing.T) {
	t.Parallel()
	w := setup{doomPi: lowLadder, summarizer: provider.Refusal}.start(t)
	w.growTo(pastPass1)
	for range 20 {
		w.say("Go on.")
	}
	assert.Len(t, w.Server.Log().Summaries(), 3)
	assert.Contains(t, w.headline(), "pass 2) | below threshold, armed")
	assert.Empty(t, w.Origins())

	w.Server.SetSummarizer(verdict("true"))
	w.growTo(pastPass2)
	w.say("Commit it.")
	w.say("Go on.")
	assert.Equal(t, []string{"ladder"}, w.Origins())
	assert.Empty(t, w.Server.Log().Lost())
	w.assertOneWarning(0, "could not prepare a summary", "headings")
}

func TestTheLadderIsHeldToPisTriggerAndHandsItTheLastPass(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, doomPi: "modes:\n  autocompact: {}\n", summarizer: verdict("false"), pi: pi.Options{
			Settings: object{"compaction": object{"keepRecentTokens": keep, "reserveTokens": 24_000}},
		}}.start(t)
		assert.Equal(t, "ladder: summarizes in passes at 32.0K, 40.0K and 40.0K", w.status("Strategy"))
		w.growTo(33_000)
		w.growTo(42_000)
		w.say("Go on.")

		assert.Equal(t, []string{"threshold"}, w.Events().Of("compaction_start").Strings("reason"))
		w.assertClimbed(2)
	})
}

func TestOverridesFollowTheModel(t *testing.T) {
	t.Parallel()
	const million = 1_000_000
	w := setup{
		models: []provider.Model{
			{ID: "claude-opus-4-7", Window: million},
			{ID: "claude-opus-4-5", Window: million},
			{ID: "GPT-big", Window: 200_000},
			{ID: "meta/llama", Provider: "router", Window: million},
		},
		doomPi: `modes:
  autocompact:
    overrides:
      - model: 'claude-opus-4-[6-9]'
        tokens: { pass1: 75000, pass2: 150000, pass3: 200000 }
      - model: 'claude-*'
        tokens: { pass1: 200000, pass2: 75000 }
      - model: 'scripted/{gpt,o3}-*'
        tokens: { pass1: 500000, pass2: 120000 }
      - model: '*'
        tokens: { pass1: 10000 }
`}.start(t)
	passes := func(model string) string {
		w.SetModel(model)
		return strings.TrimPrefix(w.status("Strategy"), "ladder: summarizes in passes at ")
	}
	assert.Equal(t, "75.0K, 150.0K and 200.0K", passes("claude-opus-4-7"), "the first match wins")
	assert.Equal(t, "200.0K, 200.0K and 800.0K", passes("claude-opus-4-5"), "passes stay in order")
	assert.Equal(t, "100.0K, 120.0K and 183.6K", passes("GPT-big"), "the lower value wins")
	assert.Equal(t, "200.0K, 500.0K and 800.0K", passes("meta/llama"), "* does not cross /")

	w.Home.WriteProjectFile(".doom/config.yaml", `modes:
  autocompact:
    overrides: [{ model: 'claude-opus-4-7', tokens: { pass1: 3000, pass2: 12000, pass3: 12000 } }]
`)
	assert.Equal(t, "200.0K, 500.0K and 800.0K", passes("claude-opus-4-5"), "the repository's list replaces the global one")
	assert.Equal(t, "3.0K, 12.0K and 12.0K", passes("claude-opus-4-7"))

	w.say(rule)
	w.work(15_000)
	w.say("Commit it.")
	w.say("Go on.")
	require.Equal(t, []string{"ladder"}, w.Origins())
	assert.Greater(t, findNumber(t, `passes at ([\d.]+)K`, w.status("Strategy")), 200.0, "a count under the baseline is ignored")
	assert.Empty(t, w.Warnings())
}
