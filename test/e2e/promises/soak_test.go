package promises_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const memoryProbe = `export default function (pi) {
  const { Instance } = WebAssembly;
  const modules = [];
  WebAssembly.Instance = function (module, imports) {
    const instance = new Instance(module, imports);
    if (instance.exports.step) modules.push(instance.exports);
    return instance;
  };
  pi.registerCommand("memory", {
    handler: async (_args, ctx) => ctx.ui.notify(String(modules.reduce((sum, { memory }) => sum + memory.buffer.byteLength, 0)) + " in " + modules.length),
  });
}`

// Checks promises in docs/promises.md over a very long conversation.
func TestSoak(t *testing.T) {
	t.Parallel()
	const runs, turnsPerRun = 60, 25
	random := rand.New(rand.NewPCG(1, 2))
	failures := []provider.Script{provider.Blank, provider.Refusal, provider.CutOff, provider.CallsTool, provider.Status(429), provider.Status(500)}
	faults := 0
	summarizer := func(r provider.Request) provider.Reply {
		// Only ours fail: Pi would commit a blank summary of its own.
		if r.Model.ID == "summarizer" && random.IntN(3) == 0 {
			faults++
			return provider.Slow(random.IntN(8), failures[random.IntN(len(failures))])(r)
		}
		return provider.Slow(random.IntN(12), provider.Faithful)(r)
	}
	w := setup{
		provider: provider.Config{Models: []provider.Model{{Window: 64_000}, {ID: "summarizer"}}, Summarizer: summarizer},
		pi: pi.Options{
			Extensions: map[string]string{"memory.ts": memoryProbe},
			Settings:   map[string]any{"compaction": map[string]any{"keepRecentTokens": 6000}},
		},
		config: `{"model": "scripted/summarizer"}`,
	}.start(t)
	memory := func() int {
		bytes, err := strconv.Atoi(strings.TrimSuffix(w.Slash("/memory").Text, " in 2"))
		require.NoError(t, err, "one instance holds the machine for the whole soak, and one builds its records")
		return bytes
	}

	warm := 0
	for run := range runs {
		name := fmt.Sprint("r", run)
		require.Equal(t, provider.Answer(name), w.Prompt(provider.Task(name, turnsPerRun-1, 600)).Text)
		if run == runs/2 {
			warm = memory()
		}
	}

	log, final := w.Server.Log(), memory()
	t.Logf("%d compactions, %d summaries, %d faults; module memory %d then %d bytes", len(w.Origins()), len(log.Summaries()), faults, warm, final)
	assert.Len(t, log.Agent(), runs*turnsPerRun)
	assert.Greater(t, len(w.Origins()), 20)
	assert.Greater(t, faults, 5)
	// The memory is a high-water mark that moves by up to 4 MB, the least heap at which Go collects. test/host counts the live bytes.
	assert.LessOrEqual(t, final, warm+(4<<20))
	w.assertWhole()
}
