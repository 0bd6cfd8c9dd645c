package install_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestEachRouteInstallsAPackageThatCompacts(t *testing.T) {
	t.Parallel()
	for route, source := range map[string]func(*testing.T) string{
		"folder":  freshClone,
		"tarball": func(t *testing.T) string { return "npm:pi-compact-ahead@file:" + pack(t) },
		"git":     func(t *testing.T) string { return "git:" + serveGit(t) },
	} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			server := provider.Start(t, provider.Config{})
			home := pi.NewHome(t, pi.Options{Provider: server, NoControls: true, Env: usersEnv(t)})
			installed := home.Run("install", source(t))
			require.Zero(t, installed.ExitCode, installed.Stdout+installed.Stderr)
			require.NoError(t, filepath.WalkDir(home.AgentDir, func(path string, _ fs.DirEntry, err error) error {
				assert.NotContains(t, path, filepath.Join("@earendil-works", "pi-"), "Pi supplies its own packages")
				return err
			}))
			requireCompacts(t, home.Start(), server)
		})
	}
}

func requireCompacts(t *testing.T, agent *pi.Pi, server *provider.Server) {
	t.Helper()
	require.Equal(t, provider.Answer("a"), agent.Prompt(provider.Task("a", 10, 5000)).Text)
	agent.AwaitPrepared(0)
	require.Equal(t, provider.Answer("b"), agent.Prompt(provider.Task("b", 4, 5000)).Text)
	require.Equal(t, []string{"ahead"}, agent.Entries().Of("compaction").Strings("details.autoCompact.committed.by"))
	require.Empty(t, server.Log().Lost())
}

func TestTheTarballIsSmallAndHoldsOnlyWhatRuns(t *testing.T) {
	t.Parallel()
	tarball := pack(t)
	info, err := os.Stat(tarball)
	require.NoError(t, err)
	assert.Less(t, info.Size(), int64(2_250_000))

	names := strings.Split(run(t, ".", "tar", "-tzf", tarball), "\n")
	assert.Subset(t, names, []string{"package/wasm/compact-ahead.wasm", "package/auto-compact.schema.json", "package/LICENSE"})
	for _, name := range names {
		assert.Regexp(t, `^package/(jsbridge/[\w/-]+\.ts|dist/[\w/-]+\.(js|d\.ts)|wasm/[\w-]+\.wasm|[\w.-]+\.json|README\.md|LICENSE)$`, name)
	}
}
