package hidden

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// leastKey is the length from which a word with a digit may be a key.
const leastKey = 8

// joiners are the signs that a key may hold, from all to none. A model may quote it
// with less around it than it was given, or with more.
var joiners = []string{"!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~", "-+/.", "-", ""}

// Keys hides each word of a summary that looks like a key, is in private, and is not in public.
func Keys(summary, private, public string) Verdict {
	var found [][2]int
	judged := map[string]bool{}
	for _, signs := range joiners {
		from := 0
		for piece := range strings.FieldsFuncSeq(summary, func(r rune) bool { return classOf(r) != letter && !strings.ContainsRune(signs, r) }) {
			word := strings.Trim(piece, signs)
			start := from + strings.Index(summary[from:], word)
			from = start + len(word)
			if utf8.RuneCountInString(word) < leastKey || !strings.ContainsFunc(word, unicode.IsDigit) {
				continue
			}
			if _, known := judged[word]; !known {
				judged[word] = strings.Contains(private, word) && !strings.Contains(public, word)
			}
			if judged[word] {
				found = append(found, [2]int{start, from})
			}
		}
	}
	slices.SortFunc(found, func(a, b [2]int) int { return a[0] - b[0] })
	var hidden stretches
	for _, at := range found {
		if at[0] > hidden.last() {
			hidden.end()
		}
		hidden.add(at[0], max(at[1], hidden.last()))
	}
	return Verdict{Spans: hidden.in(summary)}
}
