package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

// passage is something of which a record can show less or more.
type passage struct {
	// least and whole are the costs of its shortest and its fullest form.
	least, whole excerpt.Cost
	// indivisible says that there is no form between the two.
	indivisible bool
	// write shows the fullest form that costs at most room.
	write func(p *page, room excerpt.Cost)
	// needs are the passages without which it would mislead.
	needs []*passage
	// id, if set, is named when the passage is left out.
	id string

	// room is what the budget has granted it. At 0 it is left out.
	room excerpt.Cost
}

func (s *passage) isShown() bool { return s != nil && s.room > 0 }

func (s *passage) isWhole() bool { return s.room >= s.whole }

func (p *page) show(passages ...*passage) {
	for _, s := range passages {
		if s.isShown() {
			s.write(p, s.room)
		}
	}
}

// quotation is a text under a heading. It is shortened in the middle, down to about least.
// The note of the cut names id, if there is one.
func quotation(heading string, t text, least excerpt.Cost, id string) *passage {
	note := func(cut int) string {
		if id == "" {
			return strconv.Itoa(cut) + " characters cut"
		}
		return strconv.Itoa(cut) + " characters cut, id " + id
	}
	whole := lineCost(heading) + t.cost
	frame := lineCost(heading) + lineCost(note(t.chars)) + 2*newlineCost
	return &passage{least: min(frame+least, whole), whole: whole, write: func(p *page, room excerpt.Cost) {
		p.say(heading)
		if room >= whole {
			p.quote(t.head)
			return
		}
		// A question, or a log's verdict, is at the end.
		room -= frame + escapeCost(t.head) + escapeCost(t.tail)
		tail := excerpt.Tail(t.tail, max(room/2, min(room, least)*3/4))
		head := excerpt.Head(t.head, room-excerpt.Measure(tail))
		p.quote(head)
		p.say(note(max(t.chars-utf8.RuneCountInString(head)-utf8.RuneCountInString(tail), 1)))
		p.quote(tail)
	}}
}

// list is as many of the first items as there is room for, under a heading that may depend on their number.
// Without items there is no passage.
func list(heading func(shown int) string, items []string, separator string) []*passage {
	if len(items) == 0 {
		return nil
	}
	costs := make([]excerpt.Cost, len(items))
	sum := lineCost(heading(len(items))) + newlineCost
	for i, item := range items {
		sum += excerpt.Measure(item) + excerpt.Measure(separator) + escapeCost(item)
		costs[i] = sum
	}
	return []*passage{{least: costs[0], whole: sum, write: func(p *page, room excerpt.Cost) {
		shown, _ := slices.BinarySearch(costs, room+1)
		p.say(heading(shown))
		p.quote(strings.Join(items[:shown], separator))
	}}}
}

// within is the first items that limit pays for, each with a separator.
func within(items []string, limit excerpt.Cost) []string {
	for i, item := range items {
		if limit -= excerpt.Measure(item) + newlineCost; limit < 0 {
			return items[:i]
		}
	}
	return items
}
