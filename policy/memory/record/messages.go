package record

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
)

const (
	// headingCost is the least that a message's heading costs.
	headingCost = 6 * excerpt.Token
	// maxNamedEntries is the most ids given for messages that were left out.
	maxNamedEntries = 20
)

// isLong tells a paste, which may be clipped, from words that stand whole or not at all.
func isLong(m *message, budget excerpt.Cost) bool {
	return !m.fits(max(budget/20, 100*excerpt.Token))
}

// leastClip is the least of a long message that is worth showing.
func leastClip(budget excerpt.Cost) excerpt.Cost { return min(budget/16, 80*excerpt.Token) }

// outerClip is what the first message, the last and the task in hand keep while any other is shown.
func outerClip(budget excerpt.Cost) excerpt.Cost { return budget / 12 }

// class is a group of messages that give way together, oldest first.
type class int

const (
	long class = iota
	answers
	short
	// rules are short messages that read like a standing instruction. Other short ones may be rules too, so they go next to last.
	rules
	// outer is the first message, the last, and the task in hand.
	outer
	classes
)

var ruleWords = []string{"never", "always", "must", "only", "avoid", "don't", "don’t", "dont", "do not", "should not", "from now on", "no longer", "remember"}

func classOf(m *message, budget excerpt.Cost) class {
	switch {
	case isLong(m, budget):
		return long
	case m.kind == answer:
		return answers
	}
	text := strings.ToLower(m.head)
	if slices.ContainsFunc(ruleWords, func(word string) bool { return hasWord(text, word) }) {
		return rules
	}
	return short
}

func hasWord(text, word string) bool {
	for {
		before, after, found := strings.Cut(text, word)
		last, _ := utf8.DecodeLastRuneInString(before)
		next, _ := utf8.DecodeRuneInString(after)
		if !found || (!unicode.IsLetter(last) && !unicode.IsLetter(next)) {
			return found
		}
		text = after
	}
}

// reply is one use of a short message, with the end of what it answered.
type reply struct {
	*message
	place, number int
	answered      string
}

// messages collects what the user said, and forgets early what no layout could show.
type messages struct {
	budget excerpt.Cost
	// count is the user's messages, answers is their answers to tools, and places counts all that is added.
	count, answers, places int

	// first, last and task are never forgotten. They are in the lists too, until those would forget them.
	first, last, task *message
	lists             [outer][]*message
	costs             [outer]excerpt.Cost
	// equal finds a message in the lists by its text.
	equal map[fingerprint]*message

	// replies are the newest, oldest first.
	replies     []reply
	repliesCost excerpt.Cost
	// forgotten are the newest of the others, oldest first, without their text.
	forgotten []*message
}

func newMessages(budget excerpt.Cost) messages {
	return messages{budget: budget, equal: map[fingerprint]*message{}}
}

func (ms *messages) add(m *message, answered string) {
	ms.places++
	if earlier := ms.equal[m.fingerprint]; earlier != nil && m.kind == typed {
		m.class = earlier.class
	} else {
		m.class = classOf(m, ms.budget)
	}
	m.place = ms.places
	switch m.kind {
	case answer:
		ms.answers++
	case typed:
		ms.count++
		m = ms.merged(m)
		ms.first, ms.last = cmp.Or(ms.first, m), m
	case fromExtension:
	}
	if m.task {
		ms.task = m
	}
	if answered != "" {
		ms.addReply(reply{message: m, place: m.place, number: m.number, answered: answered})
	}

	if m.class == long {
		ms.makeRoomForLong()
	}
	ms.lists[m.class] = append(ms.lists[m.class], m)
	ms.costs[m.class] += m.weight()
	for m.class != long && ms.costs[m.class] > ms.budget && len(ms.lists[m.class]) > 1 {
		ms.forgetOldest(m.class)
	}
}

// merged makes equal messages one, which stands where the newest did, so that an extension's nudges push nothing out.
func (ms *messages) merged(m *message) *message {
	earlier := ms.equal[m.fingerprint]
	switch {
	case m.attachments != "":
		return m
	case earlier == nil:
		ms.equal[m.fingerprint] = m
		return m
	}
	if i := slices.Index(ms.lists[m.class], earlier); i >= 0 {
		ms.lists[m.class] = slices.Delete(ms.lists[m.class], i, i+1)
		ms.costs[m.class] -= earlier.weight()
	}
	m.times, m.task = earlier.times+1, m.task || earlier.task
	*earlier = *m
	return earlier
}

func (ms *messages) addReply(r reply) {
	// A nudge that follows the same words each time needs them once.
	if n := len(ms.replies) - 1; n >= 0 && ms.replies[n].message == r.message && ms.replies[n].answered == r.answered {
		ms.replies[n] = r
		return
	}
	ms.replies = append(ms.replies, r)
	ms.repliesCost += excerpt.Measure(r.answered)
	for ms.repliesCost > ms.budget/4 && len(ms.replies) > 1 {
		ms.repliesCost -= excerpt.Measure(ms.replies[0].answered)
		ms.replies = ms.replies[1:]
	}
}

func (ms *messages) makeRoomForLong() {
	least := leastClip(ms.budget)
	if len(ms.lists[long]) > int(ms.budget/(least+headingCost)) {
		ms.forgetOldest(long)
	}
	costs := make([]excerpt.Cost, len(ms.lists[long]))
	for i, earlier := range ms.lists[long] {
		costs[i] = earlier.cost
	}
	share := max(excerpt.Share(costs, ms.budget), least)
	for _, earlier := range ms.lists[long] {
		if !ms.isOuter(earlier) {
			earlier.shrink(share)
		}
	}
}

func (ms *messages) isOuter(m *message) bool { return m == ms.first || m == ms.last || m == ms.task }

func (ms *messages) forgetOldest(c class) {
	oldest := ms.lists[c][0]
	ms.lists[c], ms.costs[c] = ms.lists[c][1:], ms.costs[c]-oldest.weight()
	if ms.isOuter(oldest) {
		return
	}
	if ms.equal[oldest.fingerprint] == oldest {
		delete(ms.equal, oldest.fingerprint)
	}
	oldest.head, oldest.tail, oldest.question = "", "", ""
	at, _ := slices.BinarySearchFunc(ms.forgotten, oldest, byPlace)
	ms.forgotten = slices.Insert(ms.forgotten, at, oldest)
	if len(ms.forgotten) > maxNamedEntries {
		ms.forgotten = ms.forgotten[1:]
	}
}

// shortCost is what all but the long messages cost.
func (ms *messages) shortCost() excerpt.Cost {
	return ms.costs[answers] + ms.costs[short] + ms.costs[rules]
}

// kept returns the messages that still have text, oldest first, each in the class that it ends up in.
func (ms *messages) kept() []*message {
	kept := slices.Concat(ms.lists[:]...)
	for _, m := range []*message{ms.first, ms.last, ms.task} {
		if m == nil {
			continue
		}
		if kept = append(kept, m); m.class != rules {
			m.class = outer
		}
	}
	slices.SortFunc(kept, byPlace)
	return slices.Compact(kept)
}

func byPlace(a, b *message) int { return a.place - b.place }
