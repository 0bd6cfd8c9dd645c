package recall

import (
	"bytes"
	"slices"
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
)

// answerCost is the room for the calls that a query names. The same command or
// path often occurs dozens of times, and the model cannot say which it means.
const answerCost = 5000 * excerpt.Token

// exactPage lays out the results whose call the query names. Each gets a
// share by its rank, and the room that is left makes as many texts whole as it can.
type exactPage struct {
	items []exactItem
	room  excerpt.Cost
}

type exactItem struct {
	*result
	heading string
	pieces  []*piece
}

// piece is an argument or an output.
type piece struct {
	// An output has a line of ours before it, and an argument a label.
	line, label string
	text        *quote
	cost        excerpt.Cost
	// minor marks what is shown only whole, and only if there is room, such as an edit's new text.
	minor     bool
	allowance excerpt.Cost
}

// fitExact takes exact results from first on, for as long as they fit.
func fitExact(results []*result, first int) *exactPage {
	page := &exactPage{room: answerCost}
	var previous *exchange
	for i := first; i < len(results) && results[i].isExact(); i++ {
		item := newExactItem(results[i], i, previous)
		cost := item.reserve(outputCost(i - first))
		if cost > page.room && i > first {
			break
		}
		page.items, page.room, previous = append(page.items, item), page.room-cost, results[i].exchange
	}
	page.shareRoom()
	return page
}

func newExactItem(r *result, index int, previous *exchange) exactItem {
	e := r.exchange
	item := exactItem{result: r, heading: resultHeading(index, e.call, e.call.offset)}
	if r.repeats > 0 {
		item.heading += ", as " + count(r.repeats, "time", "times") + " before"
	}
	// The text that an edit replaced is what the file held. If the edit failed, the file never held it.
	isEdit := e.isEdit()
	for _, a := range e.arguments {
		key := excerpt.Line(a.key, 20*excerpt.Token)
		if a.text == e.subject && previous != nil && bytes.Equal(previous.subject.head, a.text.head) {
			item.heading += ", same " + key
			continue
		}
		minor := isEdit && a.text != e.subject && (!a.isOldText() || !e.worked())
		item.pieces = append(item.pieces, &piece{label: key + ": ", text: a.text, cost: a.text.cost(), minor: minor})
	}
	if e.cut {
		item.heading += ", first " + strconv.Itoa(maxArguments) + " arguments"
	}
	if e.printed == nil {
		item.heading += ", with no result"
		return item
	}
	item.pieces = append(item.pieces, &piece{line: r.outputLine(), text: e.printed, cost: e.printed.cost(), minor: isEdit && e.worked()})
	return item
}

// reserve shares least among the major pieces, and returns what the item then costs.
func (item exactItem) reserve(least excerpt.Cost) excerpt.Cost {
	var costs []excerpt.Cost
	for _, p := range item.pieces {
		if !p.minor {
			costs = append(costs, p.cost)
		}
	}
	share, total := excerpt.Share(costs, least), lineCost(item.heading)
	for _, p := range item.pieces {
		if !p.minor {
			p.allowance = min(p.cost, share)
		}
		total += p.spent()
	}
	return total
}

// shareRoom completes the major pieces, cheapest first. The rest of the room goes to
// the best of those that stay cut or, if none does, to the minor pieces.
func (page *exactPage) shareRoom() {
	var major, minor []*piece
	for _, item := range page.items {
		for _, p := range item.pieces {
			if p.minor {
				minor = append(minor, p)
			} else {
				major = append(major, p)
			}
		}
	}
	page.complete(major)
	if i := slices.IndexFunc(major, func(p *piece) bool { return p.allowance < p.cost }); i >= 0 {
		page.raise(major[i], major[i].allowance+page.room)
	}
	page.complete(minor)
}

func (page *exactPage) complete(pieces []*piece) {
	lacks := func(p *piece) int { return int(p.cost - p.allowance) }
	for _, p := range slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int { return lacks(a) - lacks(b) }) {
		page.raise(p, p.cost)
	}
}

// raise gives a piece a larger allowance, if the room pays for it.
func (page *exactPage) raise(p *piece, allowance excerpt.Cost) {
	raised := *p
	raised.allowance = allowance
	if extra := raised.spent() - p.spent(); extra <= page.room && allowance >= p.allowance {
		*p, page.room = raised, page.room-extra
	}
}

func (p *piece) isLeftOut() bool { return p.minor && p.allowance < p.cost }

func (p *piece) spent() excerpt.Cost {
	frame := excerpt.Measure(p.label + "…\n")
	switch {
	case p.isLeftOut():
		return frame
	case p.line != "":
		frame += lineCost(p.line)
	}
	return frame + min(p.cost, p.allowance+cutCost)
}

func (page *exactPage) show(s *sheet) {
	for _, item := range page.items {
		s.say(item.heading)
		for _, p := range item.pieces {
			switch {
			case !p.isLeftOut():
				if p.line != "" {
					s.say(p.line)
				}
				p.text.show(s, p.label, p.allowance)
			case p.label != "":
				s.quote(p.label + "…")
			}
		}
	}
}
