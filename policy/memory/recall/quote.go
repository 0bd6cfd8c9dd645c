package recall

import (
	"math"
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
)

const (
	tailBytes = 1 << 10
	// cutCost covers the line that marks a cut.
	cutCost = 30 * excerpt.Token
	// unaffordable is the cost of a text that was not kept whole.
	unaffordable excerpt.Cost = math.MaxInt32 / 1024
)

// quote keeps the start and the end of a text of any length.
type quote struct {
	// limit is the most bytes in head. The text starts at offset within its entry, and has size bytes.
	limit, offset, size int
	// tail is empty while head holds it all.
	head, tail []byte
}

// newQuote keeps enough to show the text at any cost up to most.
func newQuote(offset int, most excerpt.Cost) *quote {
	return &quote{offset: offset, limit: most.Tokens()*excerpt.MaxBytesPerToken + 2*excerpt.Reach}
}

func (q *quote) write(piece []byte) {
	q.size += len(piece)
	room := min(q.limit-len(q.head), len(piece))
	q.head = append(q.head, piece[:room]...)
	if room == len(piece) {
		return
	}
	if q.tail == nil {
		q.tail = append(q.tail, lastBytes(q.head)...)
	}
	q.tail = append(q.tail, lastBytes(piece[room:])...)
	q.tail = append(q.tail[:0], lastBytes(q.tail)...)
}

func lastBytes(text []byte) []byte { return text[max(len(text)-tailBytes, 0):] }

func (q *quote) isWhole() bool { return len(q.head) == q.size }

func (q *quote) cost() excerpt.Cost {
	if !q.isWhole() {
		return unaffordable
	}
	return excerpt.Measure(excerpt.Valid(string(q.head)))
}

// show writes label and then the text, which with any note of a cut costs at most limit+cutCost.
// It reports whether the text was whole. A command's verdict comes last, so a cut spares the end too.
func (q *quote) show(s *sheet, label string, limit excerpt.Cost) bool {
	text := excerpt.Valid(string(q.head))
	if q.cost() <= limit+cutCost {
		s.quote(label + text)
		return true
	}
	end := text
	if !q.isWhole() {
		end = string(q.tail)
		end = excerpt.Valid(end[excerpt.CutAfter(end, 1):])
	}
	tail := excerpt.Tail(end, limit/4)
	head := excerpt.Head(text, limit-excerpt.Measure(tail))
	s.quote(label + head)
	s.say(count(max(q.size-len(head)-len(tail), 1), "byte", "bytes") + " cut at offset " + strconv.Itoa(q.offset+len(head)))
	s.quote(tail)
	return false
}
