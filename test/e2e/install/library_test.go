package install_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// application is a project with the tarball unpacked beside its peers.
func application(t *testing.T) string {
	dir := t.TempDir()
	modules := filepath.Join(dir, "node_modules")
	write(t, filepath.Join(dir, "package.json"), []byte(`{"type": "module"}`))
	require.NoError(t, os.MkdirAll(filepath.Join(modules, "pi-compact-ahead"), 0o755))
	run(t, filepath.Join(modules, "pi-compact-ahead"), "tar", "-xzf", pack(t), "--strip-components=1")
	for _, peer := range []string{"@earendil-works", "typebox", "@types"} {
		require.NoError(t, os.Symlink(filepath.Join(pi.Root(t), "node_modules", peer), filepath.Join(modules, peer)))
	}
	return dir
}

const consumer = `import { type AutocompactPass, installAutocompactRuntime, thresholdTokens } from "pi-compact-ahead";
import extension from "pi-compact-ahead/extensions/pi";

const pass: AutocompactPass = 2;
const tokens: number = thresholdTokens(pass, 200000, 30000);
console.log(tokens, thresholdTokens(1, 128000), thresholdTokens(1, 128000, 0, { 1: 0.25 }));
console.log(typeof installAutocompactRuntime, typeof extension);
try {
  // @ts-expect-error: there are three passes
  thresholdTokens(4, 200000);
} catch (error) {
  console.log(String(error));
}
`

func TestTheLibraryIsTypedAndRunsOnPlainNode(t *testing.T) {
	t.Parallel()
	dir := application(t)
	write(t, filepath.Join(dir, "main.ts"), []byte(consumer))
	run(t, dir, node(t), filepath.Join(pi.Root(t), "node_modules", ".bin", "tsc"),
		"--strict", "--module", "nodenext", "--skipLibCheck", "--types", "node", "main.ts")

	assert.Equal(t, "157500 64000 32000\nfunction function\nError: threshold_tokens: the pass is 4, but must be 1, 2 or 3",
		run(t, dir, node(t), "main.js"))
}

const embedder = `import { installAutocompactRuntime } from "pi-compact-ahead";
const entries = [{ source: "tasks", id: "1", label: "Tasks", order: 1, text: "Task 7 belongs to the host" }];
const host = { get: (name) => (name === "doom/context-contributions" ? { snapshot: () => ({ entries, errors: [] }) } : undefined) };
export default (pi) => installAutocompactRuntime(host, pi);
`

func TestAHostApplicationInstallsTheRuntimeItself(t *testing.T) {
	t.Parallel()
	extension := filepath.Join(application(t), "embedder.ts")
	write(t, extension, []byte(embedder))
	server := provider.Start(t, provider.Config{Summarizer: provider.Sequence(provider.Faithful, provider.Never)})
	agent := pi.Start(t, pi.Options{Provider: server, Extension: extension})

	requireCompacts(t, agent, server)
	assert.Contains(t, server.AwaitSummary(1).SummaryPrompt().Instructions, "Task 7 belongs to the host")
	assert.Contains(t, server.Log().Agent().Last().Compaction(), "Task 7 belongs to the host")

	agent.Prompt(provider.Task("c", 5, 5000))
	open := server.AwaitSummary(2)
	agent.NewSession()
	assert.Equal(t, provider.Aborted, server.AwaitEnd(open).Outcome)
}
