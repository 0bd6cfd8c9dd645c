// Package local_test runs the real Pi against a mock of llama-server. On its 64K window Pi compacts
// above 47.6K, and we do after a run of 20K or more that ends above about 35K.
package local_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

var versions = map[string]pi.Version{"latest": pi.Latest, "oldest": pi.Oldest}

func start(t *testing.T, server provider.Config, options pi.Options) *e2e.Conversation {
	options.Provider, options.Extension = provider.Start(t, server), pi.Root(t)
	return new(e2e.Open(t, pi.NewHome(t, options)))
}

func preloads(log provider.Log) provider.Log {
	return log.Where(func(r provider.Request) bool { return r.Kind == provider.Preload })
}

func assertTookTurns(c *e2e.Conversation) {
	c.T.Helper()
	log := c.Server.Log()
	assert.Empty(c.T, log.Where(func(r provider.Request) bool { return r.Overlapped }))
	assert.Empty(c.T, log.With(provider.Failed))
	assert.Empty(c.T, log.Lost())
	assert.Empty(c.T, c.Warnings())
	assert.Empty(c.T, c.ExtensionErrors())
}

// firstRequestOf has the agent answer one more prompt.
func firstRequestOf(c *e2e.Conversation, name string) provider.Request {
	before := len(c.Server.Log().Agent())
	c.Read(name, 1, 100)
	return c.Server.Log().Agent()[before]
}

func footers(c *e2e.Conversation) string { return strings.Join(c.Footers(), "\n") }

func TestAPromptAfterAPauseWaitsForNothing(t *testing.T) {
	e2e.In(t, map[string]pi.Runtime{"node": pi.Node, "bun": pi.Bun}, func(t *testing.T, runtime pi.Runtime) {
		server := provider.LlamaCpp(64_000)
		server.Agent = provider.Thinking("Let me look.", provider.Worker())
		c := start(t, server, pi.Options{Runtime: runtime})
		c.Slash("/auto-compact pin Never push.")
		for cycle, reads := range []int{8, 5} {
			c.Read(fmt.Sprint("long", cycle), reads, 4800)
			require.Len(t, preloads(c.Server.Log()), cycle+1, c.Server.Log())

			next := firstRequestOf(c, fmt.Sprint("short", cycle))

			assert.Len(t, c.Origins(), cycle+1)
			assert.Contains(t, next.Compaction(), "Never push.")
			assert.Less(t, next.Usage.Input, 50, "the server reads only the prompt")
			assert.Less(t, c.Server.Log().Summaries().Last().Usage.Input, 1000, "and only our request for the summary")
		}
		assert.Equal(t, "1", preloads(c.Server.Log()).Last().Fields["max_completion_tokens"])
		assert.Contains(t, footers(c), "No wait.")
		assert.NotContains(t, footers(c), "rereads")
		assertTookTurns(c)
	})
}

func TestALongRunCompactsAtPisLimitFromTheCache(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		c := start(t, provider.LlamaCpp(64_000), pi.Options{Version: version})

		c.Read("a", 11, 4800)

		summaries := c.Server.Log().Summaries()
		require.Len(t, summaries, 1)
		assert.Greater(t, summaries[0].Usage.CacheRead, 42_000)
		assert.Less(t, summaries[0].Usage.Input, 1000)
		assert.Equal(t, []string{"ahead"}, c.Origins())
		assert.NotContains(t, footers(c), "No wait.")
		assertTookTurns(c)
	})
}

func TestSlotsThatShareTheirMemoryNeverGetTwoRequests(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		c := start(t, provider.LlamaCpp(32_768), pi.Options{Version: version})

		c.Read("a", 16, 2500)
		require.NotEmpty(t, c.Origins())
		c.Pi = c.Restart() // It knows nothing of the server until that has answered again.
		c.Read("b", 4, 2500)

		assertTookTurns(c)
	})
}

func TestALongRunOverflowsOnceOnAServerWhoseWindowIsSmallerThanDeclared(t *testing.T) {
	t.Parallel()
	server := provider.LlamaCpp(64_000)
	server.Models[0].Declared = `{"contextWindow": 262144}`
	c := start(t, server, pi.Options{})

	c.Read("a", 36, 4800)

	log := c.Server.Log()
	assert.Len(t, log.With(provider.Overflow), 1, log)
	assert.Greater(t, len(c.Origins()), 3)
	assert.True(t, log.Summaries().Last().FromCache)
	assert.Empty(t, log.Where(func(r provider.Request) bool { return r.Overlapped }))
	assert.Empty(t, log.Lost())
}

func TestAModelWhoseTemplateDropsThinkingIsNotSummarizedFromTheCacheWithinARun(t *testing.T) {
	e2e.In(t, map[string]string{"drops it": "Qwen3-30B-A3B", "may keep it": "qwen3.6-27b"}, func(t *testing.T, id string) {
		server := provider.LlamaCpp(64_000)
		server.Models[0].ID, server.Models[0].Reasoning = id, true
		server.Agent = provider.Thinking("Let me look.", provider.Worker())
		c := start(t, server, pi.Options{Settings: map[string]any{"defaultThinkingLevel": "medium"}})

		c.Read("a", 11, 4800)

		assert.Equal(t, id == "qwen3.6-27b", c.Server.Log().Summaries()[0].FromCache)
		assertTookTurns(c)
	})
}

func TestAPromptEndsWhatTheServerDoesInAPause(t *testing.T) {
	e2e.In(t, map[string]provider.Kind{"summary": provider.Summary, "preload": provider.Preload}, func(t *testing.T, kind provider.Kind) {
		server := provider.LlamaCpp(64_000)
		if server.Preloader = provider.Never; kind == provider.Summary {
			server.Summarizer = provider.Never
		}
		c := start(t, server, pi.Options{})
		c.Prompt(provider.Task("a", 8, 4800))
		open := c.Server.Await("the request", func(l provider.Log) bool { return l.Last().Kind == kind }).Last()

		require.Equal(t, provider.Acknowledgement, c.Prompt("Me first.").Text)

		assert.Equal(t, provider.Aborted, c.Server.AwaitEnd(open).Outcome)
		assert.Less(t, c.Server.Log().Agent().Last().Usage.Input, 100, "what the server had read still serves")
		assert.NotContains(t, footers(c), "No wait.")
		assertTookTurns(c)
	})
}

func TestTheServerReadsAheadAfterPisOwnCompaction(t *testing.T) {
	t.Parallel()
	c := start(t, provider.LlamaCpp(64_000), pi.Options{})
	c.Read("a", 6, 4800)

	c.Compact("")
	c.AwaitRest()

	assert.Less(t, firstRequestOf(c, "b").Usage.Input, 50)
	assert.Equal(t, []string{"pi"}, c.Origins())
	assertTookTurns(c)
}

func TestNothingIsPreloadedThatAHookHasChanged(t *testing.T) {
	mask := func(value, mark string) string {
		return fmt.Sprintf(`JSON.parse(JSON.stringify(%s).replaceAll("%s\\n", "masked\\n"))`, value, mark)
	}
	hook := func(event, body string) map[string]string {
		return map[string]string{"hook.js": fmt.Sprintf(`export default (pi) => pi.on(%q, (event) => %s);`, event, body)}
	}
	e2e.In(t, map[string]map[string]string{
		"a message that is summarized": hook("context", "({ messages: "+mask("event.messages", "MARK-a-1")+" })"),
		"a message that is kept":       hook("context_with_system", "({ messages: "+mask("event.messages", "MARK-a-8")+" })"),
		"the payload":                  hook("before_provider_request", "{ event.payload.messages = "+mask("event.payload.messages", "MARK-a-8")+"; }"),
	}, func(t *testing.T, extensions map[string]string) {
		c := start(t, provider.LlamaCpp(64_000), pi.Options{Extensions: extensions})

		c.Read("a", 8, 4800)
		next := firstRequestOf(c, "b")

		require.Contains(t, c.Server.Log().Summaries().Last().Text(), "masked\n")
		assert.NotEmpty(t, next.Compaction())
		assert.Empty(t, preloads(c.Server.Log()))
		assert.Contains(t, footers(c), "The server rereads the rest.")
		assert.Empty(t, c.Warnings())
	})
}

func TestAForgottenTextIsNotPreloaded(t *testing.T) {
	t.Parallel()
	c := start(t, provider.LlamaCpp(64_000), pi.Options{})
	c.Prompt("The key is sk-1234567890.")
	c.Slash("/auto-compact forget sk-1234567890")

	c.Read("a", 8, 4800)

	sent := preloads(c.Server.Log())
	require.Len(t, sent, 1)
	assert.Contains(t, sent[0].Text(), "The key is [hidden]")
	assert.NotContains(t, sent[0].Text(), "sk-1234567890")
}

func TestAProxyOnLoopbackIsHosted(t *testing.T) {
	t.Parallel()
	proxy := provider.LlamaCpp(64_000)
	proxy.Name = "uvicorn"
	c := start(t, proxy, pi.Options{})

	c.Read("a", 6, 4800)

	assert.Contains(t, c.Slash("/auto-compact").Text, "compacts above 32.0K")
	assert.Less(t, c.Server.AwaitSummary(1).Turn, 7, "it starts before the run has ended")
	assert.Empty(t, preloads(c.Server.Log()))
}
