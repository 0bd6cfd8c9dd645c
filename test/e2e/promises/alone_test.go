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

// trapping makes the module really trap, at each call of an export whose request holds a word.
func trapping(export, word string) string {
	return fmt.Sprintf(`export default function () {
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (module, imports) {
    const { exports } = new Instance(module, imports);
    if (!exports.step) return { exports };
    const call = (size) => {
      const address = exports.buffer(size);
      if (Buffer.from(exports.memory.buffer, address, size).includes(%[2]q)) new Uint8Array(exports.memory.buffer).fill(255);
      return exports.%[1]s(size);
    };
    return { exports: { ...exports, %[1]s: call } };
  };
}`, export, word)
}

// throwing makes one of Pi's methods throw at each call.
func throwing(method string) string {
	return `export default (pi) => pi.on("session_start", (_event, ctx) => { ` + method + ` = () => { throw new Error("out of order"); }; });`
}

func TestACallThatKeepsFailingFailsAlone(t *testing.T) {
	type failure struct {
		extension string
		// call makes the call, and returns what was said about it.
		call  func(w *world, round int) string
		cause string
		// restarts says that the machine itself is lost, and with it the summary under way.
		restarts bool
	}
	command := func(line string) func(*world, int) string {
		return func(w *world, _ int) string { return w.Slash("/auto-compact " + line).Text }
	}
	e2e.In(t, map[string]failure{
		"recall traps": {extension: trapping("begin_recall", "needle"), cause: "begin_recall crashed", call: func(w *world, _ int) string {
			w.Server.SetAgent(provider.Sequence(provider.Always(provider.CallTool("recall_history", map[string]any{"query": "needle"})), provider.Worker()))
			w.Prompt("Look it up.")
			return w.Events().Of("tool_execution_end").Where("isError", "true").Last().Get("result.content.0.text").Str
		}},
		"a preview traps":  {extension: trapping("begin_record", `"budgetTokens"`), cause: "the command failed (begin_record crashed", call: command("preview")},
		"a command traps":  {extension: trapping("step", `"history"`), cause: "the command failed (step crashed", call: command("history"), restarts: true},
		"a command throws": {extension: throwing("ctx.sessionManager.getSessionDir"), cause: "out of order", call: command("savings all")},
		"a file traps": {extension: trapping("check_config", "compact-ahead.json"), cause: "compact-ahead.json: reading it failed (check_config crashed", call: func(w *world, round int) string {
			w.Home.WriteAgentFile("compact-ahead.json", fmt.Sprintf(`{"enabled": false} // %d`, round))
			w.say("Go on.")
			return fmt.Sprint(w.Warnings())
		}},
	}, func(t *testing.T, f failure) {
		gate, held := heldSummaries()
		w := setup{provider: held, pi: with(pi.Options{}, map[string]string{"saboteur.ts": f.extension})}.start(t)
		summary := w.hold()
		for round := range 4 {
			assert.Contains(t, f.call(w, round), f.cause)
		}
		gate.Open()
		w.say("Go on.")
		w.AwaitPrepared(0)
		w.work("b", 4)
		w.say("Next.")

		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Equal(t, f.restarts, w.Server.AwaitEnd(summary).Outcome == provider.Aborted)
		assert.NotContains(t, fmt.Sprint(w.Warnings()), "internal error")
		w.assertWhole()
	})
}

func TestADialogThatKeepsFailingIsToldOfEachTime(t *testing.T) {
	t.Parallel()
	w := setup{pi: with(pi.Options{}, map[string]string{"saboteur.ts": throwing("ctx.ui.editor")})}.start(t)
	w.prepare()
	for range 4 {
		assert.Contains(t, w.Slash("/auto-compact edit").Text, "the command failed (out of order)")
	}
	w.work("b", 4)
	w.say("Next.")
	assert.Equal(t, []string{"ahead"}, w.Origins())
}

func TestAFailureInTheBackgroundIsToldOnce(t *testing.T) {
	e2e.In(t, map[string][2]string{
		"the footer throws": {throwing("ctx.ui.setStatus"), "showing a message failed (out of order)"},
		"the record traps":  {trapping("begin_record", `"budgetTokens"`), "keeping your messages verbatim failed (begin_record crashed"},
	}, func(t *testing.T, c [2]string) {
		w := setup{pi: with(pi.Options{}, map[string]string{"saboteur.ts": c[0]})}.start(t)
		w.work("a", 2*toTrigger)

		require.Greater(t, len(w.Origins()), 1)
		assert.NotContains(t, w.Origins(), "pi")
		w.assertOneWarning(c[1])
		w.assertWhole()
	})
}
