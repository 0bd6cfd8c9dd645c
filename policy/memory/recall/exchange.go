package recall

import (
	"bytes"
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	maxArguments = 32
	// briefCost is what is shown of a call beside a match in its output.
	briefCost = 100 * excerpt.Token
)

// exchange is a tool's call with its output. A search finds and shows the two as one.
type exchange struct {
	call source
	// brief is the call's text, as far as it is shown beside a match.
	brief *quote
	// arguments are kept only for a call that the query names. There are more if cut is set.
	arguments []argument
	cut       bool
	// subject is the argument that the query names in full, such as a command or a path, if there is one.
	subject *quote

	// output has no Kind if the call never ran. printed is kept only if the call matched.
	output  source
	printed *quote
}

type argument struct {
	key  string
	json bool
	text *quote
}

// isOldText knows the spellings of Pi's edit tool and of others: oldText, edits.0.oldText, old_string.
func (a argument) isOldText() bool { return strings.HasPrefix(a.lastKey(), "old") }

func (a argument) lastKey() string {
	return strings.ToLower(a.key[strings.LastIndexByte(a.key, '.')+1:])
}

// isNamedBy reports whether the query is the whole argument, or another spelling of the same path.
func (a argument) isNamedBy(query string) bool {
	const longestPrefix = 256
	key := a.lastKey()
	if a.json || a.isOldText() || strings.HasPrefix(key, "new") || !a.text.isWhole() || a.text.size > 4*len(query)+longestPrefix {
		return false
	}
	value := oneSpaced(string(a.text.head))
	if !strings.Contains(key, "path") && !strings.Contains(key, "file") {
		return strings.EqualFold(value, query)
	}
	clean := func(path string) string { return strings.TrimPrefix(strings.ReplaceAll(path, `\`, "/"), "./") }
	value, query = clean(value), clean(query)
	isAbsolute := strings.HasPrefix(query, "/") || strings.Index(query, ":/") == 1
	return strings.EqualFold(value, query) || strings.HasSuffix(value, "/"+query) ||
		isAbsolute && value != "" && strings.HasSuffix(query, "/"+value)
}

func newExchange(call source) *exchange {
	return &exchange{call: call, brief: newQuote(call.offset, briefCost)}
}

func (e *exchange) addArgument(part transcript.Part, label string, offset int) {
	e.brief.write([]byte(label))
	// All arguments together keep at most twice what an answer can show.
	room := answerCost
	for _, a := range e.arguments {
		room -= excerpt.Cost(len(a.text.head)/excerpt.MaxBytesPerToken) * excerpt.Token / 2
	}
	if e.cut = e.cut || len(e.arguments) == maxArguments; !e.cut {
		e.arguments = append(e.arguments, argument{key: part.Key, json: part.JSON, text: newQuote(offset, max(room, briefCost))})
	}
}

func (e *exchange) writeCall(piece []byte) {
	e.brief.write(piece)
	if len(e.arguments) > 0 && !e.cut {
		e.arguments[len(e.arguments)-1].text.write(piece)
	}
}

// endCall finds the subject, if the query names one.
func (e *exchange) endCall(query string) {
	if i := slices.IndexFunc(e.arguments, func(a argument) bool { return a.isNamedBy(query) }); i >= 0 {
		e.subject = e.arguments[i].text
	} else {
		e.arguments = nil
	}
}

func (e *exchange) isEdit() bool { return slices.ContainsFunc(e.arguments, argument.isOldText) }

func (e *exchange) worked() bool { return e.printed != nil && !e.output.Failed }

// repeats reports whether e is the same call as other, with the same output.
func (e *exchange) repeats(other *exchange) bool {
	same := func(a, b *quote) bool {
		return a != nil && b != nil && a.isWhole() && b.isWhole() && bytes.Equal(a.head, b.head)
	}
	return same(e.printed, other.printed) && e.call.Name == other.call.Name && e.output.Failed == other.output.Failed &&
		!e.cut && !other.cut &&
		slices.EqualFunc(e.arguments, other.arguments, func(a, b argument) bool { return a.key == b.key && same(a.text, b.text) })
}
