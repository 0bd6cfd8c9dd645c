package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/excerpt"
	"pi-compact-ahead/policy/transcript"
)

const (
	nameCost            = 40 * excerpt.Token
	maxNamedAttachments = 4
	// cutCost is about what the line that marks a cut costs. A smaller cut would save nothing.
	cutCost = 25 * excerpt.Token
)

// message is one of the user's messages, or as much of it as could be shown.
type message struct {
	number      int
	entry       string
	attachments string
	// head and tail are both the whole text, unless it is partial.
	head, tail string
	partial    bool
	chars      int
	// cost is that of the whole text. For one too long to read whole, it exceeds the budget.
	cost excerpt.Cost
}

// fits reports whether the message is shown whole when each may cost limit.
func (m *message) fits(limit excerpt.Cost) bool { return !m.partial && m.cost <= limit+cutCost }

// clip returns the ends that together cost at most limit, and the number of characters between them.
func (m *message) clip(limit excerpt.Cost) (head, tail string, cut int) {
	head, tail = excerpt.Head(m.head, limit/2), excerpt.Tail(m.tail, limit/2)
	return head, tail, max(m.chars-utf8.RuneCountInString(head)-utf8.RuneCountInString(tail), 1)
}

// shrink frees the text that a clip to limit would not show.
func (m *message) shrink(limit excerpt.Cost) {
	if len(m.head) > limit.Tokens()*excerpt.MaxBytesPerToken && !m.fits(limit) {
		head, tail, _ := m.clip(limit)
		m.head, m.tail, m.partial = strings.Clone(head), strings.Clone(tail), true
	}
}

// draft is a message whose parts are still arriving.
type draft struct {
	entry  string
	number int
	text   capture
	// separate says that the next text belongs to a new part.
	separate    bool
	attachments []attachment
	unnamed     int
}

type attachment struct {
	name  string
	count int
}

func newDraft(entry string, number int, budget excerpt.Cost) *draft {
	return &draft{entry: entry, number: number, text: capture{limit: budget.Tokens()*excerpt.MaxBytesPerToken + 2*excerpt.Reach}}
}

func (d *draft) open(part transcript.Part) {
	d.separate = len(d.text.head) > 0
	if part.Kind != transcript.Skill && part.Kind != transcript.Image {
		return
	}
	name := excerpt.Line(string(part.Kind)+" "+part.Name, nameCost)
	switch i := slices.IndexFunc(d.attachments, func(a attachment) bool { return a.name == name }); {
	case i >= 0:
		d.attachments[i].count++
	case len(d.attachments) < maxNamedAttachments:
		d.attachments = append(d.attachments, attachment{name: name, count: 1})
	default:
		d.unnamed++
	}
}

func (d *draft) write(piece []byte) {
	if d.separate && len(piece) > 0 {
		d.separate = false
		d.text.write([]byte{'\n'})
	}
	d.text.write(piece)
}

func (d *draft) finish() *message {
	head, tail, whole := d.text.ends()
	m := &message{
		number: d.number, entry: excerpt.Line(d.entry, nameCost), attachments: d.describeAttachments(),
		head: head, tail: tail, partial: !whole, chars: d.text.chars, cost: excerpt.Measure(head),
	}
	if m.partial {
		m.cost = maxBudgetTokens*excerpt.Token + 1
	}
	return m
}

func (d *draft) describeAttachments() string {
	var names []string
	for _, a := range d.attachments {
		if a.count > 1 {
			a.name += " ×" + strconv.Itoa(a.count)
		}
		names = append(names, a.name)
	}
	if d.unnamed > 0 {
		names = append(names, strconv.Itoa(d.unnamed)+" more")
	}
	return strings.Join(names, ", ")
}
