package features_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestTheSummarizerAndItsThinkingLevelFallBackInOrder(t *testing.T) {
	t.Parallel()
	const planning = "modes:\n  planning:\n    subagents: { model: scripted/planner, thinking: minimal }\n"
	w := setup{doomPi: planning, pi: pi.Options{Args: []string{"--thinking", "medium"}}, models: []provider.Model{
		{ID: "active", Reasoning: true}, {ID: "cheap:8b", Reasoning: true}, {ID: "planner", Reasoning: true},
	}}.start(t)

	for _, c := range []struct{ config, model, thinking string }{
		{`{}`, "active", "medium"},
		{`{"strategy": "ladder"}`, "planner", "minimal"},
		{`{"strategy": "ladder", "thinking": "low"}`, "active", "low"},
		{`{"strategy": "ladder", "model": "scripted/cheap:8b"}`, "cheap:8b", "medium"},
		{`{"model": "scripted/cheap:8b:high"}`, "cheap:8b", "high"},
		{`{"model": "scripted/cheap:8b:high", "thinking": "off"}`, "cheap:8b", ""},
	} {
		w.configure(c.config)
		summary := w.summarizeNow()
		assert.Equal(t, c.model, summary.Model.ID, c.config)
		assert.Equal(t, c.thinking, summary.Effort, c.config)
		assert.Contains(t, w.status("Summary"), "(scripted/"+c.model+")")
		w.say("Commit it.")
	}
	for _, request := range w.Server.Log().Agent() {
		assert.Equal(t, "active medium", request.Model.ID+" "+request.Effort)
	}
	w.assertUneventful()
}

// providers registers three providers that answer in Pi's own process. One has no credentials.
const providers = `import { createAssistantMessageEventStream } from "@earendil-works/pi-ai";

function streamSimple(model, _context, options) {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 };
  const message = {
    role: "assistant", api: model.api, provider: model.provider, model: model.id, stopReason: "stop", timestamp: Date.now(),
    content: [{ type: "text", text: %s + "\nWritten with " + options.apiKey + " at level " + options.reasoning }],
    usage: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost },
  };
  const stream = createAssistantMessageEventStream();
  stream.push({ type: "done", reason: "stop", message });
  return stream;
}

export default function (pi) {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const models = [{ id: "writer", name: "Writer", reasoning: true, input: ["text"], cost, contextWindow: 64000, maxTokens: 8000 }];
  for (const [name, apiKey] of [["acme", "acme-key"], ["zeta", "zeta-key"], ["locked", "$UNSET_KEY"]])
    pi.registerProvider(name, { baseUrl: "unused", api: name + "-api", apiKey, models, streamSimple });
}`

func withProviders(t *testing.T) pi.Options {
	summary, err := json.Marshal(provider.KeepNothing(provider.Request{}).Text)
	require.NoError(t, err)
	return pi.Options{Extensions: map[string]string{"providers.ts": fmt.Sprintf(providers, summary)}}
}

func TestAProviderThatAnExtensionRegistersCanSummarize(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, pi: withProviders(t), config: `{"model": "acme/writer", "thinking": "low"}`}.start(t)
		w.growTo(pastStart)
		w.work(keep)
		w.say("Go on.")
		assert.Contains(t, w.request().Compaction(), "Written with acme-key at level low")
		assert.Empty(t, w.Server.Log().Summaries())
		w.assertUneventful()
	})
}

func TestAnUnusableSummarizerIsNamedOnceAndTheActiveModelStepsIn(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, pi: withProviders(t)}.start(t)
		for model, cause := range map[string]string{"acme/nobody": "is not a model that Pi knows", "locked/writer": "has no credentials"} {
			position := w.Position()
			w.configure(fmt.Sprintf(`{"model": %q}`, model))
			w.summarizeNow()
			w.say("Commit it.")
			w.assertOneWarning(position, configFile, model, cause)
		}
		assert.Equal(t, []string{"now", "now"}, w.Origins())
		assert.Len(t, w.Server.Log().Summaries(), 2)
	})
}

// assertBilled checks Pi's totals against all that the provider has reported.
func (w *world) assertBilled(when string) {
	w.T.Helper()
	var want provider.Usage
	for _, request := range w.Server.Log() {
		want.Input += request.Usage.Input
		want.Output += request.Usage.Output
	}
	stats := w.Do(pi.Command{"type": "get_session_stats"})
	got := provider.Usage{Input: int(stats.Get("tokens.input").Int()), Output: int(stats.Get("tokens.output").Int())}
	assert.Equal(w.T, want, got, when)
	assert.InDelta(w.T, float64(want.Input+5*want.Output)/1e6, stats.Get("cost").Num, 1e-9, when)
}

func TestSummariesReachPisTotalsOnce(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, summarizer: provider.Sequence(provider.Refusal, provider.KeepNothing)}.start(t)
		w.summarizeNow()
		w.summarizeNow()
		w.restart()
		w.say("Commit it.")
		w.say("Go on.")
		w.assertBilled("after a failed summary, and one that outlasted a restart")

		w.growTo(pastStart)
		w.overflow()
		require.Equal(t, []string{"now", "ahead"}, w.Origins())
		w.assertBilled("after a summary that Pi was handed")

		if version == pi.Oldest {
			return // it takes usage only with a compaction of ours
		}
		w.growTo(pastStart)
		require.Contains(t, w.status("Summary"), "ready")
		w.assertBilled("while a summary is ready")
		require.True(t, w.Compact("").Success)
		w.restart()
		w.assertBilled("after it was discarded")
	})
}
