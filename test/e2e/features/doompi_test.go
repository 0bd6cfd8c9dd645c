package features_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// doomPiHost stands in for DoomPi. /tasks replaces its service: "crash" makes one that throws, and "" removes it.
const doomPiHost = `export default function (pi) {
  let service, ui;
  const root = { get: (name) => (name === "doom/context-contributions" ? service : undefined) };
  pi.on("session_start", (_event, ctx) => { ui = ctx.ui; });
  pi.events.on("doom:cordis:host:v1:query", ({ protocol, abiVersion, kind, requestId, source, accept }) => {
    if (protocol === "doom.cordis.host" && abiVersion === 1 && kind === "query" && requestId && source)
      accept({ root, shutdown: () => ui.notify("the host was shut down", "error") });
  });
  pi.registerCommand("tasks", {
    async handler(text) {
      service = text && { snapshot() {
        if (text === "crash") throw new Error("the store is locked");
        return {
          entries: [{ source: "doompi-task", id: "tasks", label: "Tasks", order: 1, text }],
          errors: [{ source: "doompi-team", id: "team", label: "Team", order: 2, message: "no roster" }],
        };
      } };
    },
  });
  pi.registerCommand("plan", {
    handler: async (name) => pi.appendEntry("agent-harness-plan-document", { path: "plans/" + name + ".md", content: "Steps of " + name }),
  });
}`

func TestCoordinationStateReachesTheSummarizerAndTheRecord(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{Extensions: map[string]string{"doompi.ts": doomPiHost}}}.start(t)
	const team = "Team (doompi-team): unavailable (no roster)"
	w.Slash("/plan draft")
	w.Slash("/plan final")
	w.Slash("/tasks migration is in progress")
	instructions := w.summarizeNow().SummaryPrompt().Instructions
	assertHolds(t, instructions, "migration is in progress", team, "plans/final.md", "Steps of final")
	assert.NotContains(t, instructions, "plans/draft.md")

	w.Slash("/tasks migration is done")
	w.say("Commit it.")
	record := w.nextRecord()
	assertHolds(t, record, "migration is done", team, "plans/final.md")
	assertLacks(t, record, "in progress", "Steps of final")

	w.Slash("/tasks all is different")
	assert.Equal(t, record, w.nextRecord())
	w.restart()
	assert.Equal(t, record, w.nextRecord())

	w.Slash("/tasks crash")
	instructions = w.summarizeNow().SummaryPrompt().Instructions
	w.say("Commit it.")
	for _, text := range []string{instructions, w.nextRecord()} {
		assertHolds(t, text, "unavailable (the store is locked)", "plans/final.md")
		assert.NotContains(t, text, "migration")
	}

	w.Slash("/tasks")
	w.compact()
	assert.Contains(t, w.nextRecord(), "Task and team state: unavailable")
	w.assertUneventful()
}

// doomPiAutocompact compacts as doompi-autocompact does: with a hidden message, and by rewriting each request.
// /doom-compact takes the last entry that is summarized, and the summary.
const doomPiAutocompact = `export default function (pi) {
  const customType = "doom-autocompact-context";
  pi.registerCommand("doom-compact", {
    async handler(args) {
      const [snapshotLeafId, content] = args.split(" ");
      pi.sendMessage({ customType, content, display: false, details: { doomAutocompact: { snapshotLeafId } } });
    },
  });
  pi.on("context", ({ messages }, ctx) => {
    const marker = messages.findLast((message) => message.customType === customType);
    if (!marker) return;
    const last = ctx.sessionManager.getEntry(marker.details.doomAutocompact.snapshotLeafId).message;
    const kept = messages.slice(messages.findLastIndex((message) => message.timestamp === last.timestamp && message.role === last.role) + 1);
    return { messages: [marker, ...kept.filter((message) => message.customType !== customType)] };
  });
}`

func TestAConversationThatDoomPiCompactedStaysCompacted(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, plain: true, pi: pi.Options{Extensions: map[string]string{"doompi.ts": doomPiAutocompact}}}.start(t)
		w.say(rule)
		// Together the summarized tasks are larger than the window.
		var kept string
		for _, summary := range []string{"OLDER-SUMMARY", "NEWER-SUMMARY"} {
			summarized := w.work(34_000)
			kept = w.work(readTokens)
			w.Slash("/doom-compact " + w.EntryWith(provider.Answer(summarized)) + " " + summary)
			w.say("Go on after " + kept + ".")
		}
		before := w.request().Verbatim()
		require.Equal(t, provider.Marks(provider.Mark(kept)+" "+provider.Mark(kept+"-1")+" "+provider.Answer(kept)), before)
		require.Empty(t, w.Origins())

		w.Home.Options.Extension, w.Home.Options.Extensions = pi.Root(t), nil
		w.restart()
		for range 3 {
			w.say("Go on.")
			assert.Equal(t, before, w.request().Verbatim())
			assertOnce(t, w.request(), "NEWER-SUMMARY", "Go on after "+kept+".")
			assert.NotContains(t, w.request().Text(), "OLDER-SUMMARY")
		}
		assert.Equal(t, []string{"doompi"}, w.Origins())
		assert.Contains(t, recordOf(w.request()), rule)
		assert.Empty(t, w.Server.Log().Summaries())
		assert.Len(t, w.Server.Log().Agent(), w.turns)
		assert.Empty(t, w.Warnings())
	})
}
