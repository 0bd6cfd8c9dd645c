package timing

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/pi"
)

func TestAVeryLongConversationKeepsTheTaskOfARunThatSpansItsCompactions(t *testing.T) {
	t.Parallel()
	home := Contender{Checkout: pi.Root(t)}.home(t, usualWindow, nil)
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
