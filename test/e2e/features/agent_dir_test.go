package features_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// hostWithAgentDirs asks for the status in a conversation of its own for each directory that it is given.
const hostWithAgentDirs = `import { createAgentSession, DefaultResourceLoader, SessionManager } from %q;
const ours = %q;
for (const agentDir of process.argv.slice(2)) {
  const resourceLoader = new DefaultResourceLoader({ cwd: process.cwd(), agentDir, additionalExtensionPaths: [ours] });
  await resourceLoader.reload();
  const sessionManager = agentDir.endsWith("stored") ? undefined : SessionManager.inMemory();
  const { session } = await createAgentSession({ agentDir, resourceLoader, sessionManager });
  await session.bindExtensions({});
  await session.prompt("/auto-compact status");
  session.dispose();
}
`

func TestAnSDKHostsOwnAgentDirectoryIsRead(t *testing.T) {
	t.Parallel()
	const neighbour = `export default (pi) => pi.registerCommand("neighbour", { handler: async () => {} });`
	home := pi.NewHome(t, pi.Options{Provider: provider.Start(t, provider.Config{}), HomeFiles: map[string]string{
		"host.mjs": fmt.Sprintf(hostWithAgentDirs, filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/dist/index.js"), pi.Root(t)),

		"extended/extensions/neighbour.js":                  neighbour,
		"installed/npm/node_modules/neighbour/package.json": `{"name": "neighbour", "version": "1.0.0", "pi": {"extensions": ["index.js"]}}`,
		"installed/npm/node_modules/neighbour/index.js":     neighbour,
		"installed/settings.json":                           `{"packages": ["npm:neighbour"]}`,
	}})
	home.WriteAgentFile(configFile, `{"default": 1}`)
	args := []string{filepath.Join(home.Dir, "host.mjs")}
	for _, name := range []string{"stored", "extended", "installed", "hidden"} {
		home.WriteAgentFile(filepath.Join("../..", name, configFile), `{"strategy": "`+name+`"}`)
		args = append(args, filepath.Join(home.Dir, name))
	}

	host := exec.CommandContext(t.Context(), home.CommandLine()[0], args...)
	host.Dir, host.Env = home.ProjectDir, home.Env()
	output, err := host.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assertHolds(t, string(output), `strategy is "stored"`, `strategy is "extended"`, `strategy is "installed"`)
	assert.Equal(t, 1, strings.Count(string(output), home.AgentDir), "only a directory that leaves no trace gives way to the default\n%s", output)
}
