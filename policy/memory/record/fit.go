package record

import (
	"slices"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/coordination"
)

// contents is everything that a record could show.
type contents struct {
	budget excerpt.Cost
	pins   []string
	recall bool

	messages, forgotten       []*message
	replies                   []reply
	messageCount, answerCount int
	skills                    skills
	state                     workingState
	modified, read            fileList
	coordination              coordination.Snapshot
}

// layout says how much of the contents is shown. Less of any field is a shorter record.
type layout struct {
	// These count the newest of their kind.
	read, modified, replies, skills, skillBodies int
	messages                                     [classes]int
	// These are costs: of each long message, of each outer message if that is
	// more, of the working state and of the coordination state.
	clip, outerClip, state, coordination int
}

// concession lowers one field of a layout, as far as need be but not below floor.
type concession struct {
	field *int
	floor int
}

// concessions is the order in which a record gives way: what helps least goes first.
// docs/record-and-recall.md has an outline of it.
func (c *contents) concessions(l *layout) []concession {
	quarter, twelfth := c.budget/4, c.budget/12
	// A few recent edits outlast the older messages, even if their paths are long.
	recentEdits := max(c.modified.within(twelfth), min(c.modified.within(quarter), 1))
	return []concession{
		{&l.read, 0},
		{&l.modified, c.modified.within(quarter)},
		{&l.coordination, int(quarter)},
		{&l.state, int(quarter)},
		{&l.clip, int(leastClip(c.budget))},
		{&l.replies, 2},
		{&l.messages[long], 0},
		{&l.skillBodies, 0},

		{&l.replies, 0},
		{&l.modified, recentEdits},
		{&l.coordination, int(twelfth)},
		{&l.state, int(twelfth)},
		{&l.skills, 3},
		{&l.messages[answers], c.newestWithin(answers, c.budget/6)},
		{&l.messages[short], c.newestWithin(short, c.budget/3)},

		{&l.coordination, 0},
		{&l.modified, 0},
		{&l.state, 0},
		{&l.skills, 0},
		{&l.messages[answers], 0},
		{&l.messages[short], 0},
		{&l.messages[rules], c.newestWithin(rules, c.budget/2)},
		{&l.messages[outer], 0},
		{&l.messages[rules], 0},
	}
}

// newestWithin is how many of a class's messages limit pays for.
func (c *contents) newestWithin(group class, limit excerpt.Cost) (count int) {
	for _, m := range slices.Backward(c.messages) {
		if m.class != group {
			continue
		}
		if limit -= m.weight(); limit < 0 {
			break
		}
		count++
	}
	return count
}

// fit finds the fullest layout within the budget. It measures the real text,
// so the notes on what was left out are paid for too.
func (c *contents) fit() (l layout, ok bool) {
	l = layout{
		read: len(c.read.paths), modified: len(c.modified.paths), replies: len(c.replies), skills: len(c.skills), skillBodies: len(c.skills),
		clip: int(c.budget), outerClip: int(outerClip(c.budget)), state: int(c.budget), coordination: int(c.budget),
	}
	for _, m := range c.messages {
		l.messages[m.class]++
	}
	fits := func() bool { return c.render(l, excerpt.DraftMark).cost() <= c.budget }
	if fits() {
		return l, true
	}
	for _, step := range c.concessions(&l) {
		full := *step.field
		if *step.field = min(step.floor, full); *step.field == full || !fits() {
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
		if l.messages[m.class] > 0 {
			l.messages[m.class]--
			shown = append(shown, m)
		} else {
			dropped = append(dropped, m)
		}
	}
	return shown, dropped
}

// allowance is what the text of a message that l shows may cost.
func (c *contents) allowance(l layout, m *message) excerpt.Cost {
	switch {
	case !isLong(m, c.budget):
		return m.cost
	case m.class == outer:
		return excerpt.Cost(max(l.clip, l.outerClip))
	default:
		return excerpt.Cost(l.clip)
	}
}
