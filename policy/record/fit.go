package record

import (
	"slices"

	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/excerpt"
)

// contents is everything that a record could show.
type contents struct {
	budget excerpt.Cost
	pins   []string
	recall bool

	messages, forgotten []*message
	messageCount        int
	modified, read      fileList
	coordination        coordination.Snapshot
}

// layout says how much of the contents is shown. Less of any field is a shorter record.
type layout struct {
	// read and modified count the newest paths.
	read, modified int
	// long and short count the newest messages between the first and the last.
	long, short int
	// outer counts the last message and then the first.
	outer int
	// clip, outerClip and coordination are costs: of each long message, of
	// each outer message if that is more, and of the coordination state.
	clip, outerClip, coordination int
}

// concession lowers one field of a layout, as far as need be but not below floor.
type concession struct {
	field *int
	floor int
}

// concessions is the order in which a record gives way: what helps least goes first.
func (c *contents) concessions(l *layout) []concession {
	// A few recent edits outlast the older messages, even if their paths are long.
	recentEdits := max(c.modified.within(c.budget/12), min(c.modified.within(c.budget/4), 1))
	return []concession{
		{&l.read, 0},
		{&l.modified, c.modified.within(c.budget / 4)},
		{&l.coordination, int(c.budget / 4)},
		{&l.clip, int(leastClip(c.budget))},
		{&l.long, 0},
		{&l.modified, recentEdits},
		{&l.coordination, int(c.budget / 12)},
		{&l.short, 0},
		{&l.coordination, 0},
		{&l.modified, 0},
		{&l.outer, 0},
	}
}

// fit finds the fullest layout within the budget. It measures the real text,
// so the notes on what was left out are paid for too.
func (c *contents) fit() (l layout, ok bool) {
	l = layout{
		read: len(c.read.paths), modified: len(c.modified.paths),
		long: len(c.messages), short: len(c.messages), outer: 2,
		clip: int(c.budget), outerClip: int(outerClip(c.budget)), coordination: int(c.budget),
	}
	fits := func() bool { return c.render(l, excerpt.DraftMark).cost() <= c.budget }
	if fits() {
		return l, true
	}
	for _, step := range c.concessions(&l) {
		full := *step.field
		if *step.field = min(step.floor, full); !fits() {
			continue
		}
		*step.field = excerpt.Largest(*step.field, full, func(value int) bool {
			*step.field = value
			return fits()
		})
		return l, true
	}
	return layout{}, false
}

// choose parts the messages into those that l shows and those it leaves out, both newest first.
func (c *contents) choose(l layout) (shown, dropped []*message) {
	for _, m := range slices.Backward(c.messages) {
		places := &l.short
		if c.isOuter(m) {
			places = &l.outer
		} else if isLong(m, c.budget) {
			places = &l.long
		}
		if *places > 0 {
			*places--
			shown = append(shown, m)
		} else {
			dropped = append(dropped, m)
		}
	}
	return shown, dropped
}

func (c *contents) isOuter(m *message) bool { return m.number == 1 || m.number == c.messageCount }

// allowance is what the text of a message that l shows may cost.
func (c *contents) allowance(l layout, m *message) excerpt.Cost {
	switch {
	case !isLong(m, c.budget):
		return m.cost
	case c.isOuter(m):
		return excerpt.Cost(max(l.clip, l.outerClip))
	default:
		return excerpt.Cost(l.clip)
	}
}
