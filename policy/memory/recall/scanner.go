package recall

import (
	"math/bits"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

// Sizes in bytes.
const (
	// passageSpan is how far after a passage's first match its last may end.
	passageSpan = 300
	// An excerpt shows more after a match than before it, since values follow their names.
	textBefore, textAfter = 120, 240

	lookahead  = textAfter + excerpt.Reach
	lookbehind = passageSpan + maxQueryChars*utf8.UTFMax + textBefore + excerpt.Reach
	batchSize  = 16 << 10
)

// evidence is what a stretch of text has of a query.
type evidence struct {
	// found are the terms in it, and whole those that were not just part of a longer word.
	found, whole termSet
	// sameCase says that it has the phrase letter for letter.
	sameCase bool
}

// passage is a run of matches that lie close together. Its offsets are within the entry.
type passage struct {
	evidence
	start, firstEnd, end int
}

// scanner finds the passages in one part after another, through a sliding window.
type scanner struct {
	terms   []string
	matcher *matcher
	// report is given each passage, while the text around it is still in the window.
	report func(passage)

	window []byte
	// base is the window's offset within the entry, and at is how much of the window was scanned.
	base, at int
	state    state
	// current is empty between passages.
	current passage
}

func (s *scanner) begin(offset int) {
	s.window, s.base, s.at, s.state = s.window[:0], offset, 0, 0
}

func (s *scanner) write(piece []byte) {
	s.window = append(s.window, piece...)
	if len(s.window)-s.at < batchSize {
		return
	}
	s.scan(len(s.window) - lookahead)
	if s.base+s.at > s.current.firstEnd+passageSpan {
		s.endPassage()
	}
	passed := s.at - lookbehind
	s.window = append(s.window[:0], s.window[passed:]...)
	s.base, s.at = s.base+passed, lookbehind
}

// flush ends the part.
func (s *scanner) flush() {
	s.scan(len(s.window))
	s.endPassage()
}

func (s *scanner) scan(limit int) {
	for s.at < limit {
		var ended termSet
		if s.state, s.at, ended = s.matcher.advance(s.state, s.window, s.at, limit); ended != 0 {
			s.note(ended)
		}
	}
}

// note adds the terms that end at the scanner's position to the passage.
func (s *scanner) note(ended termSet) {
	p, end := &s.current, s.base+s.at
	if p.found == 0 || end > p.firstEnd+passageSpan {
		s.endPassage()
		p.start, p.firstEnd = end, end
	}
	p.end = end
	if text := s.terms[0]; ended&phrase != 0 && !p.sameCase && s.at >= len(text) {
		p.sameCase = string(s.window[s.at-len(text):s.at]) == text
	}
	if ended &^= p.whole; ended == 0 {
		return
	}
	endsWord := !insideWord(s.window, s.at)
	if !endsWord {
		ended &^= p.found
	}
	p.found |= ended
	for ; ended != 0; ended &= ended - 1 {
		i := bits.TrailingZeros64(uint64(ended))
		// This is a little off if the match differs from the term in white space or in the width of a letter.
		start := max(s.at-len(s.terms[i]), 0)
		p.start = min(p.start, s.base+start)
		if endsWord && !insideWord(s.window, start) {
			p.whole |= 1 << i
		}
	}
}

func (s *scanner) endPassage() {
	if s.current.found != 0 {
		s.report(s.current)
		s.current = passage{}
	}
}

// snippet is the text around a passage, with a margin for cutting it cleanly.
type snippet struct {
	text string
	// offset is the text's within the entry. The excerpt is about text[from:to].
	offset, from, to int
}

func (s *scanner) snippet(p passage) snippet {
	from, to := p.start-s.base-textBefore, p.end-s.base+textAfter
	low, high := max(from-excerpt.Reach, 0), min(to+excerpt.Reach, len(s.window))
	return snippet{text: string(s.window[low:high]), offset: s.base + low, from: from - low, to: to - low}
}

// excerpt returns the text to show, with an ellipsis where it is cut, and its offset.
func (s snippet) excerpt() (text string, offset int) {
	from, to := excerpt.CutAfter(s.text, s.from), excerpt.CutBefore(s.text, s.to)
	text = excerpt.Valid(s.text[from:to])
	if from > 0 {
		text = "…" + text
	}
	if to < len(s.text) {
		text += "…"
	}
	return text, s.offset + from
}
