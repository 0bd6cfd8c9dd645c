package features_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestOffHoldsForOneConversationAndLeavesPiAlone(t *testing.T) {
	t.Parallel()
	w := setup{summarizer: provider.Sequence(provider.Never, provider.KeepNothing)}.start(t)
	w.say(rule)
	w.Prompt(provider.Task("a", pastStart/readTokens, readTokens))
	summary := w.Server.AwaitSummary(1)
	assert.Contains(t, w.command("off"), "off for this conversation")
	assert.Equal(t, provider.Aborted, w.Server.AwaitEnd(summary).Outcome)

	conversation := w.SessionFile()
	w.NewSession()
	assert.Equal(t, byDefault, w.status("Strategy"))
	w.Resume(conversation)
	w.growTo(pastThreshold)
	assert.Contains(t, w.headline(), "| off for this conversation")
	assert.Empty(t, w.footer())
	assert.Len(t, w.Server.Log().Summaries(), 1)

	w.growTo(pastTrigger)
	w.compact()
	w.work(2 * keep)
	w.overflow()
	assert.Equal(t, []string{"threshold", "manual", "overflow"}, w.Events().Of("compaction_start").Strings("reason"))
	assert.Contains(t, recordOf(w.request()), rule, "the record has a key of its own")

	assert.Equal(t, "Auto-compact is on for this conversation.", w.command("on"))
	w.growTo(pastStart)
	w.work(keep)
	assert.Equal(t, []string{"pi", "pi", "pi", "ahead"}, w.Origins())
	assert.Empty(t, w.Warnings())
}

func TestNowCompactsWithoutAWaitEvenWhenOff(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		gate := provider.NewGate()
		w := setup{version: version, summarizer: provider.Held(gate, provider.Faithful)}.start(t)
		w.say("Hello.")
		assert.Contains(t, w.command("now"), "Nothing to compact yet")
		w.command("off")
		w.work(3 * keep)

		assert.Contains(t, w.command("now keep the test names"), "Summarizing in the background")
		assert.Contains(t, w.Server.AwaitSummary(1).SummaryPrompt().Instructions, "keep the test names")
		require.Equal(t, provider.Answer("meanwhile"), w.Prompt(provider.Task("meanwhile", 2, readTokens)).Text)
		assert.Contains(t, w.headline(), "| off for this conversation")
		gate.Open()
		w.awaitSummary()
		assert.Empty(t, w.Origins(), "it starts no turn to commit in")

		w.say("Commit it.")
		w.say("Go on.")
		assert.Equal(t, []string{"now"}, w.Origins())
		assert.Contains(t, w.request().Verbatim(), provider.Mark("meanwhile-1"))
		assert.Empty(t, w.Server.Log().Lost())
	})
}

func TestExcludeIsLookedAtWhenTheModelChanges(t *testing.T) {
	t.Parallel()
	w := setup{
		models: []provider.Model{{Provider: "flat-rate", ID: "big"}, {}},
		config: `{"exclude": ["Flat-Rate/*"]}`,
	}.start(t)
	const excluded = `off, flat-rate/big is excluded by "Flat-Rate/*"`
	w.growTo(pastThreshold)
	assert.Contains(t, w.headline(), "| "+excluded)
	assert.Contains(t, w.command("on"), "but still "+excluded)
	assert.Empty(t, w.Server.Log().Summaries())

	w.SetModel("model")
	assert.Equal(t, "compact from 32K", w.footer())
	w.say("Summarize.")
	w.say("Commit it.")
	assert.Equal(t, []string{"ahead"}, w.Origins())

	w.SetModel("big")
	w.say("Go on.")
	assert.Contains(t, w.headline(), "| "+excluded)
	w.growTo(pastTrigger)
	assert.Equal(t, []string{"ahead", "pi"}, w.Origins())
	assert.Empty(t, w.Warnings())
}

func TestTheFlagChoosesForOneRun(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, config: `{"enabled": false}`, pi: pi.Options{Args: []string{"--compact-ahead", "ladder"}}}.start(t)
		assert.Contains(t, w.status("Strategy"), "ladder: summarizes in passes")
		w.NewSession()
		w.Reload()
		assert.Contains(t, w.status("Strategy"), "ladder: summarizes in passes")

		w.configure(`{}`)
		w.Home.Options.Args = nil
		w.Pi = w.Home.Start("--compact-ahead=off")
		assert.Equal(t, "auto: off in the option --compact-ahead", w.status("Strategy"))
	})
}
