package recall

import (
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	maxNeighbours     = 5
	partsPerNeighbour = 3
)

// neighbours is the task of a request to see an entry among those around it.
type neighbours struct {
	// each is the number of entries wanted on each side, and after how many have followed the target.
	each, after int
	target      string
	found       bool
	entries     []neighbour
	// text takes the open part's text, if that is shown.
	text *quote
}

type neighbour struct {
	parts []source
	texts []*quote
	// more counts the parts that are not shown.
	more int
}

func (n *neighbours) open(from source) {
	n.text = nil
	if from.startsEntry() && n.found {
		n.after++
	}
	if n.after > n.each {
		return
	}
	if from.startsEntry() {
		if !n.found && len(n.entries) > n.each {
			n.entries = n.entries[1:]
		}
		n.entries = append(n.entries, neighbour{})
	}
	if from.isTarget {
		n.target, n.found = from.Entry, true
	}
	last := &n.entries[len(n.entries)-1]
	if len(last.parts) == partsPerNeighbour {
		last.more++
		return
	}
	n.text = newQuote(from.offset, pageTokens*excerpt.Token)
	last.parts, last.texts = append(last.parts, from), append(last.texts, n.text)
}

func (n *neighbours) argument(_ transcript.Part, label string, _ int) { n.write([]byte(label)) }

func (n *neighbours) write(piece []byte) {
	if n.text != nil {
		n.text.write(piece)
	}
}

func (n *neighbours) answer() Answer {
	heading := func(part source) string { return part.speaker() + ", id " + name(part.Entry) + part.when() }
	room := pageTokens * excerpt.Token
	var costs []excerpt.Cost
	for _, entry := range n.entries {
		for i, part := range entry.parts {
			room -= lineCost(heading(part)) + cutCost
			costs = append(costs, entry.texts[i].cost())
		}
	}
	share := excerpt.Share(costs, max(room, 0))
	headline := "entry " + name(n.target) + " and " + count(len(n.entries)-1, "neighbour", "neighbours")
	return Answer{Headline: headline, Text: write(func(s *sheet) {
		s.say("From " + headline + ", oldest first. " + historyNotice)
		for _, entry := range n.entries {
			for i, part := range entry.parts {
				s.say(heading(part))
				entry.texts[i].show(s, "", share)
			}
			if entry.more > 0 {
				s.say(strconv.Itoa(entry.more) + " more in that entry")
			}
		}
		if n.after <= n.each {
			s.say("What follows is still in your context.")
		}
		s.say("To read an entry or see its images, give its id without around.")
	})}
}
