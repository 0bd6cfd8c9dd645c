// Package providers_test shows Pi's summarizer at work for us behind gateways, routers and small or slow servers.
package providers_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

type object = map[string]any

var versions = map[string]pi.Version{"1.11": pi.Latest, "0.85": pi.Oldest}

// requireCompacted sends the prompt that puts a summary from /auto-compact now in force.
func requireCompacted(c *e2e.Conversation) {
	c.T.Helper()
	c.Read("last", 1, 10)
	require.Equal(c.T, []string{"now"}, c.Origins(), "%s\n%s", c.Warnings(), c.Server.Log())
}

const signsRequests = `export default (pi) => pi.on("before_provider_headers", ({ headers }) => { headers["x-gateway"] = "open"; });`

// Checks promise 9 in docs/promises.md.
func TestSummariesCarryTheHeadersOfOtherExtensions(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		c := e2e.StartWith(t, `{"model": "scripted/cheap"}`,
			provider.Config{Models: []provider.Model{{}, {ID: "cheap"}, {Provider: "elsewhere"}}, RequiredHeaders: map[string]string{"x-gateway": "open"}},
			pi.Options{Version: version, Extensions: map[string]string{"gateway.ts": signsRequests}})
		c.Read("a", 6, 3000)
		assert.Len(t, c.SummarizeNow().With(provider.Answered), 1)
		requireCompacted(c)
		c.Read("b", 6, 3000)

		c.Home.WriteAgentFile("auto-compact.json", `{"model": "elsewhere/model"}`)
		assert.Empty(t, c.SummarizeNow().Last().Header.Get("x-gateway"), "a header may be a credential, so it stays with its provider")

		// This summary is due before the process has seen any request.
		c.Home.WriteAgentFile("auto-compact.json", `{"compactAt": 16000}`)
		c.Pi = c.Restart()
		c.Read("c", 4, 100)
		assert.Equal(t, provider.Answered, c.Server.Log().Summaries().Last().Outcome)
		assert.Empty(t, c.Warnings())
	})
}

func TestASummaryIsRetriedAsPisOwnRequestsAre(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		c := e2e.StartWith(t, `{"instructions": "Name every ticket."}`,
			provider.Config{Summarizer: provider.Sequence(provider.RateLimited(time.Millisecond), provider.Faithful)},
			pi.Options{Version: version, Settings: object{"retry": object{"provider": object{"maxRetries": 1}}}})
		c.Read("a", 4, 3000)
		requests := c.SummarizeNow()
		assert.Len(t, requests, 2)
		assert.Contains(t, requests.Last().SummaryPrompt().Instructions, "Name every ticket.")
		assert.Empty(t, c.Warnings())
		requireCompacted(c)
	})
}

// router sends a side request to the model that answered last, or else to a small one. With SIDE, always there.
const router = `export default (pi) => pi.registerVirtualModel({
  provider: "scripted", id: "auto", name: "Auto",
  route({ reason, previous }, ctx) {
    const side = process.env.SIDE ?? previous?.model.id ?? "small";
    return { model: ctx.modelRegistry.find("scripted", reason === "direct" ? side : "large"), thinkingLevel: "off" };
  },
});`

func TestAVirtualModelsSummaryGoesWherePisOwnWould(t *testing.T) {
	e2e.In(t, map[string][]string{"large": nil, "small": {"SIDE=small"}}, func(t *testing.T, env []string) {
		c := e2e.StartWith(t, `{}`,
			provider.Config{Models: []provider.Model{{ID: "large"}, {ID: "small", Window: 8000}}},
			pi.Options{Extensions: map[string]string{"router.ts": router}, Env: env})
		c.Do(pi.Command{"type": "set_model", "provider": "scripted", "modelId": "auto"})
		c.Read("a", 30, 450)
		requests := c.SummarizeNow()
		require.NotEmpty(t, requests)
		for _, request := range requests {
			assert.True(t, strings.HasSuffix(t.Name(), request.Model.ID), request)
			assert.Equal(t, provider.Answered, request.Outcome)
		}
		requireCompacted(c)
		assert.Empty(t, c.Server.Log().Lost())
	})
}

func TestAnInputThatFillsTheWindowIsSentAgainInSmallerChunks(t *testing.T) {
	cases := map[string]provider.Script{
		"answered from a cut input": provider.Faithful,
		"stopped for length": func(r provider.Request) provider.Reply {
			return provider.Reply{Text: provider.Faithful(r).Text, Length: r.Cut > 0}
		},
	}
	e2e.In(t, cases, func(t *testing.T, summarizer provider.Script) {
		// This provider reports nothing of the agent's requests, so the text's density comes as a surprise.
		c := e2e.StartWith(t, `{"model": "scripted/small"}`, provider.Config{
			Models:        []provider.Model{{NoUsage: true}, {ID: "small", Window: 16_000, CutsInput: true}},
			CharsPerToken: 1.5, Summarizer: summarizer,
		}, pi.Options{})
		c.Read("a", 30, 1200)
		require.Positive(t, c.SummarizeNow().Last().Cut)
		for _, request := range c.SummarizeNow() {
			assert.Zero(t, request.Cut)
		}
		requireCompacted(c)
		assert.Empty(t, c.Server.Log().Lost())
	})
}

func TestOnlySilenceIsTimedUnlessATimeoutIsSet(t *testing.T) {
	t.Parallel()
	slow := provider.Amend(provider.Faithful, func(r *provider.Reply) { r.Pace = 300 * time.Millisecond })
	c := e2e.StartWith(t, `{}`,
		provider.Config{Summarizer: provider.Sequence(provider.Stalled(provider.NewGate(), provider.Faithful), slow)},
		pi.Options{Settings: object{"httpIdleTimeoutMs": 1500}})
	c.Read("a", 4, 3000)
	c.SummarizeNow()
	require.Len(t, c.Warnings(), 1, "a silent summary")

	c.Home.WriteAgentFile("auto-compact.json", `{"timeoutSeconds": 1}`)
	c.SummarizeNow()
	assert.Contains(t, c.Warnings()[1], "no answer within 1 second)")

	c.Home.WriteAgentFile("auto-compact.json", `{}`)
	c.SummarizeNow()
	requireCompacted(c)
}

func TestAHugeReplyIsSummarizedInPartsThatKeepTheirSpeaker(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		c := e2e.StartWith(t, `{}`, provider.Config{
			Models:     []provider.Model{{Window: 200_000}, {ID: "small", Window: 32_000}},
			Summarizer: provider.Padded(800, provider.Faithful),
		}, pi.Options{Version: version})
		write := provider.CallTool("write", object{"path": "big.txt", "content": c.Server.Filler(50_000)})
		c.Server.SetAgent(provider.Sequence(provider.Always(write), provider.Worker()))
		c.Prompt("go")
		c.Read("a", 2, 3000)
		c.SetModel("small")
		c.Read("b", 1, 10)

		var speakers []string
		for _, request := range c.Server.Log().Summaries() {
			speaker, _, _ := strings.Cut(request.SummaryPrompt().Conversation, ":")
			speakers = append(speakers, speaker)
		}
		require.Greater(t, len(speakers), 3)
		assert.Equal(t, []string{"[User]", "[Assistant]", "[Assistant]", "[Assistant]"}, speakers[:4])
		assert.Empty(t, c.Warnings())
	})
}

func TestASummaryIsJudgedByItsShapeAndKeptAsWritten(t *testing.T) {
	t.Parallel()
	const chinese = "## 目标\n解析 <shouldCompact>true</shouldCompact> 标签。\n\n## 进展\n- 完成一半\n\n## 下一步\n1. 完成其余部分"
	hollow := provider.Say("## Goal\n\n## Progress\n\n## Next Steps")
	c := e2e.StartWith(t, `{}`, provider.Config{Summarizer: provider.Sequence(hollow, provider.Say(chinese))}, pi.Options{})
	c.Read("a", 4, 3000)
	c.SummarizeNow()
	require.Len(t, c.Warnings(), 1)
	assert.Contains(t, c.Warnings()[0], "next to nothing under them")

	c.SummarizeNow()
	requireCompacted(c)
	assert.Contains(t, c.Server.Log().Agent().Last().Compaction(), chinese)
}
