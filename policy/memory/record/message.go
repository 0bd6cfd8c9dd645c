package record

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	nameCost            = 40 * excerpt.Token
	maxNamedAttachments = 4
	// cutCost is about what the line that marks a cut costs. A smaller cut would save nothing.
	cutCost = 25 * excerpt.Token
)

// kind says how a message came about.
type kind int

const (
	typed         kind = iota // a message in the user's role
	answer                    // what the user said to a tool
	fromExtension             // carried only as the task in hand
)

type fingerprint struct {
	sum   uint32
	chars int
	start string
}

// message is something that the user said, or as much of it as could be shown.
type message struct {
	kind  kind
	class class
	// place orders all messages, and number counts the typed ones. For equal messages both are the newest's.
	place, number int
	// times counts the equal messages that this one stands for.
	times       int
	fingerprint fingerprint
	// task says that it started the run that was under way at the compaction.
	task bool
	// question is an answer's.
	question    string
	entry       string
	attachments string
	// head and tail are both the whole text, unless it is partial.
	head, tail string
	partial    bool
	chars      int
	// cost is that of the whole text. For one too long to read whole, it exceeds the budget.
	cost excerpt.Cost
}

func messageOf(text *capture, entry string) *message {
	head, tail, whole := text.ends()
	m := &message{
		entry: strings.Clone(entry), times: 1, head: head, tail: tail, partial: !whole, chars: text.chars, cost: excerpt.Measure(head),
		fingerprint: fingerprint{sum: text.sum, chars: text.chars, start: strings.Clone(head[:min(len(head), 64)])},
	}
	if m.partial {
		m.cost = maxBudgetTokens*excerpt.Token + 1
	}
	return m
}

// weight is the least that showing the message whole costs.
func (m *message) weight() excerpt.Cost { return m.cost + excerpt.Measure(m.question) + headingCost }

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
	text   *capture
	// answered is the end of the assistant's message, if this is a short reply to it.
	answered string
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
	return &draft{entry: entry, number: number, text: newCapture(budget)}
}

// start is enough of the text to tell whether it is a short reply.
func (d *draft) start() string {
	return string(d.text.head[:min(len(d.text.head), utf8.UTFMax*(maxReplyChars+1))])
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
	m := messageOf(d.text, d.entry)
	m.number, m.attachments = d.number, d.describeAttachments()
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
