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

// Checks promise 3 in docs/promises.md.
func TestLeavingAConversationAbortsItsSummary(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{pi: options}.start(t)
		w.say("Another conversation.")
		other := w.SessionFile()
		w.NewSession()
		w.Server.SetSummarizer(provider.Never)
		w.hold()
		long := w.SessionFile()

		for i, leave := range []func(){w.NewSession, func() { w.Resume(other) }, w.Reload} {
			summary := w.Server.AwaitSummary(i + 1)
			leave()
			w.assertAborted(summary)
			assert.NotContains(t, w.Entries().Of("custom").Strings("data.checkpoint.by"), "ahead")
			if w.SessionFile() != long {
				assert.Empty(t, w.Entries().Of("custom"))
				w.Resume(long)
			}
			w.work(fmt.Sprint("back", i), 2)
		}
		summary := w.Server.AwaitSummary(4)
		assert.Zero(t, w.Close())
		w.assertAborted(summary)
		assert.Empty(t, w.ExtensionErrors())
		assert.Empty(t, w.Stderr())
	})
}

// deaf makes summary requests ignore their abort, and /late report when one has been answered.
const deaf = `export default function (pi) {
  if (!globalThis.answered) {
    const fetch = globalThis.fetch;
    let done;
    globalThis.answered = new Promise((resolve) => { done = resolve; });
    globalThis.deafFetch = async (url, init) => {
      if (!String(init?.body).includes("summarization assistant")) return fetch(url, init);
      const response = await fetch(url, { ...init, signal: undefined });
      response.clone().text().then(() => setImmediate(done));
      return response;
    };
  }
  pi.on("before_agent_start", () => { globalThis.fetch = globalThis.deafFetch; });
  pi.registerCommand("late", { handler: async (_args, ctx) => { await globalThis.answered; ctx.ui.notify("answered"); } });
}`

func TestASummaryThatOutlivesItsConversationChangesNothing(t *testing.T) {
	e2e.In(t, map[string]provider.Script{"succeeds": provider.Faithful, "fails": provider.Status(500)}, func(t *testing.T, script provider.Script) {
		gate := provider.NewGate()
		w := setup{
			provider: provider.Config{Summarizer: provider.Held(gate, script)},
			pi:       with(pi.Options{}, map[string]string{"deaf.ts": deaf}),
		}.start(t)
		summary := w.hold()
		w.NewSession()
		gate.Open()
		require.NotEqual(t, provider.Aborted, w.Server.AwaitEnd(summary).Outcome)
		require.Equal(t, "answered", w.Slash("/late").Text)

		w.say("A fresh start.")
		assert.Empty(t, w.Entries().Of("custom"))
		assert.Empty(t, w.Entries().Of("usage"))
		assert.Empty(t, w.Warnings())
		assert.Zero(t, w.Close())
	})
}

// Checks promise 2 in docs/promises.md.
func TestAnotherBranchsSummaryIsDropped(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, options pi.Options) {
		w := setup{provider: firstNever(), pi: options}.start(t)
		summary := w.hold()
		w.Tree(w.EntryWith("MARK-a-2"))
		w.assertAborted(summary)

		w.work("b", 8)
		w.AwaitPrepared(0)
		w.work("c", 4)
		w.say("Next.")
		last := w.Server.Log().Last()
		assert.Contains(t, last.Summarized(), "MARK-a-2")
		assert.NotContains(t, provider.Marks(last.Text()), "MARK-a-3")
		assert.Contains(t, w.Slash("/auto-compact history").Text, "discarded (/tree)")
	})
}

func TestACheckpointFollowsAMoveThatKeepsItsCut(t *testing.T) {
	t.Parallel()
	gate, config := heldSummaries()
	w := setup{provider: config}.start(t)
	w.hold()
	w.say("A wrong turn.")
	gate.Open()
	w.AwaitPrepared(0)
	w.Tree(w.EntryWith("A wrong turn."))

	w.work("b", 4)
	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Len(t, w.Server.Log().Summaries(), 1)
	assert.Empty(t, w.Server.Log().Lost())
}

// meddler drafts an edit of the first tool result, or a compaction, at the end of a turn that asks for one.
const meddler = `export default function (pi) {
  let order = "";
  pi.on("input", (event) => { order = event.text; });
  pi.on("turn_end", (event, ctx) => {
    const first = ctx.sessionManager.getBranch().find((entry) => entry.message?.role === "toolResult");
    const draft = order.startsWith("Redact")
      ? { type: "context_edit", targetId: first.id, replacement: { content: "[redacted]" } }
      : order.startsWith("Compact") && { type: "compaction", summary: "Theirs.", firstKeptEntryId: event.messageEntryId };
    order = "";
    if (draft) return { entries: [...event.entries, draft] };
  });
}`

// Checks promise 4 in docs/promises.md.
func TestAnEditOfACoveredMessageVoidsTheCheckpoint(t *testing.T) {
	t.Parallel()
	w := setup{pi: with(pi.Options{}, map[string]string{"meddler.ts": meddler})}.start(t)
	w.prepare()
	position := w.Position()
	w.say("Redact it.")
	w.AwaitPrepared(position)
	w.work("b", 5)

	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Contains(t, w.Server.AwaitSummary(2).Text(), "[redacted]")
	assert.NotContains(t, provider.Marks(w.Server.Log().Agent().Last().Text()), "MARK-a-1")
}

func TestAnotherExtensionsDraftWins(t *testing.T) {
	t.Parallel()
	home, _ := setup{plain: true, pi: with(pi.Options{}, map[string]string{
		"1-meddler.ts": meddler,
		"2-ours.ts":    `export { default } from "` + pi.Root(t) + `/jsbridge/pi-compact-ahead.ts";`,
	})}.home(t)
	w := &world{Conversation: e2e.Open(t, home)}
	w.prepare()
	w.say("Compact this. " + w.Server.Filler(15_000))
	w.say("Next.")
	assert.Equal(t, []string{"Theirs."}, w.Branch().Of("compaction").Strings("summary"))
	assert.Contains(t, w.status(), "Summary   none yet")
}

func TestMovingForwardInTheTreeIsNoNews(t *testing.T) {
	t.Parallel()
	w := setup{pi: with(pi.Options{}, map[string]string{"watcher.ts": watcher})}.start(t)
	w.prepare()
	w.work("b", 4)
	tip := w.EntryWith(provider.Answer("b"))
	require.Len(t, w.Origins(), 1)

	position := w.Position()
	w.Tree(w.EntryWith(provider.Answer("a")))
	w.Tree(tip)
	w.say("Back at the tip.")
	assert.Empty(t, w.EventsSince(position).Notices())
	assert.NotContains(t, w.Slash("/auto-compact history").Text, "discarded")
	w.assertWhole()
}
