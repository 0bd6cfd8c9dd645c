package pi_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestPlainPiCompactsAndWaits(t *testing.T) {
	for name, options := range map[string]pi.Options{
		"latest": {},
		"oldest": {Version: pi.Oldest},
		"bun":    {Runtime: pi.Bun},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := provider.Start(t, provider.Config{
				Models:     []provider.Model{{Window: 64_000}},
				Summarizer: provider.Slow(8, provider.Faithful),
			})
			options.Provider = server
			agent := pi.Start(t, options)

			assert.Equal(t, provider.Answer("a"), agent.Prompt(provider.Task("a", 10, 5000)).Text)
			agent = agent.Restart()
			assert.Equal(t, provider.Answer("b"), agent.Prompt(provider.Task("b", 1, 100)).Text)

			log := server.Log()
			assert.Len(t, agent.Entries().Of("compaction"), 1)
			assert.Len(t, log.Compactions(), 1)
			assert.Equal(t, 1, log.Waits())
			assert.Contains(t, log.Last().Summarized(), provider.Mark("a-1"))
			assert.Empty(t, log.Lost())
			assert.Empty(t, log.Rewrites())
			assert.Zero(t, agent.Close())
		})
	}
}

func TestPiRecoversFromAnOverflow(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{Summarizer: provider.KeepNothing})
	agent := pi.Start(t, pi.Options{Provider: server})

	agent.Prompt(provider.Task("a", 3, 20_000))
	reply := agent.Prompt(server.Filler(90_000) + provider.Task("b", 0, 0))

	assert.Equal(t, provider.Answer("b"), reply.Text)
	assert.Len(t, server.Log().With(provider.Overflow), 1)
	assert.Contains(t, server.Log().Lost(), provider.Mark("a-1"))
}

func TestAbortReachesTheProvider(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{Agent: provider.Never})
	agent := pi.Start(t, pi.Options{Provider: server})

	run := agent.Begin("Hello")
	request := server.AwaitAgent(1)
	agent.Abort()

	assert.Equal(t, "aborted", run.Settled().StopReason)
	assert.Equal(t, provider.Aborted, server.AwaitEnd(request).Outcome)
}

func TestModelsDiffer(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{
		Models: []provider.Model{{ID: "silent", NoUsage: true}, {Provider: "ollama", ID: "thinker", Reasoning: true}},
	})
	agent := pi.Start(t, pi.Options{Provider: server})

	agent.Prompt("one")
	agent.SetModel("thinker")
	agent.Do(pi.Command{"type": "set_thinking_level", "level": "low"})
	server.SetAgent(provider.Thinking("Hmm.", provider.Say("Yes.")))
	agent.Prompt("two")
	agent.Prompt("three")

	replies, last := agent.Entries().Where("message.role", "assistant"), server.Log().Last()
	assert.Zero(t, replies[0].Get("message.usage.input").Int())
	assert.EqualValues(t, last.Tokens, replies.Last().Get("message.usage.input").Int())
	assert.Equal(t, "low", last.Effort)
	assert.Equal(t, "Hmm.", last.Messages[len(last.Messages)-2].Reasoning)
}

const greeter = `export default (pi) => {
	pi.on("session_start", (event, ctx) => ctx.ui.setStatus("greeter", event.reason));
	pi.on("agent_start", () => { throw new Error("oops"); });
	pi.registerCommand("greet", { handler: async (name, ctx) => ctx.ui.notify("Hello " + name, "warning") });
};`

func TestExtensionsAreHeard(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{})
	agent := pi.Start(t, pi.Options{Provider: server, Extensions: map[string]string{"greeter.js": greeter}})

	assert.Equal(t, pi.Notice{Level: "warning", Text: "Hello you"}, agent.Slash("/greet you"))
	agent.Reload()
	agent.Prompt("Hello")

	assert.Equal(t, []string{"startup", "reload"}, agent.Footers())
	assert.Equal(t, []string{"oops"}, agent.ExtensionErrors())
}

func TestTreeLeavesABranch(t *testing.T) {
	t.Parallel()
	server := provider.Start(t, provider.Config{})
	agent := pi.Start(t, pi.Options{Provider: server})

	agent.Prompt(provider.Mark("trunk"))
	fork := agent.Branch().Last().Get("id").Str
	agent.Prompt(provider.Mark("left"))
	agent.Tree(fork)
	agent.Prompt(provider.Mark("right"))

	assert.Equal(t, []string{"MARK-trunk", "MARK-right"}, server.Log().Last().Verbatim())
	assert.Len(t, agent.Branch().Where("message.role", "user"), 2)
	assert.Len(t, server.Log().Rewrites(), 1)
}

func TestOneShotModes(t *testing.T) {
	t.Parallel()
	home := pi.NewHome(t, pi.Options{Provider: provider.Start(t, provider.Config{})})

	assert.Equal(t, pi.Result{Stdout: provider.Answer("b") + "\n"}, home.Print("Hello", provider.Task("b", 1, 100)))
	assert.Equal(t, []pi.Reply{{Text: provider.Acknowledgement, StopReason: "stop"}}, home.JSON("Hello").Events().Replies())

	out, err := exec.CommandContext(t.Context(), "sh", "-c", home.ShellCommand("-p", "it's me")).Output()
	require.NoError(t, err)
	assert.Equal(t, provider.Acknowledgement+"\n", string(out))
}
