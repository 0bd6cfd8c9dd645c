package features_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestPinsAreCarriedWholeAndOutsideTheBudget(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, config: `{"carryTokens": 400}`}.start(t)
		long := strings.Repeat("é", 2000)
		assert.Contains(t, w.command("pin "+rule), "Pinned as 1.")
		assert.Contains(t, w.command("pin "+long), "Pinned as 2.")
		refusal := w.Slash("/auto-compact pin x" + long)
		assert.Equal(t, pi.Notice{Level: "warning", Text: "Not pinned: it has 2001 characters, and the limit is 2000. Shorten it."}, refusal)
		assert.Equal(t, "2 pins", w.status("Verbatim"))

		w.compact()
		assertHolds(t, w.nextRecord(), rule, long, "MARK-task1:")
		assertOnce(t, w.request(), rule)
		assert.Regexp(t, `^1 of 1 message, 2 pins \(\d+ of 400 tokens\)$`, w.status("Verbatim"))

		w.command("unpin 1")
		assert.Contains(t, w.nextRecord(), rule, "until the next compaction")
		w.compact()
		assert.Contains(t, w.nextRecord(), long)
		assert.NotContains(t, w.request().Text(), rule)
		assert.Empty(t, w.Server.Log().Rewrites())
		assert.Len(t, w.Server.Log().Agent(), w.turns)

		for _, letter := range []string{"a", "b", "c"} {
			w.command("pin " + strings.Repeat(letter, 2000))
		}
		assert.Contains(t, w.command("pin One more."), "together, and the limit is 8000")
	})
}

func TestANewPinIsInTheVeryNextRequest(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		w.say("Hello.")
		w.command("pin Use tabs.")
		gate := provider.NewGate()
		w.Server.SetAgent(provider.Sequence(
			provider.Held(gate, provider.Always(provider.CallTool("bash", object{"command": "true"}))), provider.Say("Done.")))
		run := w.Begin("Run it.")
		assertOnce(t, w.Server.AwaitAgent(2), "Use tabs.")
		w.command("pin " + rule)
		gate.Open()
		assert.Equal(t, "Done.", run.Settled().Text)
		if version == pi.Oldest {
			w.Prompt("Only now.")
		}
		assertOnce(t, w.request(), rule)
		turns := len(w.Server.Log().Agent())
		w.Server.SetAgent(provider.Worker())

		w.restart()
		w.command("unpin 1")
		w.say("Go on.")
		assertHolds(t, w.request().Text(), "It is no longer in force:\nUse tabs.")
		assert.Empty(t, w.Server.Log().Rewrites())
		assert.Len(t, w.Server.Log().Agent(), turns+1, "a pin starts no turn")
		assertLacks(t, w.summarizeNow().Text(), "Use tabs.", rule)
	})
}

func TestPinsHoldWhereverTheUserGoesInAConversation(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		const removed, kept = "Answer in French.", "Use tabs."
		w := setup{version: version}.start(t)
		w.say("Hello.")
		w.command("pin " + removed)
		w.compact()
		w.say("Between the pins.")
		w.command("pin " + kept)
		w.command("unpin 1")
		w.say("After the pins.")
		between, after := w.EntryWith("Between the pins."), w.EntryWith("After the pins.")
		w.restart()
		original := w.SessionFile()

		for _, move := range []func(string){w.Tree, w.Fork} {
			position := w.Position()
			move(between)
			assert.Equal(t, []pi.Notice{{Level: "info", Text: "Pins stay as you left them. To remove one: /auto-compact unpin N\n1. " + kept}},
				w.EventsSince(position).Notices())
			w.say("Try again.")
			assertHolds(t, w.request().Text(), "no longer in force:\n"+removed, "work in hand:\n"+kept)
			w.compact()
			assert.Contains(t, w.nextRecord(), "pin 1\n"+kept)
			assert.NotContains(t, w.request().Text(), removed)

			w.Resume(original)
			position = w.Position()
			w.Tree(after)
			assert.Empty(t, w.EventsSince(position).Notices(), "that point has the same pins")
		}

		w.NewSession()
		assert.Contains(t, w.command("pins"), "There are no pins.")
		w.Resume(original)
		assert.Equal(t, "1. "+kept, w.command("pins"))
	})
}

// A subagent forks the conversation's file, and runs without the package.
func TestAPinIsNeverStoredWhereItWouldOutliveItsRemoval(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	w.say("Hello.")
	w.command("pin " + rule)
	w.summarizeNow()
	w.say("Commit it.")
	assertOnce(t, w.request(), rule)

	w.withoutThePackage()
	assert.NotEmpty(t, w.request().Compaction())
	assert.NotContains(t, w.request().Text(), rule)
}

// completer loads the package, and asks it for completions as Pi's editor does. RPC has no way to.
const completer = `import extension from %q;
export default function (pi) {
  const commands = new Map();
  extension({ ...pi, registerCommand: (name, command) => pi.registerCommand(name, commands.set(name, command).get(name)) });
  pi.registerCommand("complete", {
    async handler(typed, ctx) {
      const items = await commands.get("auto-compact").getArgumentCompletions(JSON.parse(typed));
      ctx.ui.notify((items ?? []).map((item) => item.value).join("|"), "info");
    },
  });
}`

func TestArgumentsAreCompleted(t *testing.T) {
	t.Parallel()
	source := fmt.Sprintf(completer, filepath.Join(pi.Root(t), "jsbridge/pi-compact-ahead.ts"))
	w := setup{plain: true, pi: pi.Options{Extensions: map[string]string{"completer.ts": source}}}.start(t)
	w.command("pin Answer in French.")
	w.command("pin Use tabs.")

	for typed, want := range map[string]string{
		"":         "status|now |show |undo|pin |savings |settings|redo |edit|preview |pins|unpin |forget |history|set |unset |on|off|help ",
		"pi":       "pin |pins",
		"unpin ":   "unpin 1|unpin 2",
		"pin Keep": "",
	} {
		assert.Equal(t, pi.Notice{Level: "info", Text: want}, w.Slash(fmt.Sprintf("/complete %q", typed)), typed)
	}
}
