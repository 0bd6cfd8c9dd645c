package features_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/e2e"
	"pi-compact-ahead/test/pi"
)

// sessionFile chains entries into a stored conversation. Their ids are e1, e2 and so on.
func sessionFile(t *testing.T, entries ...string) string {
	t.Helper()
	const stamp = "2025-03-04T12:00:00.000Z"
	var file strings.Builder
	fmt.Fprintf(&file, `{"type":"session","version":3,"id":"0195f000-0000-7000-8000-000000000000","timestamp":%q,"cwd":"."}`+"\n", stamp)
	var parent any
	for i, text := range entries {
		var entry object
		require.NoError(t, json.Unmarshal([]byte(text), &entry), text)
		if entry["type"] == nil {
			entry = object{"type": "message", "message": entry}
		}
		entry["id"], entry["parentId"], entry["timestamp"] = fmt.Sprint("e", i+1), parent, stamp
		parent = entry["id"]
		require.NoError(t, json.NewEncoder(&file).Encode(entry))
	}
	return file.String()
}

func (w *world) open(t *testing.T, entries ...string) {
	t.Helper()
	require.Zero(t, w.Close())
	w.Home.WriteProjectFile("stored.jsonl", sessionFile(t, entries...))
	w.Pi = w.Home.Start("--session", "stored.jsonl")
}

// Pi cannot send most of these itself, but opens a conversation in which they were compacted away.
func TestOddMessagesInTheHistoryAreRead(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		w.open(t,
			`{"role":"user","content":"A string from the user."}`,
			`{"role":"assistant","content":"A string from the assistant."}`,
			`{"role":"user","content":[null,{"type":"text"},{"type":"text","text":"After a null."},{"type":"image"}]}`,
			`{"role":"assistant","usage":null,"content":[null,{"type":"thinking"},{"type":"toolCall"},
				{"type":"toolCall","id":"1","name":"ls"},{"type":"toolCall","id":"2","name":"bash","arguments":"unparsed"},
				{"type":"toolCall","id":"3","name":"write","arguments":{"path":"odd.go","content":null}}]}`,
			`{"role":"toolResult","toolCallId":"1","toolName":"ls","content":"A string from a tool."}`,
			`{"role":"toolResult","content":[null],"nestedCalls":{"calls":[null,{"status":"ok"}]}}`,
			`{"role":"toolResult","toolCallId":"3","toolName":"write","nestedCalls":{}}`,
			`{"role":"assistant"}`,
			`{"role":"user","content":7}`,
			`{"role":"bashExecution","command":"true"}`,
			`{"role":"branchSummary"}`,
			`{"role":"unheardOf"}`,
			`{"type":"custom_message","customType":"note","content":[null,{"type":"text","text":"A string from an extension."}]}`,
			`{"type":"context_edit","targetId":"e8","replacement":{"content":[null]}}`,
			`{"role":"user","content":"Kept."}`,
			`{"type":"compaction","summary":"Earlier work.","firstKeptEntryId":"e15","tokensBefore":900}`,
		)
		assertHolds(t, w.nextRecord(), "\nA string from the user.\n", "\nAfter a null.\n")
		assert.Contains(t, w.request().Compaction(), "\nodd.go\n")
		assertHolds(t, w.recall(object{"query": "string unparsed"}),
			"from the user.", "from the assistant.", "from a tool.", "from an extension.", "arguments: unparsed")
		w.assertUneventful()
	})
}

func TestOddMessagesInTheContextAreSummarized(t *testing.T) {
	e2e.In(t, versions, func(t *testing.T, version pi.Version) {
		w := setup{version: version}.start(t)
		// Pi's own requests need the times and the usage.
		const usage = `"usage":{"input":900,"output":2,"cacheRead":0,"cacheWrite":0,"totalTokens":902,"cost":{"total":0}}`
		w.open(t,
			`{"role":"user","timestamp":1,"content":"A string from the user."}`,
			`{"role":"assistant","timestamp":2,"stopReason":"toolUse","content":[{"type":"toolCall","id":"1","name":"ls"}],`+usage+`}`,
			`{"role":"toolResult","timestamp":3,"toolCallId":"1","toolName":"ls"}`,
			`{"role":"assistant","timestamp":4,"stopReason":"stop","content":[{"type":"text","text":"Done."}],`+usage+`}`,
		)
		assertHolds(t, w.summarizeNow().Text(), "[User]: A string from the user.", "ls()", "[Assistant]: Done.")
		w.say("Commit it.")
		assert.Contains(t, w.nextRecord(), "A string from the user.")
		assert.Empty(t, w.Warnings())
		assert.Empty(t, w.ExtensionErrors())
	})
}
