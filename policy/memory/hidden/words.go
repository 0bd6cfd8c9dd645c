package hidden

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is what a character is to a word.
type class uint8

const (
	sign class = iota
	space
	letter
	// alone is a word by itself: a Separator, or a character of a script without spaces.
	alone
)

// byteClasses are those of ASCII. Any other byte is alone here, which means that it needs a closer look.
var byteClasses = func() (classes [256]class) {
	for r := range rune(len(classes)) {
		switch {
		case r == 0, r >= utf8.RuneSelf:
			classes[r] = alone
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			classes[r] = letter
		case unicode.IsSpace(r):
			classes[r] = space
		}
	}
	return classes
}()

// classOf takes the common scripts by their blocks, since Unicode's tables are slow in wasm.
func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		return byteClasses[r]
	case 0x0E00 <= r && r < 0x0F00, 0x3040 <= r && r < 0xA000: // Thai and Lao; kana and Han
		return alone
	case 0xC0 <= r && r < 0x600, unicode.IsLetter(r), unicode.IsNumber(r), unicode.IsMark(r):
		return letter
	case unicode.IsSpace(r):
		return space
	default:
		return sign
	}
}

type word struct {
	start, end int
	hash       uint64
}

// FNV-1a.
const hashStart, hashPrime = 14695981039346656037, 1099511628211

// separatorHash is what wordAfter makes of a Separator.
const separatorHash = hashStart * hashPrime % (1 << 64)

// wordAfter finds the next word from i on. At the text's end it is an empty one, which counts as a Separator.
func wordAfter(s string, i int) word {
	// The rest of a longer sign is not valid text, and so is skipped as a sign too.
	for ; i < len(s); i++ {
		start, hash := i, uint64(hashStart)
		// Jumps are dear in wasm, so the usual word takes a loop with one test.
		for ; i < len(s) && byteClasses[s[i]] == letter; i++ {
			hash = (hash ^ uint64(s[i])) * hashPrime
		}
		if i < len(s) && byteClasses[s[i]] == alone {
			i, hash = readOn(s, start, i, hash)
		}
		if i > start {
			return word{start, i, hash}
		}
	}
	return word{len(s), len(s), separatorHash}
}

func wordsOf(s string) (words []word) {
	for w := wordAfter(s, 0); w.start < len(s); w = wordAfter(s, w.end) {
		words = append(words, w)
	}
	return words
}

// readOn takes a word that is not plain ASCII from i to its end.
func readOn(s string, start, i int, hash uint64) (int, uint64) {
	for class := letter; class == letter && i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		if class = classOf(r); class == letter || (class == alone && i == start) {
			hash, i = (hash^uint64(r))*hashPrime, i+size
		}
	}
	return i, hash
}

// holdsWhole says that part is in whole, and is not just the middle of longer words.
func holdsWhole(whole, part string) bool {
	at := strings.Index(whole, part)
	return at >= 0 && part != "" && !splitsWord(whole, at) && !splitsWord(whole, at+len(part))
}

// eightAt reads eight bytes, which spares wasm seven of its slow jumps.
func eightAt(s string, at int) uint64 {
	s = s[at : at+8]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 | uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
