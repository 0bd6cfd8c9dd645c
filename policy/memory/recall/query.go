package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

// termSet has a bit for each of a query's terms.
type termSet uint64

const (
	maxTerms = 64
	// maxQueryChars bounds the size of the matcher.
	maxQueryChars = 500
	// phrase is the first term: the whole query.
	phrase termSet = 1
)

// query is what to look for. Identifiers and paths are never taken apart, so they match exactly.
type query struct {
	// whole is the query as written. If it is shortened, the terms come from its start only.
	whole     string
	shortened bool
	terms     []string
	// words are the terms that the model wrote, as against those derived from them.
	words termSet
}

func oneSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

// parseQuery reads text whose words are parted by single spaces.
func parseQuery(text string) query {
	text = unquote(excerpt.Valid(text))
	q := query{whole: text}
	if q.shortened = utf8.RuneCountInString(text) > maxQueryChars; q.shortened {
		text = strings.TrimSpace(string([]rune(text)[:maxQueryChars]))
	}
	q.terms = []string{text}
	var derived []string
	for word := range strings.FieldsSeq(text) {
		word = trimPunctuation(word)
		q.words |= q.add(word)
		derived = append(derived, splitUnspaced(word)...)
	}
	for _, term := range derived {
		q.add(term)
	}
	return q
}

// add returns the term's bit, if there is room for it.
func (q *query) add(term string) termSet {
	i := slices.IndexFunc(q.terms, func(known string) bool { return strings.EqualFold(known, term) })
	if i < 0 {
		if term == "" || len(q.terms) == maxTerms {
			return 0
		}
		i = len(q.terms)
		q.terms = append(q.terms, term)
	}
	return 1 << i
}

// unquote removes the quotation marks in which models like to put a phrase.
func unquote(text string) string {
	for _, mark := range []string{`"`, "'", "`"} {
		if len(text) > 2 && strings.HasPrefix(text, mark) && strings.HasSuffix(text, mark) && strings.Count(text, mark) == 2 {
			if inner := strings.TrimSpace(text[1 : len(text)-1]); inner != "" {
				return inner
			}
		}
	}
	return text
}

// trimPunctuation removes what belongs to the sentence and leaves "--force" and ".env" alone.
func trimPunctuation(word string) string {
	const around = "\"'`()[]{},;“”‘’«»「」（），、"
	return strings.TrimRight(strings.TrimLeft(word, around+"¿¡"), around+".:!?。：！？")
}

// splitUnspaced guesses at the words in a script that is written without
// spaces: each pair of neighbouring characters, and any other words among them.
func splitUnspaced(text string) []string {
	if !strings.ContainsFunc(text, isUnspaced) {
		return nil
	}
	var terms []string
	for other := range strings.FieldsFuncSeq(text, isUnspaced) {
		terms = append(terms, trimPunctuation(other))
	}
	var previous rune
	for _, r := range text {
		if isUnspaced(previous) && isUnspaced(r) {
			terms = append(terms, string([]rune{previous, r}))
		}
		previous = r
	}
	return terms
}

func isUnspaced(r rune) bool {
	return r >= 0x0E00 && r <= 0x0EFF || // Thai and Lao
		r >= 0x1000 && r <= 0x109F || // Myanmar
		r >= 0x1780 && r <= 0x17FF || // Khmer
		r >= 0x3040 && r <= 0x30FF || // kana
		r >= 0x3400 && r <= 0x9FFF || r >= 0x20000 && r <= 0x3FFFF // Han
}

// insideWord reports whether there is a word's character on both sides of text[at].
func insideWord(text []byte, at int) bool {
	if at <= 0 || at >= len(text) {
		return false
	}
	before, after := rune(text[at-1]), rune(text[at])
	if before|after >= utf8.RuneSelf {
		before, _ = utf8.DecodeLastRune(text[:at])
		after, _ = utf8.DecodeRune(text[at:])
	}
	return isWordChar(after) && isWordChar(before)
}

func isWordChar(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_'
	}
	return !isUnspaced(r) && unicode.IsLetter(r)
}
