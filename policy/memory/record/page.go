package record

import (
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
)

const newlineCost = excerpt.Token / 2

// page is a record being written. Its own lines carry a mark that no quotation contains.
type page struct {
	mark string
	body strings.Builder
}

// say writes a line of the record's own. It may name an entry, a skill or a media type.
func (p *page) say(line string) { p.quote("[" + p.mark + "] " + line) }

func (p *page) quote(text string) {
	if text != "" {
		p.body.WriteString(escapeStrayClosers(text))
		p.body.WriteByte('\n')
	}
}

func (p *page) String() string {
	return "\n\n<carried-record " + p.mark + ">\n" + p.body.String() + "</carried-record " + p.mark + ">"
}

// lineCost and quoteCost are the most that say and quote add to a page.
func lineCost(line string) excerpt.Cost {
	return excerpt.Measure("["+excerpt.DraftMark+"] ") + quoteCost(line)
}

func quoteCost(text string) excerpt.Cost {
	return excerpt.Measure(text) + escapeCost(text) + newlineCost
}

// escapeCost is the most that escaping adds to any part of the text.
func escapeCost(text string) (cost excerpt.Cost) {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "</"); namesSummary(text) {
			cost += excerpt.Measure(`\`)
		}
	}
	return cost
}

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
