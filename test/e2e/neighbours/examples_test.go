package neighbours_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestBesidePisOwnExamples(t *testing.T) {
	e2e.In(t, map[string]bool{"before us": true, "after us": false}, func(t *testing.T, first bool) {
		w := besideExamples(t, first, "trigger-compact.ts", "handoff.ts", "subagent/index.ts", "plan-mode/index.ts", "todo.ts", "git-checkpoint.ts")
		w.prepare()
		w.work("b", onToThreshold)

		assert.Equal(t, []string{"ahead"}, w.Origins())
		assert.Empty(t, w.Warnings())
		w.assertWhole()
	})
}

// The example's own model is not served, so it warns and answers with nothing.
func TestBesidePisExampleOfACustomCompaction(t *testing.T) {
	e2e.In(t, map[string]bool{"before us": true, "after us": false}, func(t *testing.T, first bool) {
		w := besideExamples(t, first, "custom-compaction.ts")
		w.prepare()
		w.work("b", onToThreshold)

		assert.Equal(t, []string{"ahead"}, w.Origins())
		w.AwaitNotice("Custom compaction extension triggered")
		w.assertWhole()
	})
}

func besideExamples(t *testing.T, first bool, names ...string) *world {
	var examples []string
	for _, name := range names {
		examples = append(examples, "-e", filepath.Join(pi.Root(t), "node_modules/@earendil-works/pi-coding-agent/examples/extensions", name))
	}
	ours := []string{"-e", pi.Root(t)}
	options := pi.Options{Provider: provider.Start(t, provider.Config{}), Args: slices.Concat(ours, examples)}
	if first {
		options.Args = slices.Concat(examples, ours)
	}
	return &world{e2e.Open(t, pi.NewHome(t, options))}
}
