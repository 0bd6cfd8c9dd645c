package neighbours_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// thinker starts Pi with its model frozen, on a thinking level that is not the settings' default.
func (s setup) thinker(t *testing.T) *world {
	s.before = append(s.before, "shares-model")
	s.settings = map[string]any{"defaultThinkingLevel": "low"}
	s.provider.Models = []provider.Model{{Reasoning: true}, {ID: "other", Reasoning: true, Window: 120_000}}
	w := s.start(t)
	w.Do(pi.Command{"type": "set_thinking_level", "level": "high"})
	return w
}

// pause sends a prompt, and returns once pauses.js holds Pi at an event.
func (w *world) pause(event, prompt string) (run pi.Pending, resume func()) {
	w.T.Helper()
	w.Slash("/pause " + event)
	position := w.Position()
	run = w.Begin(prompt)
	dialog := w.AwaitMatch(position, "the pause", func(r pi.Record) bool { return r.Get("title").Str == "paused" })
	return run, func() { w.Answer(dialog, nil) }
}

func (w *world) assertSelected(id string, window int, level string) {
	w.T.Helper()
	state := w.State()
	assert.Equal(w.T, id, state.Get("model.id").Str)
	assert.EqualValues(w.T, window, state.Get("model.contextWindow").Int())
	assert.Equal(w.T, level, state.Get("thinkingLevel").Str)
}

// assertUntouched checks Pi's state and every request so far, and that the conversation still compacts once.
func (w *world) assertUntouched() {
	w.T.Helper()
	w.assertSelected("model", window, "high")
	w.work("z", 1)
	w.assertSelected("model", window, "high")
	assert.Len(w.T, w.Origins(), 1)
	requests := w.Server.Log().Agent()
	for _, r := range requests {
		assert.Equal(w.T, "high", r.Effort, r)
		assert.Equal(w.T, 16_384, r.MaxOutput, r)
	}
	assert.Subset(w.T, []string{"128000"}, w.heard("shared window"))
	assert.Empty(w.T, w.Server.Log().Lost())
}

// Checks promise 8 in docs/promises.md.
func TestTheModelIsAsItWasOnEveryPath(t *testing.T) {
	type path struct {
		before, after []string
		take          func(*world)
	}
	crossing := provider.Task("b", onToThreshold, readTokens)
	cross := func(w *world) { w.prepare(); w.work("b", onToThreshold) }
	escapeAt := func(event string) func(*world) {
		return func(w *world) {
			w.prepare()
			run, resume := w.pause(event, crossing)
			abort := w.Send(pi.Command{"type": "abort"})[0]
			w.State()
			resume()
			abort.Response()
			run.Settled()
			assert.Empty(w.T, w.Warnings(), "Escape is no veto")
		}
	}
	paths := map[string]path{
		"an error in a hook":        {before: []string{"throws"}, take: cross},
		"a trap":                    {after: []string{"trap"}, take: cross},
		"Escape at the turn's end":  {after: []string{"pauses"}, take: escapeAt("turn_end")},
		"Escape in an earlier hook": {before: []string{"pauses"}, take: escapeAt("session_before_compact")},
		"Escape in a later hook":    {after: []string{"pauses"}, take: escapeAt("session_before_compact")},
		"a swallowed prompt, /reload": {after: []string{"swallows"}, take: func(w *world) {
			w.prepareDue()
			w.Slash("Swallow this.")
			w.assertSelected("model", window, "high")
			w.Reload()
		}},
		"/reload at the turn's end": {after: []string{"pauses"}, take: func(w *world) {
			w.prepare()
			run, resume := w.pause("turn_end", crossing)
			reload := w.Begin("/test-reload")
			w.State()
			resume()
			reload.Response()
			run.Settled()
		}},
	}
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		for name, p := range paths {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				w := setup{before: p.before, after: p.after, version: version}.thinker(t)
				p.take(w)
				w.assertUntouched()
			})
		}
	})
}

func TestWhatTheUserPicksDuringTheMoveWins(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{after: []string{"pauses"}, version: version}.thinker(t)
		w.prepare()
		run, resume := w.pause("turn_end", provider.Task("b", onToThreshold+1, readTokens))
		w.SetModel("other")
		w.Do(pi.Command{"type": "set_thinking_level", "level": "medium"})
		resume()

		assert.Equal(t, provider.Answer("b"), run.Settled().Text)
		w.assertSelected("other", 120_000, "medium")
		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Len(t, w.Events().Of("compaction_end"), 1)
		last := w.Server.Log().Agent().Last()
		assert.Equal(t, []string{"other", "medium"}, []string{last.Model.ID, last.Effort})
		assert.Empty(t, w.Server.Log().Lost())
	})
}

// Pi reads commands that come together in one tick, so these race with our own selecting.
func TestWhatTheUserPicksWithAPromptWins(t *testing.T) {
	type pick struct {
		command      pi.Command
		model, level string
		window       int
	}
	e2e.In(t, map[string]pick{
		"a model": {pi.Command{"type": "set_model", "provider": provider.Name, "modelId": "other"}, "other", "low", 120_000},
		"a level": {pi.Command{"type": "set_thinking_level", "level": "medium"}, "model", "medium", window},
	}, func(t *testing.T, p pick) {
		w := setup{}.thinker(t)
		w.prepareDue()
		sent := w.Send(pi.PromptCommand("Go on."), p.command)
		assert.Equal(t, provider.Acknowledgement, sent[0].Settled().Text)
		w.assertSelected(p.model, p.window, p.level)
	})
}

func TestASummaryThatIsDueWhileIdleServesTheNextRequest(t *testing.T) {
	t.Parallel()
	w := setup{after: []string{"listener"}}.thinker(t)
	w.prepareDue()
	require.Empty(t, w.Origins())
	w.say("Go on.")

	assert.Less(t, w.Server.Log().Agent().Last().Tokens, 35_000)
	assert.Equal(t, []string{"session_before_compact", "session_compact"}, w.heard("heard"))
	assert.Len(t, w.heard("committed"), 1)
	assert.NotEmpty(t, w.heard("shared window"))
	w.assertUntouched()
	w.assertWhole()
}

func TestAPromptThatComesDuringASlowHookIsAnsweredToo(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{before: []string{"pauses"}, version: version}.thinker(t)
		w.prepareDue()
		asked := len(w.Server.Log().Agent())
		first, resume := w.pause("session_before_compact", "First.")
		if version == pi.Oldest {
			require.Len(t, w.Server.Log().Agent(), asked+1, "this Pi would lose a prompt, so it compacts only after the reply")
		}
		second := w.Try(pi.Command{"type": "prompt", "message": "Second.", "streamingBehavior": "followUp"})
		require.True(t, second.Success, second.Error)
		resume()
		first.Settled()

		requests := w.Server.Log().Agent()[asked:]
		require.Len(t, requests, 2)
		assert.Equal(t, []string{"First.", "Second."}, []string{requests[0].Last().Text, requests[1].Last().Text})
		w.assertUntouched()
	})
}
