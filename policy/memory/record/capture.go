package record

import (
	"hash/crc32"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

// capture keeps both ends of a text of any length.
type capture struct {
	// limit is the number of bytes kept at each end.
	limit      int
	head, rest []byte
	chars      int
	// sum, with chars, tells equal texts of any length.
	sum uint32
}

// newCapture keeps whole any text that cost can pay for.
func newCapture(cost excerpt.Cost) *capture {
	return &capture{limit: cost.Tokens()*excerpt.MaxBytesPerToken + 2*excerpt.Reach}
}

func (c *capture) write(piece []byte) {
	for _, b := range piece {
		if utf8.RuneStart(b) {
			c.chars++
		}
	}
	c.sum = crc32.Update(c.sum, crc32.IEEETable, piece)
	room := min(c.limit-len(c.head), len(piece))
	c.head = append(c.head, piece[:room]...)
	c.rest = append(c.rest, piece[room:]...)
	if len(c.rest) > 2*c.limit {
		c.rest = append(c.rest[:0], c.rest[len(c.rest)-c.limit:]...)
	}
}

// abridged is the text, with an ellipsis for any middle that was not kept.
func (c *capture) abridged() string {
	head, tail, whole := c.ends()
	if whole {
		return head
	}
	return head + "…" + tail
}

// ends returns the text's start and end. If it is whole, both are all of it.
func (c *capture) ends() (head, tail string, whole bool) {
	if len(c.rest) == 0 {
		text := excerpt.Valid(string(c.head))
		return text, text, true
	}
	text := string(c.head) + string(c.rest)
	// The margin drops any character that the limit went through.
	head, tail = text[:c.limit], text[len(text)-c.limit:]
	head, tail = head[:excerpt.CutBefore(head, c.limit-utf8.UTFMax)], tail[excerpt.CutAfter(tail, utf8.UTFMax):]
	return excerpt.Valid(head), excerpt.Valid(tail), false
}
