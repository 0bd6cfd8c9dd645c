package record

import (
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
)

// page is a record being written. Its own lines carry a mark that no quotation contains.
type page struct {
	mark         string
	body         strings.Builder
	stats        protocol.RecordStats
	answersShown int
	// free is the cost of the pins, which are outside the budget.
	free excerpt.Cost
}

// say writes a line of the record's own. It may name an entry, a skill or a media type.
func (p *page) say(line string) { p.quote("[" + p.mark + "] " + line) }

func (p *page) quote(text string) {
	if text != "" {
		p.body.WriteString(escapeStrayClosers(text))
		p.body.WriteByte('\n')
	}
}

// quoteWithin quotes as much of both ends of a text as limit pays for.
func (p *page) quoteWithin(text string, limit excerpt.Cost) {
	if excerpt.Measure(text) <= limit {
		p.quote(text)
		return
	}
	p.quote(excerpt.Head(text, limit/2))
	p.say("the middle is cut")
	p.quote(excerpt.Tail(text, limit/2))
}

func (p *page) String() string {
	return "\n\n<carried-record " + p.mark + ">\n" + p.body.String() + "</carried-record " + p.mark + ">"
}

func (p *page) cost() excerpt.Cost { return excerpt.Measure(p.String()) - p.free }

// escapeStrayClosers keeps text from ending the <summary> element in which Pi
// sends the record; that element has no mark to protect it. A closing tag that
// the text did not open gains a backslash. Paired tags, as in HTML, stay as they are.
func escapeStrayClosers(text string) string {
	var escaped strings.Builder
	depth, copied := 0, 0
	for i := range len(text) {
		if text[i] != '<' {
			continue
		}
		rest, closes := strings.CutPrefix(text[i+1:], "/")
		switch {
		case !namesSummary(rest):
		case !closes:
			depth++
		case depth > 0:
			depth--
		default:
			escaped.WriteString(text[copied:i] + `<\`)
			copied = i + 1
		}
	}
	if copied == 0 {
		return text
	}
	return escaped.String() + text[copied:]
}

// namesSummary reports whether a tag's name, at the start of text, is "summary".
func namesSummary(text string) bool {
	const name = "summary"
	if len(text) < len(name) || !strings.EqualFold(text[:len(name)], name) {
		return false
	}
	return len(text) == len(name) || strings.IndexByte("> \t\r\n", text[len(name)]) >= 0
}
