package scenario_test

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
)

var update = flag.Bool("update", false, "rewrite the scenarios' output from native Go")

func TestNative(t *testing.T) {
	scenario.Each(t, func(t *testing.T, file, text string) {
		played := scenario.Play(t, host.Native, text)
		if *update {
			require.NoError(t, os.WriteFile(file, []byte(played), 0o644))
			return
		}
		require.Equal(t, text, played)
	})
}
