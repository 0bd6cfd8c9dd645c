package features_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const secret = "ACCT-9921"

// masker hides the secret, drops messages that say "off the record", and stubs all tool output but the newest.
const masker = `export default function (pi) {
  pi.on("context", ({ messages }) => ({
    messages: JSON.parse(JSON.stringify(messages).replaceAll("` + secret + `", "ACCT-****"))
      .filter((m) => !JSON.stringify(m.content ?? "").includes("off the record"))
      .map((m, i, all) => m.role === "toolResult" && i < all.length - 1 ? { ...m, content: [{ type: "text", text: "[pruned]" }] } : m),
  }));
}`

// Checks promise 10 in docs/promises.md.
func TestWhatAHookHidStaysHidden(t *testing.T) {
	type order struct {
		version     pi.Version
		maskerFirst bool
	}
	orders := map[string]order{"after us": {pi.Latest, false}, "before us": {pi.Latest, true}, "before us on 0.85": {pi.Oldest, true}}
	e2e.In(t, orders, func(t *testing.T, o order) {
		file := filepath.Join(t.TempDir(), "masker.js")
		require.NoError(t, os.WriteFile(file, []byte(masker), 0o600))
		args := []string{"-e", pi.Root(t), "-e", file}
		if o.maskerFirst {
			args = []string{"-e", file, "-e", pi.Root(t)}
		}
		w := setup{version: o.version, plain: true, pi: pi.Options{Args: args}}.start(t)
		w.Home.WriteProjectFile(secret+".txt", "The ledger of "+secret+" is balanced.")
		w.say("Bill " + secret + " monthly.")
		w.script(provider.CallTool("read", object{"path": secret + ".txt"}))
		w.Prompt("This is off the record.")
		w.compact()
		w.restart()

		assertHolds(t, w.nextRecord(), "Bill ACCT-**** monthly.", "ACCT-****.txt")
		w.script(provider.CallTool("recall_history", object{"query": "ledger"}))
		assertHolds(t, w.request().Text(), "The ledger of ACCT-**** is balanced.")
		if o.version == pi.Latest {
			w.command("undo")
			w.say("Go on.")
			assertOnce(t, w.request(), "Bill ACCT-**** monthly.")
		}
		for _, request := range w.Server.Log().Agent() {
			assertLacks(t, request.Text(), secret, "off the record")
		}
		assertLacks(t, w.Branch().Of("message").Where("message.toolName", "recall_history").Last().JSON, secret)
	})
}

func TestNothingIsStoredTwiceWithoutAHook(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.Do(pi.Command{"type": "bash", "command": "echo hello"})
	w.growTo(pastThreshold)
	w.overflow()
	w.say("Go on.")
	assert.Empty(t, w.Entries().Where("customType", "auto-compact-sent"))
}

// remover takes a message out of the context at the next turn's end.
const remover = `export default function (pi) {
  let target;
  pi.registerCommand("remove", { handler: async (id, ctx) => { target = id; ctx.ui.notify("ok", "info"); } });
  pi.on("turn_end", ({ entries }) => {
    const edits = target ? [{ type: "context_edit", targetId: target, replacement: null }] : [];
    target = undefined;
    return { entries: [...entries, ...edits] };
  });
}`

// Checks promise 10 in docs/promises.md.
func TestAnEditTakesAMessageOutOfTheRecord(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{Extensions: map[string]string{"remover.js": remover}}}.start(t)
	w.say("The password is hunter2.")
	w.say(rule)
	w.compact()
	assertHolds(t, w.nextRecord(), "hunter2")

	w.Slash("/remove " + w.EntryWith("hunter2"))
	w.say("Go on.")
	record := w.nextRecord()
	assertLacks(t, w.request().Text(), "hunter2")
	assertHolds(t, record, rule)
	w.restart()
	assert.Equal(t, record, w.nextRecord())
}
