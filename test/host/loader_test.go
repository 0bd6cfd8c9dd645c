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

func TestHostsAskPiWhenTheLoaderDoes(t *testing.T) {
	source, err := os.ReadFile("../../jsbridge/bridge.ts")
	require.NoError(t, err)
	list := string(regexp.MustCompile(`const ASKS_PI\b[^;]*;`).Find(source))
	require.NotEmpty(t, list, "the loader has no ASKS_PI")
	for _, event := range protocol.Events {
		tag := wire.Tag(event)
		assert.Equal(t, strings.Contains(list, strconv.Quote(tag)), host.AsksPi(event), tag)
	}
}
