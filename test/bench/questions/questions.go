// Package questions makes questions with exact answers from a conversation, and
// puts them to a Pi that has played it. No model is needed to ask or to judge.
//
// Each question is a query for recall, and an answer:
//
//   - What a command printed: for each bash call that printed something, even if
//     it failed. The query is the command, and the answer all of its output.
//   - What an edit replaced: for each replacement that worked. The query is the
//     path, and the answer all of the old text.
//   - A file before a change: for each read that was the last before an edit or
//     write of that file. The query is the path, and the answer all that was read.
//   - What the user answered: for each prompt after a reply with a question in it,
//     and each result of a question tool. The query is the last question, or the
//     tool's first.
//
// Questions with the same query and answer count once, and none is left out for
// its length. An answer must be there letter for letter and, but for an edit's
// old text, on lines of its own. In the context it must also follow its command,
// path or question.
//
// They are asked in a second Pi that resumes the conversation with compaction
// off, so they are in no other figure. The scripted model calls recall with the
// query alone, each time from the conversation's end.
//
// The score says that the answer reached the model, not that a model would ask,
// or pick the right one of several runs. Plain Pi's summaries keep nothing here,
// and a real model could also run a command again.
package questions

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/bench/recording"
)

// Kind is what a question asks for.
type Kind string

// The kinds of question.
const (
	// Printed asks by a command for all that one run of it printed.
	Printed Kind = "what a command printed"
	// Replaced asks by a path for all the text that one edit replaced.
	Replaced Kind = "what an edit replaced"
	// Read asks by a path for all that was last read of the file before it was changed.
	Read Kind = "a file before a change"
	// Replied asks by a question for all of the user's answer to it.
	Replied Kind = "what the user answered"
)

// Kinds lists them all.
var Kinds = []Kind{Printed, Replaced, Read, Replied}

// Question is a fact of the conversation.
type Question struct {
	Kind Kind
	// Cue is all that the agent is taken to know: the command, the path or its own question.
	Cue    string
	Answer string
}

// From lists every question that the conversation gives, in order. Equal ones
// stand once, so that thirty builds with the same output are not thirty successes.
func From(conversation recording.Conversation) []Question {
	l := list{seen: map[Question]bool{}, lastRead: map[string]string{}}
	asked := ""
	for _, run := range conversation.Runs {
		l.add(Replied, asked, run.Prompt.Text)
		asked = ""
		for _, reply := range run.Replies {
			asked = lastQuestion(reply.Text)
			for _, call := range reply.Calls {
				asked = ""
				l.addCall(call)
			}
		}
	}
	return l.questions
}

type list struct {
	questions []Question
	seen      map[Question]bool
	// lastRead has what was read of each file since it last changed.
	lastRead map[string]string
}

// noOutput is what Pi reports of a silent command. It would be found beside any other.
const noOutput = "(no output)"

func (l *list) add(kind Kind, cue, answer string) {
	q := Question{Kind: kind, Cue: strings.TrimSpace(cue), Answer: strings.TrimSpace(answer)}
	if q.Cue != "" && q.Answer != "" && q.Answer != noOutput && !l.seen[q] {
		l.questions, l.seen[q] = append(l.questions, q), true
	}
}

func (l *list) addCall(call recording.Call) {
	arguments := gjson.Parse(call.Arguments)
	switch path := arguments.Get("path").Str; {
	case call.Name == "bash":
		l.add(Printed, arguments.Get("command").Str, call.Result.Text)
	case call.Failed:
	case call.Name == "read":
		l.lastRead[path] = call.Result.Text
	case call.Name == "edit", call.Name == "write":
		l.add(Read, path, l.lastRead[path])
		delete(l.lastRead, path)
		for _, old := range append(arguments.Get("edits.#.oldText").Array(), arguments.Get("oldText")) {
			l.add(Replaced, path, old.Str)
		}
	default:
		for _, key := range []string{"question", "questions.0.question", "questions.0.prompt"} {
			l.add(Replied, arguments.Get(key).Str, call.Result.Text)
		}
	}
}

// sentenceEnd leaves alone the dot in a file's name and the question mark in an address.
var sentenceEnd = regexp.MustCompile(`[.!?][*_]*(\s|$)|[。！？\n]`)

// lastQuestion is the last sentence of text that ends in a question mark.
func lastQuestion(text string) string {
	var sentences []string
	start := 0
	for _, end := range sentenceEnd.FindAllStringIndex(text, -1) {
		sentences, start = append(sentences, strings.TrimSpace(text[start:end[1]])), end[1]
	}
	for _, sentence := range slices.Backward(sentences) {
		if bare := strings.TrimRight(sentence, "*_"); strings.HasSuffix(bare, "?") || strings.HasSuffix(bare, "？") {
			return sentence
		}
	}
	return ""
}
