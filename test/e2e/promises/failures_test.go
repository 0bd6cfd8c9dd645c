package promises_test

import (
	"fmt"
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

// Checks promise 4 in docs/promises.md.
func TestABadSummaryIsNeverCommitted(t *testing.T) {
	type failure struct {
		script  provider.Script
		cause   string
		version pi.Version
	}
	e2e.In(t, map[string]failure{
		"blank":         {script: provider.Blank, cause: "blank"},
		"refusal":       {script: provider.Refusal, cause: "headings"},
		"length stop":   {script: provider.CutOff, cause: "token cap"},
		"tool call":     {script: provider.CallsTool, cause: "call a tool"},
		"401":           {script: provider.Status(401), cause: "401"},
		"429":           {script: provider.Status(429), cause: "429"},
		"500":           {script: provider.Status(500), cause: "500"},
		"too long":      {script: provider.Overlong, cause: "longer than its input"},
		"blank on 0.85": {script: provider.Blank, cause: "blank", version: pi.Oldest},
		"500 on 0.85":   {script: provider.Status(500), cause: "500", version: pi.Oldest},
	}, func(t *testing.T, f failure) {
		w := setup{provider: provider.Config{Summarizer: f.script}, pi: pi.Options{Version: f.version}}.start(t)
		w.work("a", toSummary)
		for turns := 0; !strings.Contains(w.status(), "given up"); turns++ {
			require.Less(t, turns, 50)
			w.say("Go on.")
		}
		w.work("b", 3)

		tries := w.Server.Log().Summaries()
		require.Len(t, tries, 3)
		assert.Greater(t, tries[1].Turn, tries[0].Turn+1)
		assert.Greater(t, tries[2].Turn, tries[1].Turn+1)
		assert.Empty(t, w.Origins())
		w.assertOneWarning(f.cause)

		w.Server.SetSummarizer(provider.Faithful)
		w.say(w.Server.Filler(50_000))
		assert.Equal(t, []string{"pi"}, w.Origins())
		w.assertWhole()
	})
}

// Checks promise 7 in docs/promises.md.
func TestUnreadableEntriesAreIgnoredWithOneNotice(t *testing.T) {
	type damage struct{ old, with, cause string }
	e2e.In(t, map[string]damage{
		"damaged": {`"checkpoint":{`, `"checkpoint":7,"x":{`, "is damaged"},
		"newer":   {`"v":1`, `"v":2`, "newer version"},
	}, func(t *testing.T, d damage) {
		w := setup{}.start(t)
		w.prepare()
		file := w.SessionFile()
		w.Close()
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		require.Contains(t, string(text), d.old)
		require.NoError(t, os.WriteFile(file, []byte(strings.ReplaceAll(string(text), d.old, d.with)), 0o600))

		w.Pi = w.Home.Start("--session", file)
		w.say("Still whole?")
		assert.Contains(t, w.Server.Log().Agent().Last().Verbatim(), "MARK-a-1")
		w.AwaitPrepared(0)
		w.work("b", 4)
		assert.Equal(t, []string{"ahead"}, w.Origins())
		w.assertOneWarning(d.cause)
		w.assertWhole()
	})
}

// Checks promise 7 in docs/promises.md.
func TestPiCarriesOnWithoutAWorkingModule(t *testing.T) {
	type fault struct {
		module []byte
		cause  string
	}
	e2e.In(t, map[string]fault{
		"missing": {nil, "compact-ahead.wasm"},
		"corrupt": {[]byte("version https://git-lfs"), "WebAssembly"},
	}, func(t *testing.T, f fault) {
		broken := t.TempDir()
		require.NoError(t, os.CopyFS(filepath.Join(broken, "jsbridge"), os.DirFS(filepath.Join(pi.Root(t), "jsbridge"))))
		if f.module != nil {
			require.NoError(t, os.Mkdir(filepath.Join(broken, "wasm"), 0o700))
			require.NoError(t, os.WriteFile(filepath.Join(broken, "wasm", "compact-ahead.wasm"), f.module, 0o600))
		}
		w := setup{pi: pi.Options{Extension: filepath.Join(broken, "jsbridge", "pi-compact-ahead.ts")}}.start(t)
		w.work("a", toTrigger)
		assert.Equal(t, []string{"pi"}, w.Origins())
		w.assertOneWarning(f.cause)
		assert.Contains(t, w.status(), f.cause)
		w.assertWhole()
	})
}

// saboteur makes the module really trap, once, at the first step whose request holds a word.
const saboteur = `export default function () {
  const { Instance } = WebAssembly;
  let sprung = false;
  WebAssembly.Instance = function (module, imports) {
    const { exports } = new Instance(module, imports);
    if (!exports.step) return { exports };
    const step = (size) => {
      const address = exports.buffer(size);
      if (!sprung && Buffer.from(exports.memory.buffer, address, size).includes(%q)) {
        sprung = true;
        new Uint8Array(exports.memory.buffer).fill(255);
      }
      return exports.step(size);
    };
    return { exports: { ...exports, step } };
  };
}`

// Checks promise 7 in docs/promises.md.
func TestATrapIsRecoveredFrom(t *testing.T) {
	type trap struct {
		at        string
		options   pi.Options
		summaries int
	}
	e2e.In(t, map[string]trap{
		"at a commit":             {at: "turnEnded ", summaries: 1},
		"as a summary lands":      {at: "summarized ", summaries: 2},
		"while Pi is held":        {at: "piCompacting ", options: pi.Options{Version: pi.Oldest}, summaries: 0},
		"with the record to send": {at: "recordBuilt ", summaries: 1},
	}, func(t *testing.T, c trap) {
		w := setup{pi: with(c.options, map[string]string{"saboteur.ts": fmt.Sprintf(saboteur, c.at)})}.start(t)
		w.work("a", toSummary)
		w.Server.AwaitEnd(w.Server.AwaitSummary(1))
		w.say("Go on.")
		w.AwaitPrepared(0)
		w.work("b", 4)
		w.say("Next.")

		w.assertOneWarning("step crashed")
		assert.Len(t, w.Origins(), 1)
		if c.summaries > 0 {
			assert.Len(t, w.Server.Log().Summaries(), c.summaries)
		}
		assert.Contains(t, w.Server.Log().Last().Compaction(), provider.Task("a", toSummary, readTokens))
		w.assertWhole()
	})
}

func TestACommandIsNotRepeatedAfterATrap(t *testing.T) {
	t.Parallel()
	// The trap comes as the entry that unpin wrote is read back.
	w := setup{pi: with(pi.Options{}, map[string]string{"saboteur.ts": fmt.Sprintf(saboteur, `"pins":["Second."]`)})}.start(t)
	w.Slash("/auto-compact pin First.")
	w.Slash("/auto-compact pin Second.")
	w.Slash("/auto-compact unpin 1")
	w.assertOneWarning("step crashed")
	assert.Equal(t, "1. Second.", w.Slash("/auto-compact pins").Text)
}

// thresholdStandIn does what pi-auto-compact-threshold does: it compacts a settled run without waiting.
const thresholdStandIn = `export default function (pi) {
  pi.registerCommand("auto-compact-status", { handler: async () => {} });
  pi.on("agent_settled", (_event, ctx) => { if (ctx.getContextUsage().tokens > 64000) ctx.compact(); });
}`

// Checks promise 3 in docs/promises.md.
func TestWeStandDownBesideTheThresholdExtension(t *testing.T) {
	e2e.In(t, strategies, func(t *testing.T, config string) {
		w := setup{pi: with(pi.Options{}, map[string]string{"threshold.ts": thresholdStandIn}), config: config}.start(t)
		w.work("a", toThreshold)
		w.AwaitEvent(0, "compaction_end")
		w.say("Next.")

		w.assertOneWarning("pi-auto-compact-threshold is also installed")
		assert.Len(t, w.Events().Of("compaction_start"), 1)
		assert.Empty(t, w.Server.Log().Where(func(r provider.Request) bool { return r.Overlapped }))
		w.assertWhole()
	})
}

func TestWeStandDownBesideDoomPisExtension(t *testing.T) {
	t.Parallel()
	w := setup{pi: pi.Options{
		AgentFiles: map[string]string{"doompi-autocompact/extensions/index.ts": "export default function () {}"},
		Settings:   map[string]any{"packages": []string{"./doompi-autocompact"}},
	}}.start(t)
	w.work("a", toThreshold)
	w.assertOneWarning("doompi-autocompact is also installed")
	assert.Empty(t, w.Server.Log().Summaries())
}
