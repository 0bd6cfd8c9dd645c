package record_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

func TestFilesAreThoseOfCallsThatWorked(t *testing.T) {
	argument := func(call, tool, key, text string) part {
		return part{transcript.Part{Entry: "reply", Kind: transcript.Argument, Name: tool, Key: key, Call: call}, text}
	}
	result := func(call, tool, path string, failed bool) part {
		return part{transcript.Part{Entry: "of " + call, Kind: transcript.ToolResult, Name: tool, Key: path, Call: call, Failed: failed}, "OUTPUT"}
	}
	number, nestedFailure := argument("6", "read", "path", "42"), touched("edit", "nested-failure.go")
	number.JSON, nestedFailure.Failed = true, true
	parts := []part{
		user(1, rule),
		{transcript.Part{Entry: id(1), Kind: transcript.Skill, Name: "review", Key: "review/SKILL.md"}, "BODY"},
		argument("1", "write", "path", "written.go"), argument("1", "write", "content", "CONTENT"),
		argument("2", "edit", "path", "failed.go"),
		argument("3", "read", "path", "read.go"),
		argument("4", "ls", "path", "listed"),
		argument("5", "edit", "path", "never-run.go"),
		number,
		result("3", "read", "read.go", false), result("2", "edit", "failed.go", true), result("1", "write", "written.go", false), result("6", "read", "", false),
		result("4", "ls", "listed", false), touched("edit", "nested.go"), nestedFailure,
	}
	options := protocol.RecordOptions{BudgetTokens: 1000}
	whole := build(options, parts...)
	assert.Contains(t, unmarked(t, whole), "user 1, with skill review\n"+rule+`
[mark] Skill review, loaded from review/SKILL.md:
BODY
[mark] Files modified, newest first:
nested.go
written.go
[mark] Files only read, newest first:
read.go
</carried-record`)

	b, sent := record.New(options), ""
	for _, p := range parts {
		if want := b.Wants(p.Part); want.Part {
			if !want.Text {
				p.text = ""
			}
			feed(b, 64, p)
			sent += p.text
		}
	}
	assert.Equal(t, whole, b.Finish(), "what it wants is all that it needs")
	assert.NotRegexp(t, "OUTPUT|CONTENT", sent)
}
