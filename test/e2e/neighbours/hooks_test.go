package neighbours_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// Checks promise 8 in docs/promises.md.
func TestExtensionsAndClientsHearOfEachCompactionOnce(t *testing.T) {
	e2e.In(t, orders("listener"), func(t *testing.T, s setup) {
		s.provider.Summarizer = provider.Slow(3, provider.Faithful)
		w := s.start(t)
		w.work("a", 34)

		log, count := w.Server.Log(), len(w.Origins())
		require.GreaterOrEqual(t, count, 3)
		assert.NotContains(t, w.Origins(), "pi")
		assert.Equal(t, slices.Repeat([]string{"session_before_compact", "session_compact"}, count), w.heard("heard"))
		assert.Len(t, w.heard("committed"), count)
		assert.Len(t, w.Events().Of("compaction_start"), count)
		assert.Equal(t, slices.Repeat([]string{"false"}, count), w.Events().Of("compaction_end").Strings("aborted"))
		assert.Zero(t, log.Waits())
		assert.LessOrEqual(t, log.Peak(), 72_000)
		assert.Empty(t, w.Warnings())
		w.assertWhole()
	})
}

func TestAFileCanBeReadAgainBesideAnExtensionThatBlocksRepeats(t *testing.T) {
	t.Parallel()
	w := setup{after: []string{"read-once"}}.start(t)
	w.Home.WriteProjectFile("notes.txt", "The key is under the mat.")
	read := func() string {
		call := provider.Always(provider.CallTool("read", map[string]string{"path": "notes.txt"}))
		w.Server.SetAgent(provider.Sequence(call, provider.Worker()))
		w.say("Read the notes.")
		return w.Server.Log().Agent().Last().Last().Text
	}
	read()
	require.Contains(t, read(), "You have read that already.")
	w.prepare()
	w.work("b", onToThreshold)
	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Contains(t, read(), "under the mat")
}

// Checks promise 8 in docs/promises.md.
func TestAVetoIsHonouredWithOneNotice(t *testing.T) {
	e2e.In(t, orders("veto"), func(t *testing.T, s setup) {
		w := s.start(t)
		w.prepare()
		w.work("b", 9)

		assert.Empty(t, w.Origins())
		w.assertOneWarning("another extension cancelled the compaction")
		assert.Len(t, w.Events().Of("compaction_start"), 2, "it is offered again after a retained window")
		assert.Len(t, w.Server.Log().Summaries(), 1)
		assert.Contains(t, w.Slash("/auto-compact status").Text, "kept for another try at")
		assert.EqualValues(t, window, w.State().Get("model.contextWindow").Int())
		w.assertWhole()
	})
}

// Checks promise 8 in docs/promises.md.
func TestALaterExtensionsSummaryIsUsed(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{after: []string{"own-summary"}, version: version}.start(t)
		w.prepare()
		w.work("b", 14)
		w.assertOneWarning("another extension writes the summaries")
		w.Pi = w.Restart()
		w.work("c", 10)

		summaries := w.Branch().Of("compaction").Strings("summary")
		assert.GreaterOrEqual(t, len(summaries), 3)
		assert.Equal(t, []string{"The neighbour's summary."}, slices.Compact(summaries))
		assert.Len(t, w.Server.Log().Summaries(), 1)
		assert.LessOrEqual(t, w.Server.Log().Peak(), 72_000)
		assert.Empty(t, w.Warnings())
	})
}

func TestAnExtensionThatAnswersWithNothingCostsOneWait(t *testing.T) {
	t.Parallel()
	w := setup{after: []string{"answers-nothing"}, provider: provider.Config{Summarizer: provider.Slow(2, provider.Faithful)}}.start(t)
	w.work("a", 34)

	origins := w.Origins()
	require.GreaterOrEqual(t, len(origins), 3)
	assert.Equal(t, []string{"pi", "ahead"}, slices.Compact(origins))
	assert.Equal(t, 1, w.Server.Log().Waits())
	w.assertOneWarning("another extension made Pi drop the prepared summary")
	w.assertWhole()
}

func TestAFoldOutlivesAnExtensionThatAnswersWithNothing(t *testing.T) {
	t.Parallel()
	models := []provider.Model{{Window: 400_000}, {ID: "small", Window: 64_000}}
	w := setup{after: []string{"answers-nothing"}, config: `{"strategy": "ahead"}`, provider: provider.Config{Models: models}}.start(t)
	w.Server.SetAgent(provider.Say(w.Server.Filler(14_000)))
	for range 10 {
		w.Prompt("Write at length.")
	}
	w.Server.SetAgent(provider.Worker())
	w.SetModel("small")

	w.say("Are you there?")
	bought := len(w.Server.Log().Summaries().With(provider.Answered))
	w.say("And now?")
	assert.Equal(t, []string{"fold"}, w.Origins())
	assert.Len(t, w.Server.Log().Summaries().With(provider.Answered), bought)
	assert.LessOrEqual(t, bought, 5)
}

func TestSwitchingPisCompactionOffInARunStopsUs(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		w.prepare()
		gate, worker := provider.NewGate(), provider.Worker()
		w.Server.SetAgent(provider.Sequence(provider.Held(gate, worker), worker))
		run := w.Begin(provider.Task("b", 8, readTokens))
		w.Server.AwaitAgent(toSummary + 2)
		w.Do(pi.Command{"type": "set_auto_compaction", "enabled": false})
		gate.Open()

		assert.Equal(t, provider.Answer("b"), run.Settled().Text)
		assert.Empty(t, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 1)
	})
}
