package record

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pi-compact-ahead/policy/base/excerpt"
)

// questionCost is the most of a question that is carried with its answer.
const questionCost = 70 * excerpt.Token

// tools matches tools' names against the user's patterns.
type tools struct {
	patterns []string
	known    map[string]bool
}

func newTools(patterns []string) tools { return tools{patterns: patterns, known: map[string]bool{}} }

func (t tools) has(name string) bool {
	matched, known := t.known[name]
	if !known {
		matched = slices.ContainsFunc(t.patterns, func(pattern string) bool {
			return doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(name))
		})
		t.known[name] = matched
	}
	return matched
}

// argument is one value among a call's arguments.
type argument struct{ key, value string }

// name is the last word of the key, so "prompt" for "questions.0.prompt".
func (a argument) name() string { return strings.ToLower(a.key[strings.LastIndexByte(a.key, '.')+1:]) }

// questionIn finds what a call asked the user. Options are left out, since an answer repeats the one chosen.
func questionIn(arguments []argument) string {
	var named, others []string
	for _, a := range arguments {
		switch {
		case a.name() == "question" || a.name() == "prompt":
			named = append(named, labelOf(a, arguments)+a.value)
		case !strings.Contains(a.key, "."):
			others = append(others, a.value)
		}
	}
	if named == nil {
		named = others
	}
	for i, question := range named {
		named[i] = excerpt.Line(question, questionCost)
	}
	return strings.Join(named, "\n")
}

// labelOf is the name that a call gives to one of several questions. The answers go by it, and may come in any order.
func labelOf(question argument, arguments []argument) string {
	parent := question.key[:strings.LastIndexByte(question.key, '.')+1]
	for _, a := range arguments {
		if parent != "" && a.value != "" && a.key == parent+"label" {
			return excerpt.Line(a.value, questionCost/4) + ": "
		}
	}
	return ""
}

// isAnswer tells the user's words from what a question tool reports in their place, without marking it an error.
func isAnswer(text string) bool {
	// A questionnaire's answer begins with a label of the model's choosing, which may well be "Error".
	if line, _, _ := strings.Cut(text, "\n"); strings.Contains(line, ": user selected: ") || strings.Contains(line, ": user wrote: ") {
		return true
	}
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 40)]))
	return start != "" && !slices.ContainsFunc([]string{"error:", "user cancel", "user declined", "cancelled", "canceled"},
		func(prefix string) bool { return strings.HasPrefix(start, prefix) })
}

const (
	// A message of up to this many words and characters may mean nothing without the one that it answers.
	maxReplyWords, maxReplyChars = 10, 60
	// A message of up to this many words, such as "do it", is taken for a reply even if nothing was asked.
	maxBareWords, maxBareCost = 3, 9 * excerpt.Token
)

// needsQuestion says that the user's words mean little without the end of what the assistant had said.
func needsQuestion(reply, said text) bool {
	if reply.chars == 0 || reply.chars > maxReplyChars || said.chars == 0 {
		return false
	}
	words := len(strings.Fields(reply.head))
	bare := words <= maxBareWords && reply.cost <= maxBareCost
	return bare || words <= maxReplyWords && asks(said)
}

func asks(said text) bool {
	return strings.ContainsAny(excerpt.Tail(said.tail, questionCost), "?？؟")
}
