package timing

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

type object = map[string]any

// longConversation is a conversation file of at least that many entries. Like a
// real one it was compacted now and then, the last time just now, so its
// context is the same size however long it is.
func longConversation(t scope.T, home *pi.Home, entries int, withOurEntries bool) string {
	const runsPerCompaction, runsKept = 20, 4
	f := file{t: t, server: home.Options.Provider, time: time.Now().Add(-24 * time.Hour)}
	f.write(object{"type": "session", "version": 3, "id": "long", "cwd": os.TempDir()})
	for f.entries < entries {
		var prompts []string
		for len(prompts) < runsPerCompaction && f.entries < entries {
			prompts = append(prompts, f.run())
		}
		compaction := object{
			"type":             "compaction",
			"summary":          provider.KeepNothing(provider.Request{}).Text,
			"firstKeptEntryId": prompts[max(0, len(prompts)-runsKept)],
			"tokensBefore":     100_000,
		}
		if withOurEntries {
			f.compactAhead(compaction)
		} else {
			f.add(compaction)
		}
	}
	return f.text.String()
}

type file struct {
	t       scope.T
	server  *provider.Server
	text    strings.Builder
	entries int
	time    time.Time
	// base is the last compaction of the extension's.
	base string
}

// compactAhead adds a compaction as the extension leaves it, with a summary of the usual length before it and a note after it.
func (f *file) compactAhead(compaction object) {
	ours := func(kind string, value object) {
		f.add(object{"type": "custom", "customType": "auto-compact", "data": object{"v": 1, kind: value}})
	}
	compaction["summary"] = fmt.Sprint(compaction["summary"], "\n", f.server.Filler(1500))
	compaction["details"] = object{"autoCompact": object{"v": 1, "committed": object{"by": "ahead"}}}
	ours("checkpoint", object{"by": "ahead", "base": f.base, "through": entryID(f.entries), "summary": compaction["summary"]})
	f.base = f.add(compaction)
	ours("note", object{"compaction": f.base, "by": "ahead", "budgetTokens": 8000, "recall": true})
}

// run adds a prompt, five reads and an answer, and returns the id of the prompt.
func (f *file) run() string {
	prompt := f.message(object{"role": "user", "content": f.prose(30)})
	for range 5 {
		id := fmt.Sprint("recorded_", f.entries)
		call := object{"type": "toolCall", "id": id, "name": "read", "arguments": object{"path": fmt.Sprintf("src/file%d.go", f.entries%200)}}
		f.reply("toolUse", []object{call})
		f.message(object{"role": "toolResult", "toolCallId": id, "toolName": "read", "content": f.prose(900), "isError": false})
	}
	f.reply("stop", f.prose(100))
	return prompt
}

func (f *file) prose(tokens int) []object {
	return []object{{"type": "text", "text": f.server.Filler(tokens)}}
}

func (f *file) reply(stopReason string, content []object) {
	model := f.server.Models()[0]
	f.message(object{
		"role": "assistant", "content": content, "stopReason": stopReason,
		"api": "openai-completions", "provider": model.Provider, "model": model.ID,
		"usage": object{
			"input": 20_000, "output": 100, "cacheRead": 0, "cacheWrite": 0, "totalTokens": 20_100,
			"cost": object{"input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0, "total": 0},
		},
	})
}

func (f *file) message(message object) string {
	message["timestamp"] = f.time.UnixMilli()
	return f.add(object{"type": "message", "message": message})
}

func (f *file) add(entry object) string {
	entry["parentId"] = nil
	if f.entries > 0 {
		entry["parentId"] = entryID(f.entries)
	}
	f.entries++
	entry["id"] = entryID(f.entries)
	f.write(entry)
	return entryID(f.entries)
}

func entryID(n int) string { return fmt.Sprintf("%08x", n) }

func (f *file) write(line object) {
	line["timestamp"] = f.time.UTC().Format(time.RFC3339)
	f.time = f.time.Add(time.Second)
	scope.Must(f.t, json.NewEncoder(&f.text).Encode(line))
}
