package cache_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// heapProbe adds up the distinct strings that hold a file's text.
const heapProbe = `import { getHeapSnapshot } from "node:v8";
import { json } from "node:stream/consumers";
export default function (pi) {
  pi.registerCommand("copies", {
    handler: async (_args, ctx) => {
      const { snapshot, nodes, strings } = await json(getHeapSnapshot());
      const fields = snapshot.meta.node_fields;
      const [name, size] = ["name", "self_size"].map((field) => fields.indexOf(field));
      let copies = 0;
      for (let i = 0; i < nodes.length; i += fields.length) {
        if (nodes[i + size] > 10000 && strings[nodes[i + name]].startsWith("MARK-a-")) copies++;
      }
      ctx.ui.notify(String(copies));
    },
  });
}`

func TestTheKeptRequestHoldsNoSecondCopyOfTheConversation(t *testing.T) {
	t.Parallel()
	const files = 8
	copies := func(extension string) int {
		// On a model whose cache Pi warms, it keeps a copy itself, which would hide ours.
		server := provider.Start(t, provider.Config{Models: []provider.Model{{Cache: true}}})
		agent := pi.NewHome(t, pi.Options{Provider: server, Extension: extension, Extensions: map[string]string{"heap.js": heapProbe}}).Start()
		agent.Prompt(provider.Task("a", files, 5000))
		count, err := strconv.Atoi(agent.Slash("/copies").Text)
		require.NoError(t, err)
		return count
	}

	plain := copies("")
	require.GreaterOrEqual(t, plain, files)
	assert.Less(t, copies(pi.Root(t)), plain+files/2)
}
