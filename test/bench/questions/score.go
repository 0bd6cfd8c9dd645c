package questions

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"pi-compact-ahead/test/provider"
)

// Outcome is where a question's answer was.
type Outcome int

// The outcomes of a question.
const (
	Missed Outcome = iota
	InContext
	Recalled
)

// Marked is a question with its outcome.
type Marked struct {
	Question
	Outcome Outcome
}

// Score marks each question. recall is given nothing but a cue, once, and only where the context falls short.
func Score(questions []Question, context []provider.Message, recall func(cue string) string) []Marked {
	passages, recalled := passagesOf(context), map[string]string{}
	var marks []Marked
	for _, q := range questions {
		mark := Marked{Question: q, Outcome: InContext}
		if !q.isInAny(passages) {
			if _, asked := recalled[q.Cue]; !asked {
				recalled[q.Cue] = recall(q.Cue)
			}
			if mark.Outcome = Missed; q.isIn(recalled[q.Cue]) {
				mark.Outcome = Recalled
			}
		}
		marks = append(marks, mark)
	}
	return marks
}

// isIn needs the whole answer, letter for letter. All but an edit's text must
// also fill its lines, or an output of "3" would be found almost anywhere.
func (q Question) isIn(text string) bool {
	if found := strings.Contains(text, q.Answer); !found || q.Kind == Replaced {
		return found
	}
	return regexp.MustCompile(`(?m)^[ \t]*` + regexp.QuoteMeta(q.Answer) + `[ \t\r]*$`).MatchString(text)
}

// isInAny needs the cue before the answer, since an answer is of no use if nothing says what it answers.
func (q Question) isInAny(passages []string) bool {
	for _, passage := range passages {
		if _, after, found := strings.Cut(passage, q.Cue); found && q.isIn(after) {
			return true
		}
	}
	return false
}

// passagesOf joins what belongs together: a call with its result, and a message to the model with its last words.
func passagesOf(context []provider.Message) (passages []string) {
	calls, lastWords := map[string]string{}, ""
	for _, m := range context {
		switch m.Role {
		case "assistant":
			lastWords = m.Text
			for _, call := range m.Calls {
				calls[call.ID] = subjectFirst(call.Arguments)
			}
		case "tool":
			passages = append(passages, calls[m.CallID]+m.Text)
		default:
			passages = append(passages, lastWords+"\n"+m.Text)
		}
	}
	return passages
}

// subjectFirst writes a call's values without JSON's escapes, and its path before them wherever it stood.
func subjectFirst(arguments string) string {
	return gjson.Get(arguments, "path").Str + "\n" + values(gjson.Parse(arguments))
}

func values(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.String() + "\n"
	}
	var text strings.Builder
	for _, inner := range value.ForEach {
		text.WriteString(values(inner))
	}
	return text.String()
}
