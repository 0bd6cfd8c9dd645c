package record

import (
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/recall"
	"pi-compact-ahead/policy/transcript"
)

// The wording is terse because the smallest records pay for it too.
const (
	laterPrevails = "Later messages prevail over this summary."
	introduction  = "Later messages prevail over the summary and this record. Unmarked lines are quotations."
	pinsHeading   = "Pinned by the user, and still in force:"
	usersHeading  = "History of the user's messages. Standing instructions still hold; " +
		"do not redo finished requests; the last may be the task in hand."
	stateHeading  = "Coordination state at the compaction. Never infer what is unavailable."
	recallPointer = recall.ToolName + " finds what is left out."
)

func (c *contents) record() Record {
	l, ok := c.fit()
	empty := c.messageCount == 0 && c.modified.total == 0 && c.read.total == 0 && c.coordination.Describe(c.budget) == ""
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
	record := Record{Stats: protocol.RecordStats{Messages: c.messageCount}}
	if cost := excerpt.Measure(text); cost <= c.budget {
		record.Text, record.Stats.Tokens = text, cost.Tokens()
	}
	return record
}

// renderPins writes the frame and the pins. They are sent even if the budget cannot pay for the frame.
func (c *contents) renderPins(mark string) *page {
	p := &page{mark: mark, stats: protocol.RecordStats{Messages: c.messageCount, Pins: len(c.pins)}}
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
	renderFiles(p, "Files modified", c.modified, l.modified)
	renderFiles(p, "Files only read", c.read, l.read)
	if state := c.coordination.Describe(excerpt.Cost(l.coordination)); state != "" {
		p.say(stateHeading)
		p.quote(state)
	} else if c.coordination.Describe(c.budget) != "" {
		p.say("Coordination state left out; never infer it.")
	}
	if c.recall && (p.stats.Verbatim < c.messageCount || l.modified < c.modified.total || l.read < c.read.total) {
		p.say(recallPointer)
	}
	return p
}

func (c *contents) renderMessages(p *page, l layout) {
	shown, dropped := c.choose(l)
	if len(shown) > 0 {
		p.say(usersHeading)
	}
	for _, m := range slices.Backward(shown) {
		c.renderMessage(p, m, c.allowance(l, m))
	}
	if missing := c.messageCount - len(shown); missing > 0 {
		p.say(strconv.Itoa(missing) + " of " + strconv.Itoa(c.messageCount) + " messages left out" + c.entryIDs(dropped, missing))
	}
}

func (c *contents) renderMessage(p *page, m *message, limit excerpt.Cost) {
	heading := transcript.UserLabel(m.number)
	if m.attachments != "" {
		heading += ", with " + m.attachments
	}
	p.say(heading)
	if m.fits(limit) {
		p.quote(m.head)
		p.stats.Verbatim++
		return
	}
	head, tail, cut := m.clip(limit)
	note := strconv.Itoa(cut) + " characters cut"
	if c.recall {
		note += ", id " + m.entry
	}
	p.quote(head)
	p.say(note)
	p.quote(tail)
	p.stats.Clipped++
}

// entryIDs names the newest of the missing messages, for recall.
func (c *contents) entryIDs(dropped []*message, missing int) string {
	const budgetPerID = 250 * excerpt.Token
	count := min(int(c.budget/budgetPerID), maxNamedEntries, missing)
	if !c.recall || count == 0 {
		return ""
	}
	known := slices.Concat(dropped, c.forgotten)
	slices.SortFunc(known, byNumber)
	text := ", ids"
	if count < missing {
		text = ", newest ids"
	}
	for _, m := range known[len(known)-count:] {
		text += " " + m.entry
	}
	return text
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
