package features_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
)

const savedFile = "compact-ahead.json"

func assertFileHolds(t *testing.T, path, want string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, want, string(data))
}

func TestASettingIsSavedBehindALinkAndAppliesAtOnce(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version, config: `{"compactAt": {"tokens": 25000}}`}.start(t)
		link, target := filepath.Join(w.Home.AgentDir, savedFile), filepath.Join(w.Home.Dir, "dotfiles", "pi.json")
		require.NoError(t, os.Symlink("../../dotfiles/pi.json", link))
		assertHolds(t, w.Slash("/auto-compact set compactAt 60%").Text, link, "38.4K")
		assertFileHolds(t, target, "{\n  \"compactAt\": \"60%\"\n}\n")

		require.NoError(t, os.WriteFile(target, []byte(`{"compactAt": "60%"} // mine`), 0o600))
		require.NoError(t, os.Chmod(target, 0o660))
		w.Slash("/compact-ahead set strategy settle")
		assertFileHolds(t, target, `{"compactAt": "60%", "strategy": "settle"} // mine`)
		stat, err := os.Stat(target)
		require.NoError(t, err)
		assert.EqualValues(t, 0o660, stat.Mode())
		assert.Equal(t, "settle: Pi compacts when a run ends above 38.4K", w.status("Strategy"))

		inProject := filepath.Join(w.Home.ProjectDir, ".pi", savedFile)
		assertHolds(t, w.Slash("/auto-compact set strategy ahead --project").Text, inProject)
		assert.Regexp(t, "From "+inProject+"\n  strategy +ahead\n", w.Slash("/auto-compact settings").Text)
		assert.Empty(t, w.Warnings())
	})
}

func TestWhatCannotBeSavedIsSaidAndLeftAlone(t *testing.T) {
	t.Parallel()
	const untrusted = `{"footer": false}`
	w := setup{pi: pi.Options{Args: []string{"--no-approve"}, ProjectFiles: map[string]string{".pi/" + savedFile: untrusted}}}.start(t)
	assertHolds(t, w.Slash("/auto-compact set recall off --project").Text, "Nothing was changed", "not trusted")
	assertFileHolds(t, filepath.Join(w.Home.ProjectDir, ".pi", savedFile), untrusted)

	require.NoError(t, os.Symlink("settings.json/inside", filepath.Join(w.Home.AgentDir, savedFile)))
	assertHolds(t, w.Slash("/auto-compact set recall off").Text, "Nothing was changed", "cannot be written")
}

func TestBesideANamesakeOursStaysReachable(t *testing.T) {
	t.Parallel()
	w := setup{config: `{"enabled": false, "triggerPercent": 80, "keepTurns": 4}`, pi: pi.Options{Extensions: map[string]string{
		"namesake.ts": `export default (pi) => pi.registerCommand("auto-compact", { handler: async () => {} });`,
	}}}.start(t)
	w.AwaitNotice("/compact-ahead")
	assertHolds(t, w.Slash("/compact-ahead status").Text, byDefault)
	w.Slash("/compact-ahead set footer off")
	w.assertOneWarning(0, "type /compact-ahead", configFile, savedFile)

	w.restart()
	w.say("Go on.")
	assert.Empty(t, w.Warnings())
}

func TestPisThatSetAtOnceLoseNoKey(t *testing.T) {
	t.Parallel()
	w := setup{}.start(t)
	path := filepath.Join(w.Home.AgentDir, savedFile)
	pis := map[string]*pi.Pi{"carryTokens": w.Pi, "timeoutSeconds": w.Home.Start(), "compactAt": w.Home.Start()}
	// A Pi that died while it saved has left its lock.
	w.Home.WriteAgentFile(savedFile+".lock", "{")
	require.NoError(t, os.Chtimes(path+".lock", time.Time{}, time.Now().Add(-time.Minute)))
	w.command("set exclude {opus,sonnet}*")

	for value := 30_000; value < 30_020; value++ {
		var pending []pi.Pending
		for key, agent := range pis {
			pending = append(pending, agent.Begin(fmt.Sprint("/auto-compact set ", key, " ", value)))
		}
		for _, command := range pending {
			require.True(t, command.Response().Success)
		}
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		require.JSONEq(t, fmt.Sprintf(`{"exclude": ["{opus,sonnet}*"], "carryTokens": %d, "timeoutSeconds": %[1]d, "compactAt": %[1]d}`, value), string(data))
	}
	assert.NoFileExists(t, path+".lock")
}
