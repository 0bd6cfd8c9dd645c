package config

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"
)

// strictJSON rewrites what people type as JSON, line for line, and enforces the limits. It removes comments and
// trailing commas, adds a comma that a line's end lacks, and quotes bare words. So a value such as 75,000 or 0,5
// reaches its setting, which accepts or rejects it alone. The structure is left for the JSON library to check.
func strictJSON(text string) ([]byte, error) {
	w := jsonWriter{out: make([]byte, 0, len(text)), line: 1}
	for text != "" {
		first, size := utf8.DecodeRuneInString(text)
		switch {
		case unicode.IsSpace(first):
			w.skip(text[:size])
		case startsComment(text):
			if size = commentLength(text); size < 0 {
				return nil, &syntaxError{line: w.line, cause: "a comment has no closing */"}
			}
			w.skip(text[:size])
		case strings.ContainsRune("{}[]:,", first):
			w.punctuation(text[0])
		case closingQuotes(first) != "":
			content := text[size:]
			end := indexUnescaped(content, closingQuotes(first))
			if end < 0 {
				return nil, &syntaxError{line: w.line, cause: "a string has no closing quote"}
			}
			_, closing := utf8.DecodeRuneInString(content[end:])
			size += end + closing
			w.scalar(`"`+content[:end]+`"`, content[:end])
		default:
			word := bareWord(text, w.last == ':')
			size = len(word)
			w.scalar(word, word)
		}
		text = text[size:]

		if w.depth > maxDepth {
			return nil, tooDeep(w.line)
		}
		if w.values > maxValues {
			return nil, tooMany(w.line)
		}
	}
	return w.out, nil
}

// jsonWriter writes tokens, with the commas that JSON wants between them.
type jsonWriter struct {
	out                 []byte
	line, depth, values int
	// last is the latest punctuation, or a quote for a scalar. It stands on lastLine, and ends at lastEnd in out.
	last              byte
	lastLine, lastEnd int
}

// skip keeps only the line ends of a space or a comment.
func (w *jsonWriter) skip(text string) {
	lines := strings.Count(text, "\n")
	w.line += lines
	w.out = append(append(w.out, ' '), strings.Repeat("\n", lines)...)
}

func (w *jsonWriter) punctuation(c byte) {
	if w.last == ':' && (c == ',' || c == '}') {
		w.scalar(`""`, "")
	}
	switch c {
	case '{', '[':
		w.beginValue()
		w.depth++
	case '}', ']':
		w.depth--
	}
	if w.last == ',' && (c == '}' || c == ']' || c == ',') {
		w.out[w.lastEnd-1] = ' '
	}
	w.out = append(w.out, c)
	w.wrote(c)
}

// scalar writes literal if that is JSON, and otherwise content as a string.
func (w *jsonWriter) scalar(literal, content string) {
	w.beginValue()
	encoded := []byte(literal)
	if !json.Valid(encoded) {
		encoded, _ = json.Marshal(content) // a string always can be
	}
	w.out = append(w.out, encoded...)
	w.wrote('"')
}

func (w *jsonWriter) beginValue() {
	w.values++
	if afterValue := w.last == '"' || w.last == '}' || w.last == ']'; afterValue && w.line > w.lastLine {
		w.out = append(w.out, ',')
	}
}

func (w *jsonWriter) wrote(last byte) { w.last, w.lastLine, w.lastEnd = last, w.line, len(w.out) }

func startsComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "#")
}

// commentLength measures the comment that starts text. It is -1 for one that never ends.
func commentLength(text string) int {
	if rest, block := strings.CutPrefix(text, "/*"); block {
		if body, _, closed := strings.Cut(rest, "*/"); closed {
			return len(body) + len("/**/")
		}
		return -1
	}
	comment, _, _ := strings.Cut(text, "\n")
	return len(comment)
}

// closingQuotes lists what may end a string that begins with opening. It is empty if opening is no quote.
func closingQuotes(opening rune) string {
	switch opening {
	case '"':
		return `"`
	case '“', '”', '„':
		return `“”"`
	case '\'', '‘', '’':
		return "'‘’"
	default:
		return ""
	}
}

// indexUnescaped finds one of quotes in text's first line, or returns -1.
func indexUnescaped(text, quotes string) int {
	escaped := false
	for i, r := range text {
		if r == '\n' {
			break
		}
		if !escaped && strings.ContainsRune(quotes, r) {
			return i
		}
		escaped = !escaped && r == '\\'
	}
	return -1
}

// bareWord returns the unquoted key or value that starts text.
func bareWord(text string, afterColon bool) string {
	end, slashed := len(text), false
	for i, r := range text {
		stop := strings.ContainsRune("{}[]\"\n", r)
		switch {
		case r == ':':
			stop = !afterColon // as in ollama/qwen3:8b
		case r == ',':
			stop = !afterColon || !startsWithDigit(strings.TrimPrefix(text[i+1:], " ")) // no key starts with a digit
		case unicode.IsSpace(r):
			stop = stop || startsComment(text[i+utf8.RuneLen(r):])
		case r == '/' && !slashed:
			// A comment may touch true or 1, but openai/* is a pattern.
			stop, slashed = startsComment(text[i:]) && json.Valid([]byte(text[:i])), true
		}
		if stop {
			end = i
			break
		}
	}
	return strings.TrimRightFunc(text[:end], unicode.IsSpace)
}
