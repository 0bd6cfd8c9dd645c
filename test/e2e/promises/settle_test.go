package promises_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestSettleHasPiCompactAtEachCrossing(t *testing.T) {
	e2e.In(t, hosts, func(t *testing.T, options pi.Options) {
		w := setup{pi: options, config: settle}.start(t)
		w.work("a", toSummary)
		assert.Empty(t, w.Server.Log().Summaries())

		w.work("b", 4)
		assert.Equal(t, []string{"pi"}, w.Origins())
		assert.Regexp(t, `^Context usage reached 5\d\.\d%; compacting automatically\.$`, w.AwaitNotice("Context usage").Text)
		assert.Equal(t, "Auto-compact: context usage is not known yet.", w.headline())

		w.work("c", toSummary) // one run that starts under the threshold and ends over it
		assert.Equal(t, []string{"pi", "pi"}, w.Origins())
		w.say("Still there?")
		assert.Empty(t, w.Warnings())
		w.assertWhole()
	})
}

func TestSettleReportsAFailureAndTriesAtTheNextRun(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{provider: provider.Config{Summarizer: provider.Status(401)}, pi: options, config: settle}.start(t)
		w.work("a", toThreshold)
		notice := w.AwaitNotice("Auto-compaction failed: ")
		assert.Equal(t, "error", notice.Level)
		assert.Contains(t, w.headline(), "| over threshold, compacts on the next settled run")

		w.Server.SetSummarizer(provider.Faithful)
		w.say("Again.")
		assert.Equal(t, []string{"pi"}, w.Origins())
	})
}

func TestSettleAsksOnceWhenThereIsNothingToCompact(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		options.Settings = map[string]any{"compaction": map[string]any{"keepRecentTokens": 100_000}}
		w := setup{pi: options, config: settle}.start(t)
		w.work("a", toThreshold)
		w.say("One.")
		w.say("Two.")
		assert.Len(t, w.Events().Of("compaction_start"), 1)
		assert.Contains(t, w.headline(), "| over threshold, nothing to compact yet, waiting for usage to cross again")
		assert.Empty(t, w.Warnings())
	})
}

func TestSettleWaitsForUsageToFallBeforeCompactingAgain(t *testing.T) {
	t.Parallel()
	options := pi.Options{Settings: map[string]any{"compaction": map[string]any{"keepRecentTokens": 75_000}}}
	w := setup{pi: options, config: settle}.start(t)
	w.work("a", 18)
	w.work("b", 3)
	assert.Equal(t, []string{"pi"}, w.Origins())
	assert.Contains(t, w.headline(), "| over threshold, waiting for usage to fall back below it to rearm")
}

func TestASmallWindowIsLeftToPi(t *testing.T) {
	e2e.In(t, map[string]string{"ahead": "{}", "settle": settle}, func(t *testing.T, config string) {
		w := setup{provider: provider.Config{Models: []provider.Model{{Window: 20_000}}}, config: config}.start(t)
		w.work("a", 2)
		assert.Contains(t, w.headline(), "threshold 22.0K (110.0%, standard tier) | below the safety floor, left to Pi's native policy")
		assert.Empty(t, w.Server.Log().Summaries())
	})
}

// Checks promise 1 in docs/promises.md.
func TestPromptsAroundACompactionAreAnsweredOnceAndInOrder(t *testing.T) {
	e2e.In(t, strategies, func(t *testing.T, config string) {
		w := setup{config: config}.start(t)
		w.work("a", toSummary)

		// The client does not wait for our handler: it prompts as soon as the run has ended.
		position := w.Position()
		w.Begin(provider.Task("b", toTrigger-toSummary, readTokens))
		w.AwaitEvent(position, "agent_end")
		var prompts []pi.Command
		for _, name := range []string{"c", "d", "e"} {
			prompts = append(prompts, pi.Command{"type": "prompt", "message": provider.Task(name, 1, readTokens), "streamingBehavior": "followUp"})
		}
		for _, pending := range w.Send(prompts...) {
			response := pending.Response()
			require.True(t, response.Success, response.Error)
		}
		w.AwaitMatch(position, "the last answer", func(event pi.Record) bool {
			return event.Type == "message_end" && event.Get("message.content.0.text").Str == provider.Answer("e")
		})

		var answers []string
		for _, reply := range w.Events().Replies() {
			if reply.StopReason != "toolUse" {
				answers = append(answers, reply.Text)
			}
		}
		assert.Equal(t, fmt.Sprint([]string{provider.Answer("a"), provider.Answer("b"), provider.Answer("c"), provider.Answer("d"), provider.Answer("e")}), fmt.Sprint(answers))
		assert.NotEmpty(t, w.Origins())
		w.assertWhole()
	})
}

func TestAPromptDuringSettlesCompactionIsNotRefused(t *testing.T) {
	t.Parallel()
	gate, config := heldSummaries()
	w := setup{provider: config, config: settle}.start(t)
	w.Begin(provider.Task("a", toThreshold, readTokens))
	w.Server.AwaitSummary(1)
	next := w.Begin(provider.Task("b", 1, readTokens))
	assert.True(t, w.State().Get("isCompacting").Bool(), "Pi has read the prompt while it compacts")
	gate.Open()

	response := next.Response()
	require.True(t, response.Success, response.Error)
	w.Server.Await("the answer", func(log provider.Log) bool { return log.Last().Reply.Text == provider.Answer("b") })
	w.assertWhole()
}
