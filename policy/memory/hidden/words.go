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

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(len(classes)) {
		switch {
		case r == 0:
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
		return asciiClasses[r]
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
	start, end int32
	hash       uint64
}

// text has its words listed, with an empty one at each end that counts as a Separator.
type text struct {
	string
	words []word
}

// FNV-1a.
const hashStart, hashPrime = 14695981039346656037, 1099511628211

// separatorHash is what the loop in split makes of a Separator.
const separatorHash = hashStart * hashPrime % (1 << 64)

func split(s string) *text {
	const usualWordBytes = 5
	words := append(make([]word, 0, len(s)/usualWordBytes+2), word{hash: separatorHash})
	for i := 0; i < len(s); {
		start, hash := i, uint64(hashStart)
		for i < len(s) {
			for ; i < len(s) && s[i] < utf8.RuneSelf && asciiClasses[s[i]] == letter; i++ {
				hash = (hash ^ uint64(s[i])) * hashPrime
			}
			if i == len(s) || (s[i] < utf8.RuneSelf && s[i] != 0) {
				break
			}
			r, size := utf8.DecodeRuneInString(s[i:])
			class := classOf(r)
			if class == letter || (class == alone && i == start) {
				hash, i = (hash^uint64(r))*hashPrime, i+size
			}
			if class != letter {
				break
			}
		}
		if i > start {
			words = append(words, word{int32(start), int32(i), hash})
		} else {
			// The rest of a longer character is not valid text, and so is skipped as a sign too.
			i++
		}
	}
	return &text{s, append(words, word{int32(len(s)), int32(len(s)), separatorHash})}
}

// holdsWhole says that part is in whole, and is not just the middle of longer words.
func holdsWhole(whole, part string) bool {
	before, after, found := strings.Cut(whole, part)
	return found && part != "" && !inWord(before, part) && !inWord(part, after)
}

func inWord(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	next, _ := utf8.DecodeRuneInString(right)
	return classOf(last) == letter && classOf(next) == letter
}
