package timing

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

func TestAVeryLongConversationKeepsTheTaskOfARunThatSpansItsCompactions(t *testing.T) {
	t.Parallel()
	home := ours.home(t)
	f := file{t: t, server: home.Options.Provider, time: time.Now().Add(-24 * time.Hour)}
	f.write(object{"type": "session", "version": 3, "id": "long", "cwd": os.TempDir()})
	for f.entries < 5100 {
		f.run()
	}
	say := func(text string) { f.message(object{"role": "user", "content": text}) }
	say("Port the parser.")
	for range 2 {
		f.reply("toolUse", f.prose(10))
		say("A message that only steers.")
		f.reply("toolUse", f.prose(10))
		f.add(object{"type": "compaction", "summary": "So far.", "firstKeptEntryId": entryID(f.entries), "tokensBefore": 100_000})
	}
	home.WriteProjectFile("long.jsonl", f.text.String())
	home.Start("--session", "long.jsonl").Prompt("Hello")

	assert.Contains(t, home.Options.Provider.Log().Agent().Last().Compaction(), "the task in hand at this compaction\nPort the parser.")
}

// The loader sends only part of such a conversation until a command needs the rest.
func TestAVeryLongConversationBehavesAsIfReadWhole(t *testing.T) {
	t.Parallel()
	home := ours.home(t)
	text := longConversation(t, home, 6000, true)
	server := home.Options.Provider
	play := func(before ...string) (agent *pi.Pi, request provider.Request) {
		home.WriteProjectFile("long.jsonl", text)
		agent = home.Start("--session", "long.jsonl")
		for _, command := range before {
			agent.Slash(command)
		}
		agent.Prompt("Hello")
		return agent, server.Log().Agent().Last()
	}
	answers := func(agent *pi.Pi) (all []string) {
		defer agent.Close()
		for _, command := range []string{"status", "history", "undo", "undo"} {
			all = append(all, agent.Slash("/auto-compact "+command).Text)
		}
		agent.Prompt("Go on.")
		return append(all, server.Log().Agent().Last().Text())
	}

	whole, wholeRequest := play("/auto-compact status")
	want := answers(whole)
	abridged, request := play()

	require.Contains(t, wholeRequest.Compaction(), "<carried-record")
	require.Equal(t, strings.Count(text, `"type":"compaction"`), strings.Count(want[1], " ahead "), want[1])
	assert.Equal(t, wholeRequest.Text(), request.Text())
	assert.Equal(t, want, answers(abridged))
}
