package promises_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestAheadCompactsWithOneSummary(t *testing.T) {
	e2e.In(t, hosts, func(t *testing.T, options pi.Options) {
		w := setup{pi: options}.start(t)
		w.prepare()
		assert.Empty(t, w.Origins())
		assert.Regexp(t, `^Auto-compact: 5\d\.\dK of 128\.0K \(4\d\.\d%\) \| threshold 64\.0K \(50\.0%, standard tier\) \| below threshold, armed$`, w.headline())

		w.work("b", 4)
		w.say("And then?")
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 1)
		assert.Less(t, w.Server.Log().Agent().Last().Tokens, 35_000)
		assert.Empty(t, w.Warnings())
		w.assertWhole()

		w.Home.Options.Extension = ""
		w.Pi = w.Restart()
		w.say("Without the package.")
		assert.Contains(t, w.Server.Log().Last().Summarized(), provider.Mark("a-1"), "the conversation still opens compacted")
		assert.Empty(t, w.Server.Log().Lost())
	})
}

const watcher = `export default function (pi) {
  pi.on("turn_start", (_event, ctx) => ctx.signal.addEventListener("abort", () => ctx.ui.notify("run aborted", "error")));
  let ui;
  pi.on("session_start", (_event, ctx) => { ui = ctx.ui; });
  pi.events.on("auto-compact:committed", (commit) => ui.notify("heard " + JSON.stringify(commit), "info"));
}`

// Checks promise 1 in docs/promises.md.
// Checks promise 5 in docs/promises.md.
func TestALongRunNeverWaitsAndIsNeverAborted(t *testing.T) {
	t.Parallel()
	w := setup{
		provider: provider.Config{
			Models:     []provider.Model{{Reasoning: true}},
			Agent:      provider.Thinking("Let me think.", provider.Worker()),
			Summarizer: provider.Slow(3, provider.Faithful),
		},
		pi: with(pi.Options{}, map[string]string{"watcher.ts": watcher}),
	}.start(t)
	w.work("a", 40)

	log := w.Server.Log()
	assert.GreaterOrEqual(t, len(w.Origins()), 3)
	assert.NotContains(t, w.Origins(), "pi")
	assert.Zero(t, log.Waits())
	assert.Len(t, w.Events().Of("compaction_start"), len(w.Origins()))
	assert.Less(t, log.Peak(), 85_000)
	assert.Len(t, log.Agent(), 41, "a turn for each read, and the answer")
	assert.Empty(t, w.Warnings(), "the run's abort signal never fires")
	w.assertWhole()
	for _, message := range log.Agent().Last().Messages {
		if message.Role == "assistant" {
			assert.Equal(t, "Let me think.", message.Reasoning)
		}
	}

	first := w.Branch().Of("compaction")[0]
	heard := w.AwaitNotice("heard ").Text
	assert.Contains(t, heard, `"entryId":"`+first.Get("id").Str+`"`)
	assert.Contains(t, heard, `"by":"ahead","tokensBefore":`+first.Get("tokensBefore").Raw)
}

func TestARestartDoesNotPayForTheSummaryAgain(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{pi: options}.start(t)
		w.prepare()
		w.Pi = w.Restart()
		w.work("b", 4)
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 1)
		w.assertWhole()
	})
}

// Checks promise 1 in docs/promises.md.
func TestCrossingOnARunsLastReplyAddsNoTurn(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{pi: options}.start(t)
		w.prepare()
		w.Server.SetAgent(provider.Say(w.Server.Filler(15_000)))
		assert.Equal(t, "stop", w.Prompt("Write at length.").StopReason)

		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Zero(t, w.Close())
		assert.Len(t, w.Server.Log().Agent(), toSummary+2)
		assert.Len(t, w.Events().Of("message_end").Where("message.role", "user"), 2)
	})
}

// Checks promise 2 in docs/promises.md.
func TestWorkDoneDuringASummaryStaysVerbatim(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		gate, config := heldSummaries()
		w := setup{provider: config, pi: options}.start(t)
		w.hold()
		w.work("b", 4)
		assert.Contains(t, w.headline(), "| compaction in flight")
		gate.Open()
		w.AwaitPrepared(0)
		assert.Empty(t, w.Origins(), "a summary that lands while Pi is idle waits for a turn")

		w.say("One.")
		w.say("Two.")
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Subset(t, w.Server.Log().Last().Verbatim(), []string{"MARK-b", "MARK-b-1", "MARK-b-2", "MARK-b-3", "MARK-b-4", "MARK-b-done"})
		w.assertWhole()
	})
}

func TestAnOutgrownCheckpointIsExtendedFirst(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		gate, config := heldSummaries()
		w := setup{provider: config, pi: options}.start(t)
		w.hold()
		w.work("b", 10)
		gate.Open()
		w.AwaitPrepared(0)

		second := provider.NewGate()
		w.Server.SetSummarizer(provider.Held(second, provider.Faithful))
		w.say("One.")
		extension := w.Server.AwaitSummary(2).SummaryPrompt()
		assert.Contains(t, extension.Previous, "MARK-a-1 ")
		assert.NotContains(t, provider.Marks(extension.Conversation), "MARK-a-1", "only the newer messages are sent")
		assert.Empty(t, w.Origins())

		position := w.Position()
		second.Open()
		w.AwaitPrepared(position)
		w.say("Two.")
		w.say("Three.")
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Less(t, w.Server.Log().Last().Tokens, 30_000)
		w.assertWhole()
	})
}

func TestAThresholdUnderTheRetainedWindowIsNotChased(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		options.ProjectFiles = map[string]string{"AGENTS.md": strings.Repeat("Be careful. ", 3000)}
		w := setup{pi: options, config: `{"compactAt": {"tokens": 22000}}`}.start(t)
		w.work("a", 6)
		w.AwaitPrepared(0)
		for range 10 {
			w.say("Go on.")
		}
		assert.Len(t, w.Server.Log().Summaries(), 1)
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Contains(t, w.headline(), "over threshold, nothing to compact yet")
		assert.Contains(t, w.status(), "Summary   nothing to compact yet: under 8K of")
		assert.Empty(t, w.Warnings())
	})
}

func TestAProviderWithoutUsageIsCompactedAtEachCrossing(t *testing.T) {
	cases := map[string]setup{
		"ahead": {}, "settle": {config: settle}, "ladder": {config: `{"strategy": "ladder", "thresholds": {"pass1": 0.3, "pass2": 0.35, "pass3": 0.4}}`},
		"ahead on 0.85": {pi: pi.Options{Version: pi.Oldest}},
	}
	e2e.In(t, cases, func(t *testing.T, s setup) {
		s.provider.Models = []provider.Model{{NoUsage: true}}
		w := s.start(t)
		for name := range strings.FieldsSeq("a b c d e f g h i j k l m n") {
			w.work(name, 3)
		}
		assert.GreaterOrEqual(t, len(w.Origins()), 3)
		assert.Less(t, w.Server.Log().Peak(), 105_000)
		w.assertWhole()
	})
}

// Checks promise 3 in docs/promises.md.
func TestAOneSlotServerNeverSeesTwoRequests(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		config := firstNever()
		config.Models = []provider.Model{{Provider: "ollama"}}
		w := setup{provider: config, pi: options}.start(t)
		w.work("a", toThreshold)
		summary := w.Server.AwaitSummary(1)
		require.Equal(t, toThreshold+1, summary.Turn, "it starts only once Pi is idle")

		w.say("Me first.")
		w.assertAborted(summary)
		w.AwaitPrepared(0)
		w.say("Again.")
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Empty(t, w.Server.Log().Where(func(r provider.Request) bool { return r.Overlapped }))
		assert.Empty(t, w.Warnings())
		w.assertWhole()
	})
}

func TestDenseTextIsCompactedAheadToo(t *testing.T) {
	t.Parallel()
	w := setup{provider: provider.Config{CharsPerToken: 1}}.start(t)
	for name := range strings.FieldsSeq("a b c d e f g h i j") {
		w.work(name, 3)
	}
	assert.GreaterOrEqual(t, len(w.Origins()), 2)
	assert.NotContains(t, w.Origins(), "pi")
	assert.Less(t, w.Server.Log().Peak(), 90_000)
	w.assertWhole()
}

const warmer = `export default function (pi) {
  pi.on("cache_warming_decision", (_event, ctx) => {
    ctx.ui.notify("warming");
    return { action: "stop" };
  });
}`

// Checks promise 5 in docs/promises.md.
func TestPiStillWarmsItsCacheWhileASummaryIsReady(t *testing.T) {
	t.Parallel()
	home, _ := setup{pi: with(pi.Options{}, map[string]string{"warmer.ts": warmer})}.home(t)
	models, err := os.ReadFile(filepath.Join(home.AgentDir, "models.json"))
	require.NoError(t, err)
	// Pi warms ten seconds before the cache expires.
	home.WriteAgentFile("models.json", strings.Replace(string(models), `"contextWindow"`, `"promptCache": {"short": 12, "long": 12}, "contextWindow"`, 1))
	w := &world{Conversation: e2e.Open(t, home)}
	w.prepare()
	w.work("b", 4)
	position := w.Position()
	w.work("c", 5)
	w.AwaitPrepared(position)

	position = w.Position()
	w.say("And now a pause.")
	w.AwaitMatch(position, "a warming decision", func(event pi.Record) bool { return event.Get("message").Str == "warming" })
	assert.Len(t, w.Origins(), 1)
}
