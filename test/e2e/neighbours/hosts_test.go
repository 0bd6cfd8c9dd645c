package neighbours_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// sdkHost disposes of its session at the first line of input, and lives until the input ends.
const sdkHost = `import { createAgentSession, DefaultResourceLoader, getAgentDir } from %q;
const resourceLoader = new DefaultResourceLoader({ cwd: process.cwd(), agentDir: getAgentDir(), additionalExtensionPaths: [%q] });
await resourceLoader.reload();
const { session } = await createAgentSession({ resourceLoader });
await session.bindExtensions({});
await session.prompt(%q);
process.stdin.once("data", () => session.dispose());
`

func TestDisposingOfASessionAbortsItsSummary(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{Summarizer: provider.Never})
	sdk := filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/dist/index.js")
	home := pi.NewHome(t, pi.Options{Provider: server, ProjectFiles: map[string]string{
		"host.mjs": fmt.Sprintf(sdkHost, sdk, pi.Root(t), provider.Task("a", toSummary, readTokens)),
	}})
	var stderr bytes.Buffer
	host := exec.CommandContext(t.Context(), home.CommandLine()[0], "host.mjs")
	host.Dir, host.Env, host.Stderr = home.ProjectDir, home.Env(), &stderr
	stdin, err := host.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, host.Start())

	summary := server.AwaitSummary(1)
	_, err = fmt.Fprintln(stdin)
	require.NoError(t, err)
	assert.Equal(t, provider.Aborted, server.AwaitEnd(summary).Outcome)
	require.NoError(t, stdin.Close())
	require.NoError(t, host.Wait(), "%s", &stderr)
	assert.Empty(t, stderr.String())
}

func TestUnderAheadASmallWindowGetsOneThresholdAndOneHint(t *testing.T) {
	t.Parallel()
	w := setup{config: `{"strategy": "ahead"}`, provider: provider.Config{Models: []provider.Model{{Window: 32_000}}}}.start(t)
	w.Prompt(provider.Task("a", 24, 1500))
	w.assertOneWarning("set compaction.reserveTokens to 4000 and compaction.keepRecentTokens to 8000")
	status := w.Slash("/auto-compact status").Text
	var shown []string
	for _, match := range regexp.MustCompile(`(?:threshold|above) ([\d.]+K)`).FindAllStringSubmatch(status, -1) {
		shown = append(shown, match[1])
	}
	require.Len(t, shown, 2, status)
	assert.Len(t, slices.Compact(shown), 1, status)
	cramped := len(w.Origins())

	w.editAgentFile("settings.json", `"retry"`, `"compaction": {"reserveTokens": 4000, "keepRecentTokens": 8000}, "retry"`)
	w.Pi = w.Restart()
	w.NewSession()
	w.Prompt(provider.Task("b", 24, 1500))
	assert.Empty(t, w.Warnings())
	assert.Less(t, len(w.Origins()), cramped, "the hint helps")
}
