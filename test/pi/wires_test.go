package pi_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

type wireCase struct {
	model   provider.Model
	options pi.Options
	threads bool
}

func wireCases() map[string]wireCase {
	cases := map[string]wireCase{
		"codex by SSE":     {model: provider.CodexGPT, options: pi.Options{Settings: map[string]any{"transport": "sse"}}},
		"oldest anthropic": {model: provider.Claude, options: pi.Options{Version: pi.Oldest}},
		"oldest responses": {model: provider.GPT, options: pi.Options{Version: pi.Oldest}},
	}
	for name, model := range provider.Wires {
		cases[name] = wireCase{model: model, threads: name == "anthropic" || name == "codex"}
	}
	return cases
}

func startThinker(t *testing.T, c wireCase) (*provider.Server, *pi.Pi) {
	c.options.Provider = provider.Start(t, provider.Config{
		Models: []provider.Model{c.model.WithWindow(64_000)},
		Agent:  provider.Thinking("What next?", provider.Worker()),
	})
	return c.options.Provider, pi.Start(t, c.options)
}

func TestPlainPiOnEveryWire(t *testing.T) {
	e2e.In(t, wireCases(), func(t *testing.T, c wireCase) {
		server, agent := startThinker(t, c)
		require.Equal(t, pi.Reply{Text: provider.Answer("a"), StopReason: "stop"}, agent.Prompt(provider.Task("a", 10, 5000)))
		require.Equal(t, pi.Reply{Text: provider.Answer("b"), StopReason: "stop"}, agent.Prompt(provider.Task("b", 3, 500)))

		log := server.Log()
		require.Len(t, log.With(provider.Answered), len(log), log)
		require.Len(t, log.Compactions(), 1, log)
		assert.Empty(t, log.Lost())
		assert.Empty(t, log.Rewrites())
		assert.Equal(t, "medium", log.Last().Effort)
		_, offered := log.Last().Tool("read")
		assert.True(t, offered)

		assert.Less(t, log.Compactions()[0].Usage.Cached(), 0.2)
		for _, r := range log.Agent()[len(log.Agent())-3:] {
			assert.Greater(t, r.Usage.Cached(), 0.9, r)
			assert.Equal(t, c.threads, r.Thread == provider.Continued, r)
		}
		tokens := agent.Do(pi.Command{"type": "get_session_stats"}).Get("tokens")
		count := func(name string) int { return int(tokens.Get(name).Int()) }
		counted := provider.Usage{
			Input: count("input"), Output: count("output"), CacheRead: count("cacheRead"), CacheWrite: count("cacheWrite"),
		}
		assert.Equal(t, log.Usage(), counted)

		piUnderstandsFailures(t, server, agent)
	})
}

// piUnderstandsFailures shares the Pi of a longer test, since starting one is most of the cost.
func piUnderstandsFailures(t *testing.T, server *provider.Server, agent *pi.Pi) {
	server.SetAgent(provider.Sequence(provider.Status(http.StatusInternalServerError), provider.Say("Back.")))
	assert.Equal(t, "Back.", agent.Prompt("Try.").Text)

	position := agent.Position()
	server.SetAgent(provider.Sequence(provider.RateLimited(time.Millisecond), provider.Say("Back.")))
	agent.Prompt("Try again.")
	assert.Regexp(t, "Too Many Requests|usage limit", agent.EventsSince(position).Replies()[0].Error)

	position = agent.Position()
	server.SetAgent(provider.Sequence(provider.Always(provider.Reply{Text: "Half", Length: true}), provider.Say("Whole.")))
	agent.Prompt("Go on.")
	assert.Equal(t, pi.Reply{Text: "Half", StopReason: "length"}, agent.EventsSince(position).Replies()[0])

	server.SetAgent(provider.Stalled(provider.NewGate(), provider.Say("Never whole.")))
	position, asked := agent.Position(), len(server.Log().Agent())
	agent.Begin("Take your time.")
	agent.AwaitMatch(position, "the reply to begin", func(event pi.Record) bool {
		return event.Type == "message_start" && event.Get("message.role").Str == "assistant"
	})
	agent.Abort()
	assert.Equal(t, provider.Aborted, server.AwaitEnd(server.AwaitAgent(asked+1)).Outcome)

	position = agent.Position()
	server.SetAgent(provider.Say("Room again."))
	agent.Prompt(server.Filler(70_000))
	assert.NotEmpty(t, server.Log().Agent().With(provider.Overflow))
	assert.Contains(t, agent.EventsSince(position).Of("compaction_start").Strings("reason"), "overflow")
}

func TestPlainPiIsRefusedByAGatewayClaudeAfterCompacting(t *testing.T) {
	t.Parallel()
	server, agent := startThinker(t, wireCase{model: provider.GatewayClaude})

	reply := agent.Prompt(provider.Task("a", 12, 5000))

	assert.Contains(t, reply.Error, "400")
	assert.Contains(t, reply.Error, "bound to a different conversation")
	log := server.Log()
	assert.Equal(t, log.Compactions(), log.With(provider.Invalid))
}
