package record

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A stem is the start of a word, so that its endings do not count: five Latin letters, or four Cyrillic ones.
const minStemLetters, stemBytes, wideStemBytes = 3, 5, 8

// word is a run of letters and digits in lower case. In a script without spaces it is a whole phrase.
type word struct {
	text     string
	unspaced bool
	// opensClause and opensSentence say what punctuation came before it.
	opensClause, opensSentence bool
}

func isUnspaced(r rune) bool {
	// Korean has spaces, but its particles are joined to the word.
	return r >= 0x3040 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7A3
}

func isInWord(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r >= utf8.RuneSelf && unicode.IsLetter(r)
}

func wordsOf(text string) iter.Seq[word] {
	text = strings.ToLower(text) + "\n"
	return func(yield func(word) bool) {
		next, start := word{opensClause: true, opensSentence: true}, -1
		for i, r := range text {
			inWord := isInWord(r)
			if start >= 0 && (!inWord || isUnspaced(r) != next.unspaced) {
				if next.text = text[start:i]; !yield(next) {
					return
				}
				next, start = word{}, -1
			}
			switch {
			case inWord && start < 0:
				start, next.unspaced = i, isUnspaced(r)
			case inWord, r == ' ':
			case strings.ContainsRune("\n。！？", r), strings.ContainsRune(".!?", r) && text[i+1] == ' ':
				next.opensClause, next.opensSentence = true, true
			case strings.ContainsRune(",;:(，；：、—", r):
				next.opensClause = true
			}
		}
	}
}

// addStems adds what the word has in common with other forms of it. A phrase gives each pair of its characters.
func (w word) addStems(stems []string) []string {
	if w.unspaced {
		const size, katakana = 3, "\u30A0"
		for i := 0; i+2*size <= len(w.text); i += size {
			// Hiragana spells endings and particles.
			if first, second := w.text[i:i+size], w.text[i+size:i+2*size]; first >= katakana && second >= katakana {
				stems = append(stems, w.text[i:i+2*size])
			}
		}
		return stems
	}
	stem, size := w.text, stemBytes
	if stem[0] < utf8.RuneSelf {
		for _, ending := range []string{"s", "ing", "ed", "e"} {
			if len(stem)-len(ending) >= minStemLetters {
				stem = strings.TrimSuffix(stem, ending)
			}
		}
	} else {
		size = wideStemBytes
	}
	if isDigit(stem[0]) || utf8.RuneCountInString(stem) < minStemLetters {
		return stems
	}
	return append(stems, stem[:min(len(stem), size)])
}
