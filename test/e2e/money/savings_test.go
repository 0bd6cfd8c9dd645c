package money_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
)

const priced = `{"providers": {"acme": {"baseUrl": %q, "api": "openai-completions", "apiKey": "unused", "models": [
	{"id": "priced", "contextWindow": 1000000, "cost": {"input": 100, "output": 0, "cacheRead": 0, "cacheWrite": 0}}]}}}`

// open returns a Pi whose model costs a dollar for each of reply's requests, and the folder of its conversations.
func open(t *testing.T, version pi.Version) (agent *pi.Pi, folder string) {
	server := provider.Start(t, provider.Config{Models: []provider.Model{{ID: "priced"}}})
	agent = pi.Start(t, pi.Options{
		Provider: server, Extension: pi.Root(t), Version: version,
		AgentFiles: map[string]string{"models.json": fmt.Sprintf(priced, server.BaseURL(provider.Completions))},
		Settings:   map[string]any{"defaultProvider": "acme", "defaultModel": "priced"},
	})
	return agent, filepath.Dir(agent.SessionFile())
}

func header(fields string) string {
	return `{"type":"session","id":"s","timestamp":"2026-01-02T00:00:00.000Z","cwd":"/moved"` + fields + "}\n"
}

// reply is an entry of the first format, unless it is given ids. The text has a character that some readers take for a line's end.
func reply(ids string, day int) string {
	return fmt.Sprintf(`{"type":"message",%s"timestamp":"2026-01-%02dT00:00:00.000Z","message":{"role":"assistant",`+
		`"content":[{"type":"text","text":"a%cb"}],"stopReason":"stop","usage":{"input":10000}}}`+"\n", ids, day, '\u2028')
}

func TestSavingsAllReadsFilesAsPiLeavesThem(t *testing.T) {
	e2e.In(t, map[string]pi.Version{"latest": pi.Latest, "oldest": pi.Oldest}, func(t *testing.T, version pi.Version) {
		agent, folder := open(t, version)
		assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "No conversation in "+folder)

		require.NoError(t, os.MkdirAll(folder, 0o750))
		a, b := `"id":"a","parentId":null,`, `"id":"b","parentId":"a",`
		files := map[string]string{
			"first-format.jsonl": "\uFEFF" + strings.ReplaceAll(header("")+reply("", 3)+
				`{"type":"compaction","summary":"s","firstKeptEntryIndex":1}`+"\n"+reply("", 3), "\n", "\r\n"),
			"branched.jsonl": header(`,"version":3`) + reply(a, 1) + reply(b, 3) + strings.TrimSpace(reply(`"id":"c","parentId":"a",`, 3)),
			"damaged.jsonl":  header(`,"version":2`) + reply(a, 3) + reply(b, 3)[:60] + "\nnull\n" + reply(`"id":"c","parentId":"b",`, 3),
			"fork.jsonl":     header(`,"version":3,"parentSession":"branched.jsonl"`) + reply(a, 1) + reply(b, 3),
			"log.jsonl":      reply("", 3),
			"empty.jsonl":    "",
			"notes.txt":      header("") + reply("", 3),
		}
		for name, text := range files {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		}
		require.NoError(t, syscall.Mkfifo(filepath.Join(folder, "pipe.jsonl"), 0o600))

		text := agent.Slash("/auto-compact savings all").Text

		assert.Contains(t, text, "4 conversations of this project, 7 requests:")
		assert.Regexp(t, `Spent +\$7.00 +\S+ +1\n`, text)
		assert.Contains(t, text, "Left out: 2 damaged lines.\nLeft out: 1 file that could not be read, such as\n  log.jsonl: not a conversation")
		for line := range strings.Lines(text) {
			assert.LessOrEqual(t, len([]rune(line)), 79, line)
		}
		for name, text := range files {
			after, err := os.ReadFile(filepath.Join(folder, name))
			require.NoError(t, err)
			assert.Equal(t, text, string(after), name)
		}
		assert.Empty(t, agent.ExtensionErrors())
	})
}

func TestSavingsAllCountsEachRequestOnceWhicheverFilesAreLeft(t *testing.T) {
	t.Parallel()
	agent, folder := open(t, pi.Latest)
	for i := range 4 {
		agent.Prompt(fmt.Sprint("Prompt ", i))
	}
	parent := agent.SessionFile()
	last := agent.Branch().Where("message.role", "user").Last().Get("id").Str
	for range 2 {
		agent.Resume(parent)
		agent.Fork(last)
		agent.Prompt("Another way.")
	}
	assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "3 conversations of this project, 6 requests:")

	require.NoError(t, os.Rename(parent, filepath.Join(folder, "read last.jsonl")))
	assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "3 conversations of this project, 6 requests:")

	require.NoError(t, os.Remove(filepath.Join(folder, "read last.jsonl")))
	assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "2 conversations of this project, 5 requests:")
}

func TestAnEntryThatIsNestedTooDeeplyIsSkipped(t *testing.T) {
	t.Parallel()
	agent, folder := open(t, pi.Latest)
	require.NoError(t, os.MkdirAll(folder, 0o750))
	deep := strings.Repeat(`{"a":`, 20_000) + "1" + strings.Repeat("}", 20_000)
	text := header("") + reply("", 3) +
		`{"type":"custom","customType":"auto-compact","data":` + deep + "}\n" +
		`{"type":"compaction","summary":"s","firstKeptEntryIndex":1,"details":{"autoCompact":` + deep + "}}\n" +
		`{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","arguments":` + deep + "}]}}\n" + reply("", 3)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "deep.jsonl"), []byte(text), 0o600))

	assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "1 conversation of this project, 2 requests:")
	assert.Len(t, agent.Notices(), 1)
}

func TestSavingsAllShowsProgressAndStops(t *testing.T) {
	t.Parallel()
	agent, folder := open(t, pi.Latest)
	require.NoError(t, os.MkdirAll(folder, 0o750))
	long := header("") + strings.Repeat(reply("", 3), 200_000)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "long.jsonl"), []byte(long), 0o600))
	showsProgress := func(event pi.Record) bool {
		return strings.HasPrefix(event.Get("statusText").Str, "Reading conversation 1 of 1")
	}

	reading := agent.Begin("/auto-compact savings all")
	agent.AwaitMatch(0, "progress", showsProgress)
	assert.Contains(t, agent.Slash("/auto-compact savings all").Text, "are being read")
	agent.Slash("/auto-compact savings stop")
	reading.Response()
	agent.AwaitNotice("Stopped reading")

	// Leaving the conversation ends a reading too, and must not end Pi.
	position := agent.Position()
	agent.Begin("/auto-compact savings all")
	agent.AwaitMatch(position, "progress", showsProgress)
	agent.NewSession()
	assert.Contains(t, agent.Slash("/auto-compact savings stop").Text, "No conversations are being read")
	assert.Empty(t, agent.ExtensionErrors())
	assert.Zero(t, agent.Close())
}
