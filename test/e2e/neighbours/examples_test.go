package neighbours_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestBesidePisOwnExamples(t *testing.T) {
	t.Parallel()
	options := pi.Options{Provider: provider.Start(t, provider.Config{}), Extension: pi.Root(t)}
	for _, name := range []string{"trigger-compact.ts", "handoff.ts", "subagent/index.ts", "plan-mode/index.ts", "todo.ts", "git-checkpoint.ts"} {
		options.Args = append(options.Args, "-e", filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/examples/extensions", name))
	}
	w := &world{e2e.Open(t, pi.NewHome(t, options))}
	w.prepare()
	w.work("b", onToThreshold)

	assert.Equal(t, []string{"ahead"}, w.Origins())
	assert.Empty(t, w.Warnings())
	w.assertWhole()
}
