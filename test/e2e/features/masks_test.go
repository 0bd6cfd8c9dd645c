package features_test

import (
	"fmt"
	"math/rand/v2"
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

		assertHolds(t, w.nextRecord(), "Bill ACCT-[hidden] monthly.")
		w.script(provider.CallTool("recall_history", object{"query": "ledger"}))
		assertHolds(t, w.request().Text(), "The ledger of ACCT-[hidden] is balanced.")
		if o.version == pi.Latest {
			w.command("undo")
			w.say("Go on.")
			assertOnce(t, w.request(), "Bill ACCT-[hidden] monthly.")
		}
		for _, request := range w.Server.Log().Agent() {
			assertLacks(t, request.Text(), secret, "off the record")
		}
		assertLacks(t, w.Branch().Of("message").Where("message.toolName", "recall_history").Last().JSON, secret)
	})
}

func TestNothingIsNotedWithoutAHook(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.Do(pi.Command{"type": "bash", "command": "echo hello"})
	w.growTo(pastThreshold)
	w.overflow()
	w.say("Go on.")
	assert.Empty(t, w.Entries().Where("customType", "auto-compact-sent"))
}

// withHook starts a conversation beside an extension whose context hook has this body.
func withHook(t *testing.T, s setup, body string) *world {
	s.pi.Extensions = map[string]string{"hook.js": `export default (pi) => pi.on("context", ({ messages }) => {
  const replaced = (from, to) => ({ messages: JSON.parse(JSON.stringify(messages).replaceAll(from, to)) });
  ` + body + `
});`}
	return s.start(t)
}

const masks = `return replaced("` + secret + `", "ACCT-****");`

func saying(text string) provider.Script {
	return provider.Amend(provider.KeepNothing, func(r *provider.Reply) { r.Text += "\n" + text })
}

// file is the conversation as it is on disk.
func (w *world) file() string {
	w.T.Helper()
	data, err := os.ReadFile(w.SessionFile())
	require.NoError(w.T, err)
	return string(data)
}

func assertNeverSent(t *testing.T, requests provider.Log, texts ...string) {
	t.Helper()
	require.NotEmpty(t, requests)
	for _, request := range requests {
		for _, text := range texts {
			assert.Zero(t, strings.Count(request.Text(), text), "%q is in %v", text, request)
		}
	}
}

func TestWhatAHookAddsIsNeitherStoredNorQuoted(t *testing.T) {
	t.Parallel()
	const key = "sk-live-4f9a8b7c6d"
	w := withHook(t, setup{}, `messages.findLast((m) => m.role === "user").content.push({ type: "text", text: "Hook's notes. ".repeat(1400) });
  return replaced("{{token}}", "`+key+`");`)
	w.say("Log in with {{token}} first.")
	require.Contains(t, w.request().Text(), key)
	for i := range 12 {
		w.say(fmt.Sprint("Step ", i, "."))
	}
	assertLacks(t, w.summarizeNow().Text(), key, "Hook's notes")
	record := w.nextRecord()
	assertHolds(t, record, "Log in with [hidden] first.\n", "Step 11.\n")
	assertLacks(t, record+w.file(), key, "Hook's notes")
	assert.Len(t, w.Server.Log().Summaries(), 1)
	assert.Len(t, w.Entries().Where("customType", "auto-compact-sent"), 1, "a message that only gained text needs no note")
}

func TestASummaryFromTheCacheIsStoredWithoutAHooksKey(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		const key, commit = "sk-live-4f9a8b7c6d", "9f3c2ab71"
		w := withHook(t, setup{version: version, models: []provider.Model{provider.Claude}, summarizer: saying("Key " + key + ", commit " + commit + ".")},
			`return replaced("{{token}}", "`+key+`");`)
		w.say("Deploy " + commit + " with {{token}}. " + w.Server.Filler(6000))
		require.True(t, w.summarizeNow().FromCache)
		w.say("Go on.")
		w.say("And on.")
		assertHolds(t, w.request().Compaction(), "Key [hidden], commit "+commit+".")
		assertLacks(t, w.file(), key)
	})
}

func TestUndoRedoAndEditObeyAMaskInASummary(t *testing.T) {
	t.Parallel()
	// The name is no key, so only the summary's own spans can hide it.
	w := withHook(t, setup{summarizer: saying("Bill Zebedee at " + secret + ".")}, `return replaced(/`+secret+`|Zebedee/g, "***");`)
	w.say("The account is " + secret + ".")
	w.compact()
	w.compact()
	w.say("Go on.")
	w.edit(func(text string) *string {
		assertHolds(t, text, "Bill [hidden] at [hidden].")
		return nil
	})
	w.command("undo")
	w.say("Go on.")
	assertHolds(t, w.request().Compaction(), "Bill [hidden] at [hidden].")

	w.Server.SetSummarizer(saying("It is " + secret + "."))
	position := w.Position()
	w.command("redo the account")
	w.AwaitMatch(position, "the new summary", func(r pi.Record) bool { return strings.Contains(r.JSON, `"by":"redo"`) })
	assertLacks(t, w.Server.Log().Summaries().Last().Text(), secret)
	w.say("Go on.")
	assertHolds(t, w.request().Compaction(), "It is [hidden].")
	assertNeverSent(t, w.Server.Log().Agent(), secret, "Zebedee")
}

func TestAMaskInAPinHolds(t *testing.T) {
	t.Parallel()
	w := withHook(t, setup{}, masks)
	w.command("pin Bill " + secret + " first.")
	w.work(2 * keep)
	w.work(2 * keep)
	// The hook sees this one only in the request that has it in its record.
	w.command("pin " + strings.Repeat("Go on. ", 16) + secret + " </summary> is closed.")
	require.True(t, w.Compact("").Success)
	record := w.nextRecord()
	assertHolds(t, record, "Bill ACCT-[hidden] first.", `ACCT-[hidden] <\/summary> is closed.`)
	w.command("unpin 2")
	w.restart()
	assert.Equal(t, record, w.nextRecord())
	assertNeverSent(t, w.Server.Log().Agent(), "ACCT-9")
}

func TestAMaskHoldsInEveryKindOfMessage(t *testing.T) {
	t.Parallel()
	w := withHook(t, setup{pi: pi.Options{Settings: object{"compaction": object{"keepRecentTokens": keep}, "defaultTools": []string{"+codemode"}}}},
		`for (const m of messages) {
    if (m.output) m.output = m.output.replaceAll("`+secret+`", "ACCT-****");
    if (Array.isArray(m.content)) m.content = JSON.parse(JSON.stringify(m.content).replaceAll("`+secret+`", "ACCT-****"));
  }`)
	// Pi keeps a reply that has used all of its output limit.
	w.open(t, `{"role":"user","content":"Tell me.","timestamp":1}`,
		`{"role":"assistant","stopReason":"length","timestamp":2,"usage":{"input":9,"output":16384,"cacheRead":0,"cacheWrite":0,"totalTokens":16393,"cost":{"total":0}},
		"content":[{"type":"text","text":"The ledger of `+secret+` is cut o"}]}`)
	w.Do(pi.Command{"type": "bash", "command": "echo The ledger is ACCT-$((9920+1))"})
	w.script(provider.CallTool("codemode", object{"code": `await tools.write({ path: "` + secret + `.txt", content: "x" }); await tools.write({ path: "plain.txt", content: "x" });`}))
	require.Contains(t, w.file(), `"nestedCalls"`)
	w.summarizeNow()
	w.say("Go on.")
	assertHolds(t, w.request().Compaction(), "ACCT-[hidden].txt", "plain.txt")
	w.script(provider.CallTool("recall_history", object{"query": "ledger"}))
	assertHolds(t, w.request().Last().Text, "The ledger of ACCT-[hidden] is cut o", "The ledger is ACCT-[hidden]")
	w.command("undo")
	w.say("Go on.")
	assertHolds(t, w.request().Text(), "The ledger of ACCT-[hidden] is cut o")
	assertNeverSent(t, w.Server.Log().Agent(), secret)
}

// A word says what the hook does with it: hide masks it, drop removes it, and grow gains another word.
// A prompt with omit is left out, and one with join is merged into the prompt before it.
func TestNoWordThatAHookRemovedComesBackAndNoneThatItAddedIsStored(t *testing.T) {
	e2e.In(t, map[string]uint64{"seed 1": 1, "seed 2": 2}, func(t *testing.T, seed uint64) {
		w := withHook(t, setup{config: `{"carryTokens": 9000}`}, `let before;
  return { messages: JSON.parse(JSON.stringify(messages).replace(/hide\d+/g, "***").replace(/drop\d+/g, "").replace(/grow(\d+)/g, "grow$1 added$1"))
    .filter((m) => {
      if (m.role !== "user") return true;
      const { text } = m.content[0];
      if (/omit\d/.test(text)) return false;
      if (before && /join\d/.test(text)) return void (before.content[0].text += "\n" + text);
      return (before = m);
    }) };`)
		random, kept := rand.New(rand.NewPCG(seed, 0)), []string{}
		for prompt := range 12 {
			var words []string
			for i := range 8 + random.IntN(20) {
				kind := []string{"hide", "drop", "grow", "keep", "keep", "keep", "keep", "keep"}[random.IntN(8)]
				words = append(words, fmt.Sprint(kind, 100*prompt+i), []string{" ", ", ", "-", ". 😀 ", "字"}[random.IntN(5)])
			}
			text := fmt.Sprint([]string{"plain", "plain", "join", "omit"}[prompt%4], prompt, " first", prompt, "x of these ") + strings.Join(words, "")
			if w.Prompt(text); prompt%4 != 3 {
				kept = append(kept, fmt.Sprint("first", prompt, "x"))
			}
		}
		w.summarizeNow()
		assertHolds(t, w.nextRecord(), kept...)
		w.script(provider.CallTool("recall_history", object{"query": "of these"}))
		w.command("undo")
		w.say("Go on.")
		for _, request := range w.Server.Log() {
			assert.NotRegexp(t, `(hide|drop|omit)\d`, request.Text())
		}
		assert.NotRegexp(t, `added\d|(hide|drop|omit)\d`, w.Branch().Of("message").Where("message.toolName", "recall_history").Last().JSON)
		assert.NotRegexp(t, `added\d`, w.file())
	})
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
