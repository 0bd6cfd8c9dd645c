package recall_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol/transcript"
)

func TestEarlierSummariesAreReadByLabelAndSearched(t *testing.T) {
	parts := []part{
		newPart("u", transcript.User, "", "Hello"), output("o", "the port is 8443"), newPart("c1", transcript.Summary, "", "We chose a heap."),
		newPart("c2", transcript.Summary, "", "the port is 8443"),
	}
	second := ask(recall.Request{ID: "Summary 2"}, parts...).Text
	assert.Regexp(t, `after user 1\..*\n\[\w+\] summary 2\nthe port is 8443\n`, second)
	assert.NotContains(t, second, "heap")
	assert.Equal(t, "no such entry", ask(recall.Request{ID: "summary 3"}, parts...).Headline)
	assert.Contains(t, ask(recall.Request{Query: "heap"}, parts...).Text, "1. summary 1, id c1")
	assert.Regexp(t, `(?s)1\. output of bash.*2\. summary 2`, ask(recall.Request{Query: "8443"}, parts...).Text)
	assert.Contains(t, ask(recall.Request{Query: "8443", From: "summary"}, parts...).Text, "1 match")
}

func TestAScriptThatRecalledRanksLast(t *testing.T) {
	script := func(entry, tool string) []part {
		nested := newPart(entry, transcript.ToolCall, tool, "")
		nested.Nested = true
		return []part{newPart(entry, transcript.ToolResult, "codemode", "the walrus port is 8443"), nested}
	}
	for tool, first := range map[string]string{recall.ToolName: "original", "read": "script"} {
		parts := append([]part{output("original", "the walrus has 8443 as its port")}, script("script", tool)...)
		assert.Regexp(t, `1\. output of \w+, id `+first, ask(recall.Request{Query: "walrus port"}, parts...).Text)
	}
}
