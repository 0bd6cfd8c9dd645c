package config

import (
	"fmt"
	"strings"
)

// These are far above maxDepth because they also count text that only looks like nesting.
const (
	maxOpenBrackets = 1000
	maxIndentation  = 300
)

// maxTagDirectiveBytes bounds %TAG lines: the library compares each with all the others, and copies one into each value
// that uses it.
const maxTagDirectiveBytes = 200

// guardYAML bounds the size and depth of YAML before it is parsed. The library builds any number of values, and
// recurses for 20,000 levels, which is more than a JavaScript engine's stack holds. Only a parser can tell
// structure from text, so these counts err on the high side.
func guardYAML(text string) error {
	var (
		brackets                     bracketCounter
		line, values, directiveBytes int
	)
	for content := range strings.Lines(text) {
		line++
		values += countValues(content)
		directiveBytes += tagDirectiveBytes(content)
		switch {
		case directiveBytes > maxTagDirectiveBytes:
			return &syntaxError{line: line, cause: fmt.Sprintf("%%TAG directives are over the limit of %d bytes", maxTagDirectiveBytes)}
		case values > maxValues:
			return tooMany(line)
		case brackets.deepestIn(content) > maxOpenBrackets:
			return &syntaxError{line: line, cause: fmt.Sprintf("more brackets are open than the limit of %d", maxOpenBrackets)}
		case indentation(content) > maxIndentation:
			return &syntaxError{line: line, cause: fmt.Sprintf("the indentation is over the limit of %d columns", maxIndentation)}
		}
	}
	return nil
}

// countValues counts the marks that announce a key or a value.
func countValues(line string) int {
	values := 0
	for i := range len(line) {
		switch line[i] {
		case ',', '[', '{':
			values++
		case '-', '?', ':':
			// Any byte outside ASCII may begin one of YAML's other line breaks.
			if i+1 == len(line) || line[i+1] <= ' ' || line[i+1] > '~' {
				values++
				if line[i] == ':' {
					values++
				}
			}
		}
	}
	return values
}

// indentation includes the marks that open a level on the same line, as in "- - item", but not a rule of dashes.
func indentation(line string) int {
	deepest := 0
	for part := range strings.FieldsFuncSeq(line, isOtherLineBreak) {
		prefix := part[:len(part)-len(strings.TrimLeft(part, " \t-?:\ufeff"))]
		deepest = max(deepest, strings.LastIndexAny(prefix, " \t")+1)
	}
	return deepest
}

func tagDirectiveBytes(line string) int {
	size := 0
	for part := range strings.FieldsFuncSeq(line, isOtherLineBreak) {
		if strings.HasPrefix(strings.TrimLeft(part, "\ufeff"), "%TAG") {
			size += len(part)
		}
	}
	return size
}

func isOtherLineBreak(r rune) bool { return r == '\u0085' || r == '\u2028' || r == '\u2029' }

// bracketCounter counts the brackets that are not surely closed.
type bracketCounter struct {
	open int
	// closable is how many of them came after the last mark that might begin a string, a comment or a tag.
	// Behind such a mark, a closing bracket may be only text.
	closable int
}

// deepestIn reads the next line, and returns the most brackets that were open in it.
func (b *bracketCounter) deepestIn(line string) int {
	deepest := b.open
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '[', '{':
			b.open++
			b.closable++
			deepest = max(deepest, b.open)
		case ']', '}':
			if b.closable > 0 {
				b.open--
				b.closable--
			}
		case '"', '\'', '#', '!':
			if end := endOfSimpleString(line, i); end > 0 {
				i = end
			} else {
				b.closable = 0
			}
		}
	}
	return deepest
}

// endOfSimpleString returns the index of the quote that closes the one at start. It returns 0 unless, inside
// brackets, that is surely a whole string that holds no bracket: the usual ["a", "b"] must not count as open.
func endOfSimpleString(line string, start int) int {
	quote, before := line[start], strings.TrimRight(line[:start], " ")
	startsValue := before != "" && strings.IndexByte("[{,", before[len(before)-1]) >= 0 ||
		strings.HasSuffix(before, ":") && len(before) < start
	if quote == '#' || quote == '!' || !startsValue {
		return 0
	}
	end := start + 1 + strings.IndexAny(line[start+1:], `[]{}\'"`)
	if end == start || line[end] != quote {
		return 0
	}
	return end
}
