package promises_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// piFirst puts Pi's trigger at 60,000, before our threshold, so the summary starts at 40K.
func piFirst(options pi.Options) pi.Options {
	options.Settings = map[string]any{"compaction": map[string]any{"reserveTokens": 68_000}}
	return options
}

// untilPiWaits holds a summary, and works until Pi's own compaction is waiting for it.
func (w *world) untilPiWaits() (provider.Request, pi.Pending) {
	summary := w.hold()
	run := w.Begin(provider.Task("b", 4, readTokens))
	w.AwaitEvent(0, "compaction_start")
	return summary, run
}

func TestPiIsHandedTheSummaryInFlight(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		gate, config := heldSummaries()
		w := setup{provider: config, pi: piFirst(options)}.start(t)
		_, run := w.untilPiWaits()
		gate.Open()

		assert.Equal(t, provider.Answer("b"), run.Settled().Text)
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 1)
		w.assertWhole()
	})
}

// Checks promise 6 in docs/promises.md.
func TestAnOverflowIsHandedTheReadyCheckpoint(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{pi: options}.start(t)
		w.prepare()
		refusal := provider.Reply{Status: 400, Text: "This model's maximum context length is 50000 tokens."}
		w.Server.SetAgent(provider.Sequence(provider.Always(refusal), provider.Say(provider.Acknowledgement)))
		w.say("Go on.")

		assert.Equal(t, []string{"overflow"}, w.Events().Of("compaction_start").Strings("reason"))
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 1)
		w.assertWhole()
	})
}

// Checks promise 4 in docs/promises.md.
func TestEscapeEndsPisWaitAtOnce(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{provider: firstNever(), pi: piFirst(options)}.start(t)
		summary, _ := w.untilPiWaits()
		position := w.Position()
		w.Abort()
		w.assertAborted(summary)
		w.AwaitEvent(position, "agent_settled")

		w.work("c", 1)
		assert.Equal(t, []string{"pi"}, w.Origins())
		assert.Empty(t, w.Server.Log().Lost())
	})
}

// Checks promise 4 in docs/promises.md.
func TestASilentSummarizerIsGivenUpOn(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{provider: firstNever(), pi: piFirst(options), config: `{"timeoutSeconds": 5}`}.start(t)
		w.work("a", toThreshold)
		w.assertAborted(w.Server.AwaitSummary(1))
		w.assertOneWarning("no answer within 5 seconds")
		assert.Len(t, w.Origins(), 1)
		w.assertWhole()
	})
}

// Checks promise 6 in docs/promises.md.
func TestAHugePasteIsRecoveredFromAsWithoutUs(t *testing.T) {
	type paste struct{ reads, tokens int }
	e2e.In(t, map[string]paste{"90K at 49K": {19, 90_000}, "113K at 61K": {24, 113_000}}, func(t *testing.T, c paste) {
		for _, plain := range []bool{true, false} {
			w := setup{plain: plain}.start(t)
			require.Equal(t, provider.Answer("a"), w.Prompt(provider.Task("a", c.reads, 2450)).Text)
			if !plain {
				w.AwaitPrepared(0)
			}
			w.say(provider.Mark("paste") + " " + w.Server.Filler(c.tokens))
			assert.Len(t, w.Server.Log().Agent().With(provider.Overflow), 1, "plain: %v", plain)
			assert.Equal(t, []string{"pi"}, w.Origins())
			assert.Empty(t, w.Server.Log().Lost())
		}
	})
}

func TestCompactCommandGoesToPiWithItsFocus(t *testing.T) {
	cases := map[string]setup{
		"ready": {}, "in flight": {provider: firstNever()},
		"ready on 0.85": {pi: pi.Options{Version: pi.Oldest}}, "in flight on 0.85": {provider: firstNever(), pi: pi.Options{Version: pi.Oldest}},
	}
	e2e.In(t, cases, func(t *testing.T, s setup) {
		w := s.start(t)
		ours := w.hold()
		if s.provider.Summarizer == nil {
			w.AwaitPrepared(0)
		}
		require.True(t, w.Compact("focus on X").Success)
		if s.provider.Summarizer != nil {
			w.assertAborted(ours)
		}
		if s.pi.Version == "" { // 0.85 drops the focus when it cuts inside the first prompt's work
			assert.Contains(t, w.Server.Log().Last().Text(), "focus on X")
		}
		assert.Equal(t, []string{"pi"}, w.Origins())
		assert.Contains(t, w.status(), "Summary   none yet")
		w.say("Next.")
		w.assertWhole()
	})
}

// talk fills the context with what a summarizer reads whole, unlike tool output.
func (w *world) talk(names string, tokens int) {
	for name := range strings.FieldsSeq(names) {
		w.say(provider.Mark(name) + " " + w.Server.Filler(tokens) + " " + provider.Mark(name+"-end"))
	}
}

// Checks promise 2 in docs/promises.md.
func TestAHistoryTooLargeForTheNewModelIsFolded(t *testing.T) {
	cases := map[string]setup{
		"ahead": {}, "settle": {config: settle}, "ladder": {config: ladder}, "plain Pi is stuck": {plain: true},
		"ahead on 0.85": {pi: pi.Options{Version: pi.Oldest}},
	}
	e2e.In(t, cases, func(t *testing.T, s setup) {
		s.provider = provider.Config{Models: []provider.Model{{ID: "large", Window: 1_000_000}, {ID: "small", Window: 64_000}}, CharsPerToken: 3}
		w := s.start(t)
		w.talk("a", 80_000)
		w.talk("b c d e f g h", 10_000)
		w.SetModel("small")
		if s.plain {
			assert.Equal(t, "error", w.Prompt("Still there?").StopReason)
			return
		}
		w.say("Still there?")
		assert.GreaterOrEqual(t, len(w.Server.Log().Summaries()), 3)
		assert.Empty(t, w.Server.Log().With(provider.Overflow))
		assert.Empty(t, w.Warnings())
		w.assertWhole()
	})
}

func TestASmallSummarizerIsGivenPiecesThatFit(t *testing.T) {
	t.Parallel()
	w := setup{
		provider: provider.Config{Models: []provider.Model{{}, {ID: "small", Window: 16_000}}, CharsPerToken: 3},
		config:   `{"model": "scripted/small"}`,
	}.start(t)
	w.talk("a", 38_000)
	w.talk("b", 6000)
	w.AwaitPrepared(0)
	w.work("c", 5)

	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Greater(t, len(w.Server.Log().Summaries()), 3)
	assert.Empty(t, w.Server.Log().With(provider.Overflow))
	assert.Subset(t, w.Server.Log().Agent().Last().Summarized(), []string{"MARK-a", "MARK-a-end"})
	w.assertWhole()
}

func TestAFoldOutlastsARateLimit(t *testing.T) {
	t.Parallel()
	limited := func(r provider.Request) provider.Reply {
		if r.Number%2 == 0 {
			return provider.Status(429)(r)
		}
		return provider.Faithful(r)
	}
	w := setup{provider: provider.Config{
		Models: []provider.Model{{ID: "large", Window: 1_000_000}, {ID: "small", Window: 64_000}}, Summarizer: limited,
	}}.start(t)
	w.talk("a b c d e f g h i j", 15_000)
	w.SetModel("small")
	w.say("Still there?")
	assert.GreaterOrEqual(t, len(w.Server.Log().With(provider.Failed)), 2)
	assert.Equal(t, []string{"fold"}, w.Origins())
	w.assertWhole()
}

func TestCompactCommandDuringAToolCallWinsOverACheckpointThatIsDue(t *testing.T) {
	t.Parallel()
	gate, config := heldSummaries()
	w := setup{provider: config}.start(t)
	w.work("a", toThreshold)
	w.Server.SetAgent(provider.Always(provider.CallTool("bash", map[string]any{"command": "sleep 600"})))
	position := w.Position()
	w.Begin("Run something long.")
	w.AwaitEvent(position, "tool_execution_start")
	gate.Open()
	w.AwaitPrepared(position)

	require.True(t, w.Compact("focus on X").Success)
	assert.Equal(t, []string{"pi"}, w.Origins())
	assert.Contains(t, w.Server.Log().Last().Text(), "focus on X")
	assert.Contains(t, provider.Marks(w.Server.Log().Last().Text()), "MARK-a-1")
}
