package hidden

import (
	"strings"
	"unicode/utf8"
)

// stretches collects what is hidden, in bytes and from left to right.
type stretches struct {
	bounds []int
	open   bool
}

// add joins the stretch before, unless that has been ended.
func (s *stretches) add(start, end int) {
	if s.open {
		s.bounds[len(s.bounds)-1] = end
	} else {
		s.bounds, s.open = append(s.bounds, start, end), true
	}
}

func (s *stretches) end() { s.open = false }

// last is where the newest stretch ends.
func (s *stretches) last() int {
	if len(s.bounds) == 0 {
		return 0
	}
	return s.bounds[len(s.bounds)-1]
}

// unitsByFirstByte is a character's length in UTF-16, by the high half of its first byte. A table spares wasm its slow jumps.
var unitsByFirstByte = [16]byte{1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 1, 1, 1, 2}

// in returns the spans of a Verdict on text.
func (s *stretches) in(text string) []int {
	read, units := 0, 0
	for i, bound := range s.bounds {
		const notASCII = 0x8080808080808080
		for read+8 <= bound && eightAt(text, read)&notASCII == 0 {
			read, units = read+8, units+8
		}
		for _, b := range []byte(text[read:bound]) {
			units += int(unitsByFirstByte[b>>4])
		}
		read, s.bounds[i] = bound, units
	}
	return s.bounds
}

// gap hides what lies at an offset between two words that were sent. In their request, sent lay between them.
func (s *stretches) gap(offset int, gap, sent string) {
	for gap != "" {
		if r, size := utf8.DecodeRuneInString(gap); classOf(r) <= space && strings.HasPrefix(sent, gap[:size]) {
			offset, gap, sent = offset+size, gap[size:], sent[size:]
		} else if r, size := utf8.DecodeLastRuneInString(gap); classOf(r) <= space && strings.HasSuffix(sent, gap[len(gap)-size:]) {
			gap, sent = gap[:len(gap)-size], sent[:len(sent)-size]
		} else {
			break
		}
	}
	s.end()
	// Of a long gap, the signs that happen to be near would say nothing.
	const longGap = 4096
	if len(gap) > longGap {
		s.add(offset, offset+len(gap))
		return
	}
	for i, r := range gap {
		class, end := classOf(r), i+1
		if r >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(gap[i:])
			end = i + size
		}
		switch {
		case class == space:
		case r == 0, class == sign && takeSign(&sent, gap[i:end], endsClause(gap[end:])):
			s.end()
		default:
			s.add(offset+i, offset+end)
		}
	}
}

// takeSign moves past the next such sign in sent, if that is near and plays the same part.
// So the full stop after a masked address does not stand for the dot within it.
func takeSign(sent *string, sign string, atEnd bool) bool {
	const nearBytes = 64
	at := strings.Index((*sent)[:min(len(*sent), nearBytes)], sign)
	if at < 0 || endsClause((*sent)[at+len(sign):]) != atEnd {
		return false
	}
	*sent = (*sent)[at+len(sign):]
	return true
}

func endsClause(rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	return rest == "" || next == 0 || classOf(next) == space
}
