package money_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestAPauseWithinTheCachesLifetimeBuysNothing(t *testing.T) {
	deepSeek := provider.FromCatalogue("deepseek/deepseek-v4-pro")
	deepSeek.CacheLifetime = 6 * time.Hour
	gateway, long := provider.GatewayClaude.WithWindow(1_000_000), []string{"PI_CACHE_RETENTION=long"}
	login := map[string]string{"auth.json": fmt.Sprintf(longLogin, gateway.Provider)}
	type pause struct {
		setup
		time.Duration
	}
	e2e.In(t, map[string]pause{
		"DeepSeek's hours":                 {setup{model: deepSeek}, 2 * time.Hour},
		"an hour, from the environment":    {setup{pi: pi.Options{Env: long}}, 40 * time.Minute},
		"an hour that the catalogue lacks": {setup{model: gateway, pi: pi.Options{AgentFiles: login}}, 40 * time.Minute},
		"a day":                            {setup{model: provider.FromCatalogue("openai/gpt-5.4").WithWindow(1_000_000), pi: pi.Options{Env: long}}, 12 * time.Hour},
	}, func(t *testing.T, p pause) {
		p.config = economy
		c := p.start(t)
		c.Prompt(c.Server.Filler(100_000))
		c.Prompt(c.Server.Filler(21_000))
		c.Prompt("Thanks.")

		clock.Pause(c.Pi, p.Duration)

		assert.Empty(t, c.Server.Log().Summaries())
		summary := c.SummarizeNow().Last()
		assert.True(t, summary.FromCache)
		assert.Greater(t, summary.Usage.Cached(), 0.9)
	})
}

// numbered is the newest Pi's package, under another version.
func numbered(t *testing.T, version string) []string {
	dir, installed := t.TempDir(), filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent")
	require.NoError(t, os.Symlink(filepath.Join(installed, "dist"), filepath.Join(dir, "dist")))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), fmt.Appendf(nil, `{"version": %q}`, version), 0o600))
	return []string{"PI_PACKAGE_DIR=" + dir}
}

func TestAPauseIsLeftToPisWarmingBefore1_2(t *testing.T) {
	e2e.In(t, map[string]string{"before": "1.1.3", "since": "1.2.0"}, func(t *testing.T, version string) {
		c := setup{config: economy, pi: pi.Options{Env: numbered(t, version)}}.start(t)
		c.Prompt(c.Server.Filler(100_000))
		c.Prompt(c.Server.Filler(21_000))
		c.Prompt("Thanks.")

		clock.Pause(c.Pi, 15*time.Minute)

		log := c.Server.Log()
		want := map[string][2]int{"1.1.3": {0, 3}, "1.2.0": {1, 1}}[version]
		assert.Equal(t, want, [2]int{len(log.Summaries()), len(warmings(log))}, "summaries and warmings:\n%v", log)
	})
}

// Pi by itself would let so small a context expire.
func TestAContextThatWeMadeSmallIsKeptWarmUnlessAnExtensionSaysToStop(t *testing.T) {
	t.Parallel()
	const stops = `export default (pi) => pi.on("cache_warming_decision", %s () => ({ action: "stop" }));`
	for name, runtime := range map[string]pi.Runtime{"node": pi.Node, "bun": pi.Bun} {
		t.Run(name, func(t *testing.T) {
			e2e.In(t, map[string]string{"alone": "", "earlier": "", "earlier, async": "async", "later": ""}, func(t *testing.T, kind string) {
				options, place := pi.Options{Runtime: runtime}, filepath.Base(t.Name())
				home := setup{config: `{"compactAt": {"minTokens": 80000}}`, pi: options}.home(t)
				stopper := filepath.Join(t.TempDir(), "stops.ts")
				require.NoError(t, os.WriteFile(stopper, fmt.Appendf(nil, stops, kind), 0o600))
				switch args := &home.Options.Args; place {
				case "alone":
				case "later":
					*args = append(*args, "-e", stopper)
				default:
					*args = append([]string{"-e", stopper}, *args...)
				}
				c := e2e.Open(t, home)
				c.Read("a", 9, 11_000)
				clock.Pause(c.Pi, 6*time.Minute)
				c.Prompt("Go on.")
				c.Prompt("Thanks.")
				require.Equal(t, []string{"economy"}, c.Origins())

				before := len(c.Server.Log())
				clock.Pause(c.Pi, 15*time.Minute)

				assert.Len(t, warmings(c.Server.Log()[before:]), map[string]int{"alone": 3}[place], c.Server.Log())
			})
		})
	}
}
