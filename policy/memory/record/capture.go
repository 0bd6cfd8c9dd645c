package record

import (
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

// unaffordable is the cost of a text that was too long to keep whole.
const unaffordable = maxBudgetTokens*excerpt.Token + 1

// text is what was kept of a text of any length. If it is whole, head and tail are both all of it.
type text struct {
	head, tail string
	chars      int
	// cost is that of quoting it whole.
	cost excerpt.Cost
}

func wholeText(s string) text {
	return text{head: s, tail: s, chars: utf8.RuneCountInString(s), cost: quoteCost(s)}
}

func (t text) isWhole() bool { return t.cost < unaffordable }

// abridged is the text, with an ellipsis for any middle that was not kept.
func (t text) abridged() string {
	if t.isWhole() {
		return t.head
	}
	return t.head + "\n…\n" + t.tail
}

// ends keeps no more of each end than limit pays for.
func (t text) ends(limit excerpt.Cost) text {
	if t.cost <= 2*limit {
		return t
	}
	return text{head: strings.Clone(excerpt.Head(t.head, limit)), tail: strings.Clone(excerpt.Tail(t.tail, limit)), chars: t.chars, cost: unaffordable}
}

// capture keeps both ends of a text that arrives in pieces.
type capture struct {
	// limit is the number of bytes kept at each end.
	limit      int
	head, rest []byte
	// skipped counts the characters between the two.
	skipped int
}

func (c *capture) reset() { c.head, c.rest, c.skipped = c.head[:0], c.rest[:0], 0 }

func (c *capture) write(piece []byte) {
	room := min(c.limit-len(c.head), len(piece))
	c.head = append(c.head, piece[:room]...)
	c.rest = append(c.rest, piece[room:]...)
	if extra := len(c.rest) - c.limit; extra > c.limit {
		c.skipped += characters(c.rest[:extra])
		c.rest = append(c.rest[:0], c.rest[extra:]...)
	}
}

// characters also counts rightly a run of bytes that starts or ends within one.
func characters(run []byte) (count int) {
	for _, b := range run {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

func (c *capture) text() text {
	if len(c.rest) == 0 {
		return wholeText(excerpt.Valid(string(c.head)))
	}
	all := string(c.head) + string(c.rest)
	// The margin drops any character that the limit went through.
	head, tail := all[:c.limit], all[len(all)-c.limit:]
	head, tail = head[:excerpt.CutBefore(head, c.limit-utf8.UTFMax)], tail[excerpt.CutAfter(tail, utf8.UTFMax):]
	return text{head: excerpt.Valid(head), tail: excerpt.Valid(tail), chars: characters(c.head) + c.skipped + characters(c.rest), cost: unaffordable}
}
