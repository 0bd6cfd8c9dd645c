package host_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

func TestHostsTreatEachEventAsTheLoaderDoes(t *testing.T) {
	source, err := os.ReadFile("../../jsbridge/events/bridge.ts")
	require.NoError(t, err)
	for name, listed := range map[string]func(protocol.Event) bool{"ASKS_PI": host.AsksPi, "RESTORES_WINDOW": host.RestoresWindow} {
		list := string(regexp.MustCompile(`const ` + name + `\b[^;]*;`).Find(source))
		require.NotEmpty(t, list, "the loader has no "+name)
		for _, event := range protocol.Events {
			tag := wire.Tag(event)
			assert.Equal(t, strings.Contains(list, strconv.Quote(tag)), listed(event), "%s in %s", tag, name)
		}
	}
}
