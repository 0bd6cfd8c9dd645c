package clock_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/bench/clock"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

// timers says at which minute each of its timers fired, and when the request that one of them starts was answered.
const timers = `
import { setTimeout as imported } from "node:timers";

export default function (pi) {
  pi.registerCommand("set", { handler: async (_, ctx) => {
    const start = Date.now();
    const say = (what) => ctx.ui.notify(what + " " + Math.floor((new Date().getTime() - start + 500) / 60_000));
    imported(say, 600_000, "late").unref();
    clearTimeout(setTimeout(say, 60_000, "cleared"));
    setTimeout(say, 3_600_000, "after the pause").unref();
    setTimeout(async () => {
      say("early");
      await ctx.modelRegistry.streamSimple(ctx.model, { messages: [{ role: "user", content: "hi", timestamp: 0 }] }).result();
      say("answered");
    }, 120_000);
  } });
}`

func TestAPauseFiresTimersInOrderAndLetsTheirRequestsFinish(t *testing.T) {
	c := clock.Start(t)
	gate := provider.NewGate()
	server := provider.Start(t, provider.Config{Agent: func(provider.Request) provider.Reply {
		c.Hold(3*time.Minute, gate.Open, func() bool { return false })
		return provider.Reply{Text: "hello", Gate: gate}
	}})
	options := pi.Options{Provider: server, Extensions: map[string]string{"timers.js": timers}}
	c.Install(&options)
	agent := pi.Start(t, options)
	agent.Slash("/set")

	clock.Pause(agent, 30*time.Minute)

	var said []string
	for _, notice := range agent.Notices() {
		said = append(said, notice.Text)
	}
	require.Equal(t, []string{"early 2", "answered 5", "late 10"}, said)
	assert.Equal(t, 30*time.Minute, time.Until(c.Now()).Round(time.Minute))
}
