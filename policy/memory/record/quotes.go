package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

// renderMessages writes the user's words in the order in which they were said.
func (c *contents) renderMessages(p *page, l layout) {
	shown, dropped := c.choose(l)
	if len(shown) > 0 {
		p.say(usersHeading)
	}
	// A reply that is shown with what it answered stands in its own place, also if the same words came again later.
	var lines []reply
	apart := map[*message]int{}
	for _, r := range c.replies[len(c.replies)-l.replies:] {
		if slices.Contains(shown, r.message) {
			lines = append(lines, r)
			apart[r.message]++
		}
	}
	for _, m := range shown {
		if !slices.ContainsFunc(lines[:min(len(lines), l.replies)], func(r reply) bool { return r.place == m.place }) {
			lines = append(lines, reply{message: m, place: m.place, number: m.number})
			apart[m]++
		}
	}
	slices.SortFunc(lines, func(a, b reply) int { return a.place - b.place })
	for _, line := range lines {
		times := 1
		if line.place == line.message.place {
			times += line.times - apart[line.message]
		}
		c.renderMessage(p, line, times, c.allowance(l, line.message))
	}

	missing, missingAnswers := c.messageCount-p.stats.Verbatim-p.stats.Clipped, c.answerCount-p.answersShown
	var gaps []string
	if missing > 0 {
		gaps = append(gaps, strconv.Itoa(missing)+" of "+strconv.Itoa(c.messageCount)+" messages")
	}
	if missingAnswers > 0 {
		gaps = append(gaps, strconv.Itoa(missingAnswers)+" of "+strconv.Itoa(c.answerCount)+" answers")
	}
	if gaps != nil {
		p.say(strings.Join(gaps, " and ") + " left out" + c.entryIDs(dropped, missing+missingAnswers))
	}
}

func (c *contents) renderMessage(p *page, line reply, times int, limit excerpt.Cost) {
	m := line.message
	if question := cmp.Or(line.answered, m.question); question != "" {
		p.say(map[kind]string{typed: "the assistant had ended with", answer: "the assistant asked through a tool"}[m.kind])
		p.quote(question)
	}
	p.say(line.heading(times))

	whole := m.fits(limit)
	switch {
	case m.kind == answer:
		p.answersShown++
		if whole {
			p.stats.AnswersVerbatim++
		}
	case m.kind == fromExtension:
	case whole:
		p.stats.Verbatim += times
	default:
		p.stats.Clipped += times
	}
	if whole {
		p.quote(m.head)
		return
	}
	head, tail, cut := m.clip(limit)
	note := strconv.Itoa(cut) + " characters cut"
	if c.recall {
		note += ", id " + excerpt.Line(m.entry, nameCost)
	}
	p.quote(head)
	p.say(note)
	p.quote(tail)
}

func (r reply) heading(times int) string {
	heading := map[kind]string{
		typed: transcript.UserLabel(r.number), answer: "the user's answer", fromExtension: "a message from an extension, not the user",
	}[r.kind]
	if r.attachments != "" {
		heading += ", with " + r.attachments
	}
	if times > 1 {
		heading += ", the last of " + strconv.Itoa(times) + " equal ones"
	}
	if r.task && r.place == r.message.place {
		heading += ", the task in hand at this compaction"
	}
	return heading
}

// entryIDs names the newest of the missing messages, for recall.
func (c *contents) entryIDs(dropped []*message, missing int) string {
	const budgetPerID = 250 * excerpt.Token
	known := slices.Concat(dropped, c.forgotten)
	count := min(int(c.budget/budgetPerID), maxNamedEntries, len(known))
	if !c.recall || count == 0 {
		return ""
	}
	slices.SortFunc(known, byPlace)
	text := ", ids"
	if count < missing {
		text = ", newest ids"
	}
	for _, m := range known[len(known)-count:] {
		text += " " + excerpt.Line(m.entry, nameCost)
	}
	return text
}
