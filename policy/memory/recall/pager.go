package recall

import (
	"strconv"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	pageTokens = 4000
	// pageBytes is more text than a page can show, so its end is always cut with care.
	pageBytes    = pageTokens*excerpt.MaxBytesPerToken + 2*excerpt.Reach
	partsPerPage = 32
	// imagesPerAnswer ends a page early, since an image costs as much as pages of text.
	imagesPerAnswer = 4
)

// pager is the task of a request to read one entry.
type pager struct {
	offset int

	part source
	// size is how much of the entry has gone by.
	size int
	// sections are the parts from offset on, as far as a page could reach.
	sections []section
	kept     int
	// filling says that the last section is of the open part.
	filling bool
}

type section struct {
	part source
	// The text starts at offset, and the part stops at end.
	offset, end int
	text        []byte
}

func (p *pager) open(from source) {
	p.part, p.size, p.filling = from, from.offset, false
	if from.offset >= p.offset {
		p.addSection(from.offset)
	}
}

func (p *pager) argument(_ transcript.Part, label string, _ int) { p.write([]byte(label)) }

func (p *pager) addSection(offset int) {
	// One section more than a page shows tells where the next page starts.
	if len(p.sections) <= partsPerPage {
		p.sections, p.filling = append(p.sections, section{part: p.part, offset: offset, end: offset}), true
	}
}

func (p *pager) write(piece []byte) {
	start := p.size
	if p.size += len(piece); p.size <= p.offset {
		return
	}
	if len(p.sections) == 0 {
		p.addSection(p.offset)
	}
	if p.filling {
		piece = piece[max(p.offset-start, 0):]
		piece = piece[:min(len(piece), pageBytes-p.kept)]
		p.kept += len(piece)
		last := &p.sections[len(p.sections)-1]
		last.text, last.end = append(last.text, piece...), p.size
	}
}

func (p *pager) answer() Answer {
	entry, size := "entry "+name(p.part.Entry), strconv.Itoa(p.size)
	if len(p.sections) == 0 {
		return Answer{Headline: "past the end of " + entry, Text: "Offset " + strconv.Itoa(p.offset) +
			" is past the text of " + entry + ", which ends at " + size + "."}
	}
	p.sections[0].skipBrokenCharacter()
	shown, next, more := p.fill()
	headline := entry + ", bytes " + strconv.Itoa(shown[0].offset) + " to " + strconv.Itoa(next) + " of " + size
	var images []Image
	for _, section := range shown {
		if section.part.Kind == transcript.Image {
			images = append(images, Image{Entry: section.part.Entry, Index: section.part.image})
		}
	}
	return Answer{Headline: headline, Images: images, Text: write(func(s *sheet) {
		s.say("From " + headline + shown[0].part.when() + ". " + historyNotice)
		for _, section := range shown {
			s.say(section.part.speaker())
			s.quote(excerpt.Valid(string(section.text)))
		}
		if more {
			s.say("To read on, repeat this call with offset " + strconv.Itoa(next) + ".")
		} else {
			s.say("End of the entry.")
		}
	})}
}

// fill returns what fits on the page, and the offset at which it ends.
func (p *pager) fill() (shown []section, next int, more bool) {
	room, images := pageTokens*excerpt.Token, 0
	for i, s := range p.sections {
		if s.part.Kind == transcript.Image {
			images++
		}
		room -= excerpt.Measure(s.part.speaker())
		text := validHead(string(s.text), room)
		room -= excerpt.Measure(excerpt.Valid(text))
		end := s.offset + len(text)
		if i == partsPerPage || images > imagesPerAnswer || text == "" && end < s.end {
			return shown, s.offset, true
		}
		s.text = s.text[:len(text)]
		if shown = append(shown, s); end < s.end {
			return shown, end, true
		}
	}
	return shown, p.size, false
}

// validHead is the start of text that costs at most limit once any broken characters are replaced.
func validHead(text string, limit excerpt.Cost) string {
	return excerpt.Head(text, excerpt.Largest(0, limit, func(raw excerpt.Cost) bool {
		return excerpt.Measure(excerpt.Valid(excerpt.Head(text, raw))) <= limit
	}))
}

// skipBrokenCharacter moves on from an offset that points into a character.
func (s *section) skipBrokenCharacter() {
	for i := 1; i < utf8.UTFMax && len(s.text) > 0 && !utf8.RuneStart(s.text[0]); i++ {
		s.text, s.offset = s.text[1:], s.offset+1
	}
}
