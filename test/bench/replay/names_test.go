package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/provider"
)

func TestOnlyNamesFromTheCompactedMessagesCount(t *testing.T) {
	say := func(text string) provider.Message { return provider.Message{Role: "user", Text: text, JSON: text} }
	uses := func(text string) provider.Reply {
		return provider.Reply{Calls: []provider.Call{{Arguments: `{"edits": [{"text": "` + text + `"}]}`}}}
	}
	old, kept := say("keptName src/lost.go lost_too shownAgain stillThere lateName"), say("stillThere")
	summary := say("The conversation history before this point was compacted: keptName lateName")
	log := provider.Log{
		{Messages: []provider.Message{old, kept}},
		{Messages: []provider.Message{summary, kept}, Reply: uses(`keptName\nsrc/lost.go stillThere newName`)},
		{Messages: []provider.Message{summary, kept, say("shownAgain")}, Reply: uses("shownAgain keptName lost_too")},
	}
	for range callsAfter - 2 {
		log = append(log, provider.Request{Messages: log[2].Messages, Reply: uses("nothing")})
	}
	log = append(log, provider.Request{Messages: log[2].Messages, Reply: uses("lateName")})
	for i := range log {
		log[i].Index, log[i].Kind, log[i].Outcome = i, provider.Agent, provider.Answered
	}
	assert.Equal(t, Share{Kept: 1, Of: 3}, keptNames(log))
}
