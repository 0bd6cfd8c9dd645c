package questions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/bench/recording"
	"pi-compact-ahead/test/provider"
)

// conversation has every kind of question. Each text that could be an answer goes through fact.
func conversation(fact func(string) string) recording.Conversation {
	call := func(name, arguments, result string, failed bool) recording.Reply {
		return recording.Reply{Calls: []recording.Call{{Name: name, Arguments: arguments, Result: recording.Content{Text: result}, Failed: failed}}}
	}
	run := func(prompt string, replies ...recording.Reply) recording.Run {
		return recording.Run{Prompt: recording.Content{Text: fact(prompt)}, Replies: replies}
	}
	return recording.Conversation{Runs: []recording.Run{
		run("Fix it.",
			call("bash", `{"command":"make"}`, fact("FAIL"), true),
			call("read", `{"path":"a.go"}`, fact("an older read"), false),
			call("read", `{"path":"a.go"}`, fact("x := 1"), false),
			call("read", `{"path":"b.go"}`, fact("never changed"), false),
			call("edit", `{"path":"a.go","oldText":"`+fact("not there")+`"}`, "No match", true),
			call("edit", `{"path":"a.go","oldText":"`+fact("1")+`"}`, "Edited", false),
			call("edit", `{"path":"a.go","edits":[{"oldText":"`+fact("x")+`"},{"oldText":"`+fact("2")+`"}]}`, "Edited", false),
			call("bash", `{"command":"make"}`, fact("ok"), false),
			call("bash", `{"command":"make"}`, fact("ok"), false),
			call("bash", `{"command":"true"}`, "(no output)", false),
			call("questionnaire", `{"questions":[{"prompt":"Which port?"}]}`, fact("8080"), false),
			recording.Reply{Text: "Is it slow? No. **Shall I change a.go?b=1 too?** Just say."}),
		run("yes", recording.Reply{Text: "Done."}),
		run("Thanks.", recording.Reply{Text: "Why is that?"}, call("ls", `{}`, "a.go", false)),
		run("Stop."),
	}}
}

func TestFromListsEveryFactOnce(t *testing.T) {
	assert.Equal(t, []questions.Question{
		{Kind: questions.Printed, Cue: "make", Answer: "FAIL"},
		{Kind: questions.Read, Cue: "a.go", Answer: "x := 1"},
		{Kind: questions.Replaced, Cue: "a.go", Answer: "1"},
		{Kind: questions.Replaced, Cue: "a.go", Answer: "x"},
		{Kind: questions.Replaced, Cue: "a.go", Answer: "2"},
		{Kind: questions.Printed, Cue: "make", Answer: "ok"},
		{Kind: questions.Replied, Cue: "Which port?", Answer: "8080"},
		{Kind: questions.Replied, Cue: "**Shall I change a.go?b=1 too?**", Answer: "yes"},
	}, questions.From(conversation(strings.Clone)))
}

func TestNoQueryDependsOnAnAnswer(t *testing.T) {
	queries := func(fact func(string) string) (sent []string) {
		questions.Score(questions.From(conversation(fact)), nil, func(cue string) string {
			sent = append(sent, cue)
			return ""
		})
		return sent
	}
	want := []string{"make", "a.go", "Which port?", "**Shall I change a.go?b=1 too?**"}
	assert.Equal(t, want, queries(strings.Clone))
	assert.Equal(t, want, queries(func(text string) string { return strings.Repeat("z", len(text)) + text[:1] }))
}

func TestWhatCountsAsAnswered(t *testing.T) {
	printed := questions.Question{Kind: questions.Printed, Cue: `grep -c "a" b`, Answer: "3\n4"}
	replaced := questions.Question{Kind: questions.Replaced, Cue: "a.go", Answer: "x\n\ty"}
	replied := questions.Question{Kind: questions.Replied, Cue: "Drop it?", Answer: "yes"}
	called := func(arguments, result string) []provider.Message {
		return []provider.Message{
			{Role: "assistant", Calls: []provider.Call{{ID: "1", Arguments: arguments}}},
			{Role: "tool", CallID: "1", Text: result},
		}
	}
	said := func(assistant, user string) []provider.Message {
		return []provider.Message{{Role: "assistant", Text: assistant}, {Role: "user", Text: user}}
	}
	for name, test := range map[string]struct {
		question questions.Question
		context  []provider.Message
		recalled string
		want     questions.Outcome
	}{
		"output with its call":      {printed, called(`{"command":"grep -c \"a\" b"}`, "3\n4\n"), "", questions.InContext},
		"output of another command": {printed, called(`{"command":"ls"}`, "3\n4\n"), "", questions.Missed},
		"output recalled":           {printed, nil, "its output\n3\n4\nmore", questions.Recalled},
		"output cut":                {printed, nil, "its output\n3\n", questions.Missed},
		"output within other lines": {printed, nil, "13\n42", questions.Missed},
		"an edit's call":            {replaced, called(`{"edits":[{"oldText":"x\n\ty"}],"path":"a.go"}`, "Edited"), "", questions.InContext},
		"an edit of another file":   {replaced, called(`{"path":"b.go","oldText":"x\n\ty"}`, "Edited"), "", questions.Missed},
		"an edit recalled":          {replaced, nil, "oldText: x\n\ty", questions.Recalled},
		"a reply to the question":   {replied, said("Done. Drop it?", "yes"), "", questions.InContext},
		"a reply to another":        {replied, append(said("Drop it?", "no"), said("Keep it?", "yes")...), "", questions.Missed},
		"both in a summary":         {replied, said("", "Drop it?\nuser 2\nyes"), "", questions.InContext},
		"the reply without it":      {replied, said("", "user 2\nyes"), "", questions.Missed},
	} {
		marks := questions.Score([]questions.Question{test.question}, test.context, func(string) string { return test.recalled })
		assert.Equal(t, []questions.Marked{{Question: test.question, Outcome: test.want}}, marks, name)
	}
}
