package record

import (
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
)

// The wording is terse because the smallest records pay for it too.
const (
	laterPrevails = "Later messages prevail over this summary."
	introduction  = "Later messages prevail over the summary and this record. Unmarked lines are quotations."
	pinsHeading   = "Pinned by the user, and still in force:"
	usersHeading  = "History of the user's messages. Standing instructions still hold; do not redo finished requests."
	stateHeading  = "Coordination state at the compaction. Never infer what is unavailable."
	recallPointer = recall.ToolName + " finds what is left out."
)

func (c *contents) record() Record {
	l, ok := c.fit()
	empty := len(c.messages)+len(c.skills)+len(c.state) == 0 && c.modified.total == 0 && c.read.total == 0 && c.coordination.Describe(c.budget) == ""
	if len(c.pins) == 0 && (empty || !ok) {
		return c.bareRecord()
	}
	var stats protocol.RecordStats
	text := excerpt.Marked(func(mark string) string {
		p := c.renderPins(mark)
		if ok {
			p = c.render(l, mark)
			p.stats.Tokens = p.cost().Tokens()
		}
		stats = p.stats
		return p.String()
	})
	return Record{Text: text, Stats: stats}
}

// bareRecord stands in when there is nothing to carry, or no room for the frame.
func (c *contents) bareRecord() Record {
	const text = "\n\n" + laterPrevails
	record := Record{Stats: protocol.RecordStats{Messages: c.messageCount, Answers: c.answerCount}}
	if cost := excerpt.Measure(text); cost <= c.budget {
		record.Text, record.Stats.Tokens = text, cost.Tokens()
	}
	return record
}

// renderPins writes the frame and the pins. They are sent even if the budget cannot pay for the frame.
func (c *contents) renderPins(mark string) *page {
	p := &page{mark: mark, stats: protocol.RecordStats{Messages: c.messageCount, Answers: c.answerCount, Pins: len(c.pins)}}
	p.say(introduction)
	if len(c.pins) == 0 {
		return p
	}
	start := p.body.Len()
	p.say(pinsHeading)
	for i, pin := range c.pins {
		p.say("pin " + strconv.Itoa(i+1))
		p.quote(excerpt.Valid(pin))
	}
	p.free = excerpt.Measure(p.body.String()[start:])
	return p
}

func (c *contents) render(l layout, mark string) *page {
	p := c.renderPins(mark)
	c.renderMessages(p, l)
	c.renderSkills(p, l)
	c.renderState(p, excerpt.Cost(l.state))
	renderFiles(p, "Files modified", c.modified, l.modified)
	renderFiles(p, "Files only read", c.read, l.read)
	if state := c.coordination.Describe(excerpt.Cost(l.coordination)); state != "" {
		p.say(stateHeading)
		p.quote(state)
	} else if c.coordination.Describe(c.budget) != "" {
		p.say("Coordination state left out; never infer it.")
	}
	if c.recall && (p.stats.Verbatim < c.messageCount || p.stats.AnswersVerbatim < c.answerCount ||
		l.modified < c.modified.total || l.read < c.read.total) {
		p.say(recallPointer)
	}
	return p
}

func renderFiles(p *page, title string, list fileList, count int) {
	total := strconv.Itoa(list.total)
	if list.overflowed {
		total = "over " + total
	}
	switch {
	case list.total == 0:
		return
	case count == 0:
		p.say(title + ": " + total + " left out")
	case count < list.total || list.overflowed:
		p.say(title + ", newest " + strconv.Itoa(count) + " of " + total + ":")
	default:
		p.say(title + ", newest first:")
	}
	p.quote(strings.Join(list.paths[:count], "\n"))
}
