package scenario

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/host"
)

const indent = "    "

//go:embed testdata
var files embed.FS

// Each runs test on every scenario, as a subtest.
func Each(t *testing.T, test func(t *testing.T, file, text string)) {
	names, err := fs.Glob(files, "testdata/*/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, file := range names {
		text, err := files.ReadFile(file)
		require.NoError(t, err)
		name := strings.TrimSuffix(strings.TrimPrefix(file, "testdata/"), path.Ext(file))
		t.Run(name, func(t *testing.T) { test(t, file, string(text)) })
	}
}

// Check holds an engine to every scenario, and each of its replies to that of native Go.
func Check(t *testing.T, engine host.Engine) {
	Each(t, func(t *testing.T, _, text string) {
		require.Equal(t, text, Play(t, host.BesideNative(engine), text))
	})
}

// Play runs a scenario's commands, and returns it with the output that they gave.
func Play(tb testing.TB, engine host.Engine, text string) string {
	tb.Helper()
	pi := NewPi(tb, engine)
	var played strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, indent) {
			continue
		}
		played.WriteString(line)
		if command := strings.TrimSpace(line); command != "" && command[0] != '#' {
			for _, output := range pi.Do(command) {
				played.WriteString(indent + output + "\n")
			}
		}
	}
	return played.String()
}
