package record

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/recall"
)

// The wording is terse because the smallest records pay for it too.
const (
	laterPrevails = "Later messages prevail over this summary."
	introduction  = "Later messages prevail over the summary and this record. Unmarked lines are quotations."
	pinsHeading   = "Pinned by the user, and still in force:"
	usersHeading  = "History of the user's messages. Standing instructions hold until changed; one for a single task ended with it. Do not redo finished requests."
	taskGoesOn    = "The user's next messages, after this record, add to or change the task in hand."
	idsHeading    = "Also left out, by id:"
	recallPointer = recall.ToolName + " finds what is left out."

	// gapsSlack pays for the digits that the note on missing messages may gain.
	gapsSlack = 6 * excerpt.Token
)

// contents is everything that a record could show.
type contents struct {
	pins     []string
	recall   bool
	budget   excerpt.Cost
	messages *messages
	quotes   *quotes

	state, guides, files, summaries, names, ids []*passage
}

// orderOfWorth is the table in docs/record-and-recall.md. The names come last of all.
func (c *contents) orderOfWorth() []claim {
	q := c.quotes
	return []claim{
		q.task, q.rules, q.sent, whole(c.state), whole(c.guides), q.others, whole(c.files), {show: c.summaries},
		q.rest, {grow: c.summaries, spare: true}, q.context,
	}
}

func (b *Builder) compose() Record {
	cite := func(entry string) string {
		if !b.options.Recall {
			return ""
		}
		return excerpt.Line(entry, nameCost)
	}
	c := &contents{
		pins: b.options.Pins, recall: b.options.Recall, budget: b.budget, messages: &b.messages,
		quotes: newQuotes(b.messages.all, b.budget, cite),
		state:  append(b.state.passages(cite), coordinationState(b.options.Coordination.ForRecord(), b.budget)...),
		files:  b.files.missingFrom(b.summary),
	}
	for _, g := range slices.Backward(b.guides) {
		c.guides = append(c.guides, g.passage())
	}
	if c.recall {
		c.summaries = b.summaries.passages()
	}

	if c.cost()+gapsSlack > b.budget {
		return c.record(c.writePins, 0)
	}
	c.fill(&b.names)
	r := c.record(c.write, c.cost())
	for i, g := range b.guides {
		if s := c.guides[len(c.guides)-1-i]; g.skill != "" && s.isShown() {
			if r.Stats.Skills++; g.body != "" && s.isWhole() {
				r.Stats.SkillsWhole++
			}
		}
	}
	return r
}

// fill decides how much of each passage is shown.
func (c *contents) fill(used *names) {
	left := func() excerpt.Cost { return c.budget - c.cost() }
	// The note on missing messages is at its longest now, and the ids of what else is missing need room too.
	room := max(left()-gapsSlack-c.roomForIDs(), 0)
	notes := left() - room + excerpt.Measure(c.quotes.gaps(c.messages))
	unspent := share(room, c.orderOfWorth())
	c.ids = list(func(int) string { return idsHeading }, c.idsLeftOut(), " ")
	if c.ids != nil || c.quotes.gaps(c.messages) != "" {
		whole(c.ids).take(left())
		return
	}
	share(unspent+notes, c.orderOfWorth())

	draft := &page{mark: excerpt.DraftMark}
	c.write(draft)
	used.dropThoseIn(draft.String())
	c.names = used.passages()
	whole(c.names).take(left())
}

func (c *contents) roomForIDs() excerpt.Cost {
	const idCost, mostIDs = 9 * excerpt.Token, 12
	ids := excerpt.Cost(min(len(c.idsLeftOut()), mostIDs))
	return min(lineCost(idsHeading)*min(ids, 1)+ids*idCost, c.budget/16)
}

// record puts what write says into the frame. Where that is next to nothing, one sentence stands in for it.
func (c *contents) record(write func(*page), cost excerpt.Cost) Record {
	stats := c.quotes.stats(c.messages)
	stats.Pins = len(c.pins)
	var bare bool
	text := excerpt.Marked(func(mark string) string {
		p := &page{mark: mark}
		p.say(introduction)
		start := p.body.Len()
		write(p)
		bare = p.body.Len() == start
		return p.String()
	})
	if bare {
		text = "\n\n" + laterPrevails
		if cost = excerpt.Measure(text); cost > c.budget {
			text, cost = "", 0
		}
	}
	stats.Tokens = cost.Tokens()
	return Record{Text: text, Stats: stats}
}

// cost is what counts against the budget.
func (c *contents) cost() excerpt.Cost {
	p := &page{mark: excerpt.DraftMark}
	p.say(introduction)
	c.writeBody(p)
	return excerpt.Measure(p.String())
}

// writePins comes first. Pins are sent even if the budget cannot pay for the frame.
func (c *contents) writePins(p *page) {
	if len(c.pins) > 0 {
		p.say(pinsHeading)
	}
	for i, pin := range c.pins {
		p.say("pin " + strconv.Itoa(i+1))
		p.quote(excerpt.Valid(pin))
	}
}

func (c *contents) write(p *page) {
	c.writePins(p)
	c.writeBody(p)
}

func (c *contents) writeBody(p *page) {
	if len(c.quotes.all) > 0 {
		p.say(usersHeading)
	}
	for _, q := range c.quotes.all {
		p.show(q.before, q.words)
	}
	if c.messages.goesOn {
		p.say(taskGoesOn)
	}
	if gaps := c.quotes.gaps(c.messages); gaps != "" {
		p.say(gaps)
	}
	p.show(slices.Concat(c.guides, c.state, c.files, c.summaries, c.names, c.ids)...)
	if c.recall && c.messages.places+len(c.state)+len(c.summaries) > 0 {
		p.say(recallPointer)
	}
}

// idsLeftOut names what is missing and has no label, the most valuable first.
func (c *contents) idsLeftOut() (ids []string) {
	known := map[string]bool{}
	for _, row := range c.orderOfWorth() {
		for _, s := range row.show {
			if !s.isShown() && s.id != "" && !known[s.id] {
				ids, known[s.id] = append(ids, s.id), true
			}
		}
	}
	return ids
}
