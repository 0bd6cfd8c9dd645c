// Package cache_test shows summaries being written from the provider's cache, in the real Pi.
//
// The window is 64K and Pi retains 4K, so ahead summarizes at 28K and compacts above 32K.
package cache_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const window = 64_000

func on(model provider.Model, summarizer provider.Script) provider.Config {
	return provider.Config{Models: []provider.Model{model.WithWindow(window)}, Summarizer: summarizer}
}

func fromCache(r provider.Request) bool { return r.FromCache }

// neighbour adds a header, and changes the system prompt in the payload itself, which no rebuilt request would have.
const neighbour = `export default (pi) => {
  pi.on("before_provider_headers", ({ headers }) => { headers["x-gateway"] = "open"; });
  pi.on("before_provider_request", ({ payload }) => {
    Object.assign(payload, JSON.parse(JSON.stringify(payload).replace("coding assistant", "coding neighbour")));
    delete payload.config?.abortSignal;
  });
};`

func TestASummaryIsReadFromTheCacheOnEveryWire(t *testing.T) {
	type wire struct {
		model   provider.Model
		version pi.Version
	}
	cases := map[string]wire{"anthropic on 0.85": {provider.Claude, pi.Oldest}, "codex on 0.85": {provider.CodexGPT, pi.Oldest}}
	for name, model := range provider.Wires {
		cases[name] = wire{model, pi.Latest}
	}
	e2e.In(t, cases, func(t *testing.T, w wire) {
		server := on(w.model, provider.Faithful)
		server.RequiredHeaders, server.Agent = map[string]string{"x-gateway": "open"}, provider.Thinking("Next file.", provider.Worker())
		c := e2e.StartWith(t, `{}`, server, pi.Options{Version: w.version, Extensions: map[string]string{"neighbour.ts": neighbour}})
		c.Read("a", 28, 1000)
		c.Read("b", 6, 1000)

		log := c.Server.Log()
		require.Equal(t, []string{"ahead"}, c.Origins(), log)
		require.Len(t, log.Summaries(), 1, log)
		summary := log.Summaries().Last()
		t.Logf("%.1f%% of %d tokens from the cache", 100*summary.Usage.Cached(), summary.Tokens)
		assert.True(t, summary.FromCache)
		assert.Greater(t, summary.Usage.Cached(), 0.9)
		assert.Contains(t, summary.Text(), "coding neighbour")
		assert.Equal(t, provider.Stateless, summary.Thread)
		assert.Zero(t, summary.Socket)
		if w.model.Provider == "anthropic" {
			assert.Zero(t, summary.Usage.CacheWrite)
		}

		agent := log.Agent()
		for _, request := range agent[summary.Turn-1 : log.Compactions()[0].Number-1] {
			assert.Greater(t, request.Usage.Cached(), 0.9, request)
			assert.Equal(t, agent[2].Thread, request.Thread, request)
			assert.Equal(t, agent[2].Socket, request.Socket, request)
		}
		assert.Empty(t, log.Where(func(r provider.Request) bool { return r.Kind == provider.Stale }))
		assert.Empty(t, log.Lost())
		assert.Empty(t, c.Warnings())
	})
}

func TestEachOfTheLaddersPassesIsReadFromTheCache(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{"strategy": "ladder", "instructions": "Name every ticket."}`, on(provider.Claude, func(r provider.Request) provider.Reply {
		if strings.Contains(r.Last().Text, "<shouldCompact>") {
			return provider.Prefixed("<shouldCompact>true</shouldCompact>", provider.Faithful)(r)
		}
		return provider.Faithful(r)
	}), pi.Options{})
	for i := 0; len(c.Origins()) == 0 && i < 12; i++ {
		c.Read(fmt.Sprint("task", i), 10, 500)
	}
	c.Read("last", 1, 10)

	summaries := c.Server.Log().Summaries()
	require.Equal(t, []string{"ladder"}, c.Origins())
	assert.Len(t, summaries.Where(fromCache), 2, summaries)
	assert.Len(t, summaries, 2)
	assert.Contains(t, summaries.Last().Last().Text, "Name every ticket.")
	assert.Empty(t, c.Server.Log().Lost())
}

func TestAFailureFallsBackToPisSummarizerInSilence(t *testing.T) {
	write := provider.Always(provider.CallTool("write", map[string]string{"path": "ran.txt", "content": "ran"}))
	cases := map[string]provider.Script{"a tool call": write, "a refusal": provider.Refusal, "an error": provider.Status(400)}
	e2e.In(t, cases, func(t *testing.T, first provider.Script) {
		c := e2e.StartWith(t, `{}`, on(provider.Claude, provider.Sequence(first, provider.Faithful)), pi.Options{})
		c.Read("a", 12, 1000)
		requests := c.SummarizeNow()
		require.Len(t, requests, 2)
		assert.True(t, requests[0].FromCache)
		assert.False(t, requests[1].FromCache)

		c.Read("b", 1, 10)
		assert.Equal(t, []string{"now"}, c.Origins())
		assert.Empty(t, c.Warnings())
		_, err := os.Stat(filepath.Join(c.Home.ProjectDir, "ran.txt"))
		assert.ErrorIs(t, err, os.ErrNotExist)
	})
}

// replacesPayload loads after us, so we never see what it returns.
const replacesPayload = `export default (pi) => pi.on("before_provider_request", ({ payload }) =>
  JSON.parse(JSON.stringify(payload).replace("coding assistant", "coding neighbour")));`

func TestTwoMissesEndTheAttempts(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{}`, on(provider.Claude, provider.Faithful), pi.Options{Extensions: map[string]string{"later.ts": replacesPayload}})
	var attempts []bool
	for i := range 3 {
		c.Read(fmt.Sprint("task", i), 12, 1000)
		attempts = append(attempts, c.SummarizeNow().Last().FromCache)
	}
	assert.Equal(t, []bool{true, true, false}, attempts)
	assert.Empty(t, c.Warnings())
}

func TestReuseCacheTurnsItOff(t *testing.T) {
	t.Parallel()
	c := e2e.StartWith(t, `{"reuseCache": false}`, on(provider.Claude, provider.Faithful), pi.Options{})
	c.Read("a", 12, 1000)
	assert.False(t, c.SummarizeNow().Last().FromCache)

	c.Home.WriteAgentFile("auto-compact.json", `{}`)
	c.Read("b", 12, 1000)
	assert.True(t, c.SummarizeNow().Last().FromCache)
}

var statedWords = regexp.MustCompile(`(\d+) words`)

// grows adds 900 tokens to the summary before, as real models do, unless it is given a length.
func grows(r provider.Request) provider.Reply {
	prompt := r.SummaryPrompt()
	size := len(prompt.Previous)/4 + 900
	if stated := statedWords.FindStringSubmatch(prompt.Instructions); stated != nil {
		words, _ := strconv.Atoi(stated[1]) // digits only
		size = min(size, words*3/2)
	}
	return provider.Padded(size, provider.KeepNothing)(r)
}

func TestSummariesStayBoundedOverFiftyCompactions(t *testing.T) {
	t.Parallel()
	const threshold = 24_000
	c := e2e.StartWith(t, `{}`, on(provider.Model{Cache: true}, grows), pi.Options{})
	for i := 0; len(c.Server.Log().Compactions()) < 50; i++ {
		require.Less(t, i, 20, "it has stopped compacting")
		c.Home.WriteAgentFile("auto-compact.json", fmt.Sprintf(`{"compactAt": %d, "reuseCache": %t}`, threshold, i%2 == 0))
		c.Read(fmt.Sprint("task", i), 50, 2400)
	}

	summaries := c.Server.Log().Summaries().With(provider.Answered)
	for _, summary := range summaries {
		assert.Less(t, summary.Output, threshold/20, summary)
	}
	assert.Greater(t, len(summaries.Where(fromCache)), 10)
	assert.Greater(t, len(summaries)-len(summaries.Where(fromCache)), 10)
}
