package hidden

import (
	"strings"
	"unicode/utf16"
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

// in returns the spans of a Verdict on text.
func (s *stretches) in(text string) []int {
	read, units := 0, 0
	for i, bound := range s.bounds {
		for _, r := range text[read:bound] {
			units += utf16.RuneLen(r)
		}
		read, s.bounds[i] = bound, units
	}
	return s.bounds
}

// spans hides the words that have no partner, and the signs around them that were not sent.
func (a *alignment) spans() []int {
	var hidden stretches
	from, sentFrom := int32(0), int32(0)
	for i, partner := range a.partners {
		if partner == 0 {
			continue
		}
		w, sent := a.stored.words[i], a.sent.words[partner]
		if gap, sentGap := a.stored.string[from:w.start], a.sent.string[sentFrom:sent.start]; gap != sentGap {
			hidden.gap(int(from), gap, sentGap)
		}
		from, sentFrom = w.end, sent.end
	}
	hidden.gap(int(from), a.stored.string[from:], a.sent.string[sentFrom:])
	return hidden.in(a.stored.string)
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
