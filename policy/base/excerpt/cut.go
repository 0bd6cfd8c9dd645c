package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reach is how many bytes a cut may move to keep an emoji or a combining sequence whole.
const Reach = 64

// Head is the longest start of text that costs at most limit.
func Head(text string, limit Cost) string {
	for i := range len(text) {
		if limit -= byteCost(text[i]); limit < 0 {
			return text[:CutBefore(text, i)]
		}
	}
	return text
}

// Tail is the longest end of text that costs at most limit.
func Tail(text string, limit Cost) string {
	for i := len(text) - 1; i >= 0; i-- {
		if limit -= byteCost(text[i]); limit < 0 {
			return text[CutAfter(text, i+1):]
		}
	}
	return text
}

// Line is text as valid UTF-8 on one line that costs at most limit, ending in an ellipsis if it was cut.
func Line(text string, limit Cost) string {
	const ellipsis = "…"
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	line := strings.Join(strings.FieldsFunc(Valid(text), isGap), " ")
	if Measure(line) <= limit {
		return line
	}
	return Head(line, limit-Measure(ellipsis)) + ellipsis
}

// Valid replaces whatever is not UTF-8.
func Valid(text string) string {
	if utf8.ValidString(text) { // several times faster than finding nothing to replace
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// CutBefore is the nearest place to cut text at or before the byte offset at.
func CutBefore(text string, at int) int { return nearestCut(text, at, -1) }

// CutAfter is the nearest place to cut text at or after the byte offset at.
func CutAfter(text string, at int) int { return nearestCut(text, at, +1) }

func nearestCut(text string, at, step int) int {
	fallback := -1
	for i := at; i != at+step*Reach; i += step {
		if i <= 0 || i >= len(text) {
			return min(max(i, 0), len(text))
		}
		if !utf8.RuneStart(text[i]) {
			continue
		}
		if !joined(text[:i], text[i:]) {
			return i
		}
		if fallback < 0 {
			fallback = i
		}
	}
	if fallback < 0 {
		return at
	}
	return fallback
}

// joined reports whether a reader sees one character across the border. It
// covers the common cases of Unicode's grapheme rules without their tables.
func joined(before, after string) bool {
	const zeroWidthJoiner = '\u200D'
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case last == zeroWidthJoiner, next == zeroWidthJoiner:
		return true
	case next < utf8.RuneSelf:
		return last == '\r' && next == '\n'
	case isFlagLetter(next):
		return (len(before)-len(strings.TrimRightFunc(before, isFlagLetter)))/utf8.UTFMax%2 == 1
	default:
		return unicode.Is(unicode.M, next) || isSkinTone(next) || isEmojiTag(next)
	}
}

func isFlagLetter(r rune) bool { return r >= 0x1F1E6 && r <= 0x1F1FF }
func isSkinTone(r rune) bool   { return r >= 0x1F3FB && r <= 0x1F3FF }
func isEmojiTag(r rune) bool   { return r >= 0xE0020 && r <= 0xE007F }
