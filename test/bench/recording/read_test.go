package recording

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	header   = `{"type":"session","id":"s"}`
	readCall = `{"type":"toolCall","id":"c1","name":"read","arguments":{"path":"a.go"}}`
)

func message(fields string) string { return `{"type":"message","message":{` + fields + `}}` }
func user(text string) string      { return message(`"role":"user","content":"` + text + `"`) }
func text(text string) string      { return `{"type":"text","text":"` + text + `"}` }

func assistant(stop string, blocks ...string) string {
	return message(`"role":"assistant","stopReason":"` + stop + `","content":[` + strings.Join(blocks, ",") + `]`)
}

// result answers readCall.
func result() string {
	return message(`"role":"toolResult","toolCallId":"c1","content":[` + text("package a") + `]`)
}

// linked gives an entry the ids of the later formats.
func linked(id, parentJSON, entry string) string {
	return fmt.Sprintf(`{"id":%q,"parentId":%s,%s`, id, parentJSON, entry[1:])
}

// stamped says that an entry was written that many minutes after noon.
func stamped(minute int, entry string) string {
	return fmt.Sprintf(`{"timestamp":"2025-01-02T12:%02d:00.000Z",%s`, minute, entry[1:])
}

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "talk.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestRead(t *testing.T) {
	hi := Content{Text: "hi"}
	read := Reply{Calls: []Call{{Name: "read", Arguments: `{"path":"a.go"}`, Result: Content{Text: "package a"}}}}
	noon := time.Date(2025, 1, 2, 12, 0, 0, 0, time.UTC)
	done := Reply{Text: "done"}
	for name, test := range map[string]struct {
		lines   []string
		want    []Run
		damaged []int
	}{
		"the first format, without ids": {
			lines: []string{header, user("hi"), assistant("toolUse", readCall), result(), assistant("stop", text("done"))},
			want:  []Run{{Prompt: hi, Replies: []Reply{read, done}}},
		},
		"only the current branch": {
			lines: []string{
				header,
				linked("1", "null", user("another root")),
				linked("2", "null", user("hi")),
				linked("3", `"2"`, assistant("stop", text("left behind"))),
				linked("4", `"2"`, assistant("stop", text("done"))),
			},
			want: []Run{{Prompt: hi, Replies: []Reply{done}}},
		},
		"damaged lines do not break the branch": {
			lines: []string{
				header,
				linked("1", "null", user("hi")),
				linked("2", `"1"`, assistant("toolUse", readCall))[:60],
				linked("3", `"2"`, result()),
				"",
				"42",
				`{"type":"message"}`,
				linked("4", `"3"`, assistant("stop", text("done"))),
			},
			want:    []Run{{Prompt: hi, Replies: []Reply{done}}},
			damaged: []int{3, 6, 7},
		},
		"when each request was sent": {
			lines: []string{stamped(0, user("hi")), stamped(1, assistant("toolUse", readCall)), stamped(7, result())},
			want:  []Run{{Prompt: hi, Sent: noon, Replies: []Reply{{Calls: read.Calls, Returned: noon.Add(7 * time.Minute)}}}},
		},
		"parents in a circle": {
			lines: []string{linked("1", `"2"`, user("hi")), linked("2", `"1"`, assistant("stop", text("done")))},
			want:  []Run{{Prompt: hi, Replies: []Reply{done}}},
		},
		"an aborted reply, and none at all": {
			lines: []string{user("hi"), assistant("toolUse", readCall), result(), assistant("aborted", readCall), user("hi")},
			want:  []Run{{Prompt: hi, Replies: []Reply{read}, Interrupted: true}, {Prompt: hi, Interrupted: true}},
		},
		"an error that Pi retried": {
			lines: []string{user("hi"), assistant("error"), assistant("stop", text("done"))},
			want:  []Run{{Prompt: hi, Replies: []Reply{done}}},
		},
		"a call without a result": {
			lines: []string{user("hi"), assistant("toolUse", readCall)},
			want: []Run{{Prompt: hi, Replies: []Reply{{Calls: []Call{
				{Name: "read", Arguments: `{"path":"a.go"}`, Result: Content{Text: "No result provided"}, Failed: true},
			}}}}},
		},
		"two answers in a row": {
			lines: []string{user("hi"), assistant("stop", text("one")), assistant("stop", `{"type":"thinking","thinking":"hm"}`, text("two"))},
			want:  []Run{{Prompt: hi, Replies: []Reply{{Text: "one\ntwo", Reasoning: "hm"}}}},
		},
		"what is not the user's words": {
			lines: []string{
				message(`"role":"bashExecution","command":"ls","output":"a.go"`),
				message(`"role":"bashExecution","command":"env","output":"secret","excludeFromContext":true`),
				message(`"role":"hookMessage","content":"old"`),
				`{"type":"custom_message","content":"new"}`,
				`{"type":"compaction","summary":"not replayed"}`,
				message(`"role":"user","content":[` + text("hi") + `,{"type":"image"}]`),
			},
			want: []Run{{Notes: []string{"Ran `ls`\n```\na.go\n```", "old", "new"}, Prompt: Content{Text: "hi", Images: 1}, Interrupted: true}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, content := range []string{strings.Join(test.lines, "\n"), "\uFEFF" + strings.Join(test.lines, "\r\n") + "\r\n"} {
				path := write(t, content)
				conversation, err := Read(path)
				require.NoError(t, err)
				assert.Equal(t, Conversation{Name: "talk", Runs: test.want, Damaged: test.damaged}, conversation)

				after, err := os.ReadFile(path)
				require.NoError(t, err)
				assert.Equal(t, content, string(after))
			}
		})
	}
}

func TestReadRefusesOtherFiles(t *testing.T) {
	for _, content := range []string{"", header, "# A README\n", "\x00\xff\xfe"} {
		_, err := Read(write(t, content))
		assert.ErrorIs(t, err, ErrNoPrompt)
	}
}
