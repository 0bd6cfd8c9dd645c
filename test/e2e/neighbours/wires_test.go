package neighbours_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func thinkingOn(model provider.Model) provider.Config {
	return provider.Config{
		Models:     []provider.Model{model},
		Agent:      provider.Thinking("What next?", provider.Worker()),
		Summarizer: provider.Slow(3, provider.Faithful),
	}
}

// thoughts counts a request's replies, and those among them that have their thinking.
func thoughts(r provider.Request) (replies, thinking int) {
	for _, m := range r.Messages {
		if m.Role == "assistant" {
			replies++
			if m.Reasoning != "" {
				thinking++
			}
		}
	}
	return replies, thinking
}

// Checks promise 9 in docs/promises.md.
func TestALongRunFinishesOnEveryWire(t *testing.T) {
	type wire struct {
		model         provider.Model
		version       pi.Version
		dropsThinking bool
	}
	cases := map[string]wire{
		"gateway":           {model: provider.GatewayClaude, dropsThinking: true},
		"gateway on 0.85":   {model: provider.GatewayClaude, version: pi.Oldest, dropsThinking: true},
		"anthropic on 0.85": {model: provider.Claude, version: pi.Oldest},
	}
	for name, model := range provider.Wires {
		cases[name] = wire{model: model}
	}
	e2e.In(t, cases, func(t *testing.T, c wire) {
		w := setup{provider: thinkingOn(c.model), version: c.version}.start(t)
		w.work("a", 26)
		w.Pi = w.Restart()
		w.work("b", 1)

		log := w.Server.Log()
		require.Equal(t, []string{"ahead", "ahead"}, w.Origins())
		assert.Len(t, log.Agent(), 29, "a turn for each read, and the answers")
		assert.Zero(t, log.Waits())
		assert.LessOrEqual(t, log.Peak(), 72_000)
		assert.Greater(t, log.Agent().Last().Usage.Cached(), 0.8)
		assert.Empty(t, w.Warnings())
		w.assertWhole()

		replies, thinking := thoughts(log.Compactions().Last())
		require.Positive(t, replies)
		if c.dropsThinking {
			assert.Zero(t, thinking)
			_, thinking = thoughts(log.Agent().Last())
			assert.Equal(t, log.Agent().Last().Number-log.Compactions().Last().Number, thinking, "later thinking stays")
		} else {
			assert.Equal(t, replies, thinking)
		}
	})
}

// Checks promise 9 in docs/promises.md.
func TestAGatewayAcceptsEachChangeBeforeItsThinking(t *testing.T) {
	t.Parallel()
	w := setup{provider: thinkingOn(provider.GatewayClaude), after: []string{"edits"}}.start(t)
	w.Server.SetSummarizer(provider.Faithful)
	w.work("a", 6)
	require.True(t, w.Compact("").Success)
	w.say("After Pi's own compaction.")
	w.Slash("/auto-compact pin Keep the tests green.")
	w.say("After a pin.")
	w.Slash("/auto-compact unpin 1")
	w.say("After its removal.")
	w.Slash("/auto-compact undo")
	w.say("After an undo.")
	w.say("After it is stored.")
	require.True(t, w.Compact("").Success)
	w.Slash("/forget")
	w.say("Before the record changes.")
	w.say("After it has.")
	w.Home.WriteAgentFile("auto-compact.json", `{"recall": false}`)
	w.say("With other tools.")
	w.say("And again.")

	w.Pi = w.Restart()
	w.say("After a restart.")
	requests := w.Server.Log().Agent()
	assert.True(t, requests.Last().Extends(requests[len(requests)-2]))
	_, thinking := thoughts(requests.Last())
	assert.Positive(t, thinking)
	assert.Empty(t, w.Server.Log().With(provider.Invalid))
}

// Checks promise 9 in docs/promises.md.
func TestAGatewayAcceptsASummaryThatStandsIn(t *testing.T) {
	t.Parallel()
	config := thinkingOn(provider.GatewayClaude)
	config.Summarizer = provider.Sequence(provider.Faithful, provider.Status(400))
	w := setup{provider: config, after: []string{"answers-nothing"}}.start(t)
	w.prepare()
	w.work("b", onToThreshold+2)

	assert.Equal(t, []string{"ahead"}, w.Origins())
	standIn := w.Server.Log().Compactions()[0]
	_, thinking := thoughts(standIn)
	assert.Zero(t, thinking)
	assert.NotContains(t, w.Events().Of("compaction_end").Strings("result.summary"), w.Branch().Of("compaction")[0].Get("summary").Str, "Pi never took it")
	assert.Empty(t, w.Server.Log().With(provider.Invalid))
}
