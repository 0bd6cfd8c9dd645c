package recall_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol/transcript"
)

func TestAnEntryInTheContextGivesTheImagesThatRequestsLeaveOut(t *testing.T) {
	live := func(entry string, kind transcript.Kind, key string) part {
		return part{Part: transcript.Part{Entry: entry, Kind: kind, Key: key, Live: true}}
	}
	parts := []part{live("other", transcript.ToolResult, ""), live("other", transcript.Image, ""), live("shots", transcript.ToolResult, "")}
	for range 5 {
		parts = append(parts, live("shots", transcript.Image, transcript.Dropped))
	}
	parts = append(parts, live("shots", transcript.Image, ""))

	first := ask(recall.Request{ID: "shots"}, parts...)
	assert.Equal(t, "4 images of entry shots", first.Headline)
	assert.Contains(t, first.Text, "offset 4")
	assert.Equal(t, []recall.Image{{Entry: "shots", Index: 4}}, ask(recall.Request{ID: "shots", Offset: 4}, parts...).Images)
	for _, request := range []recall.Request{{ID: "other"}, {ID: "shots", Query: "word"}, {ID: "shots", Around: 1}} {
		assert.Equal(t, "not compacted yet", ask(request, parts...).Headline)
	}
}
