package record

import (
	"maps"
	"slices"

	"pi-compact-ahead/policy/base/excerpt"
)

// A word is rare if no more than leastRare of the user's messages have it, or one in rareShare.
const leastRare, rareShare = 4, 25

// wording is what a message's words tell of its bearing on others.
type wording struct {
	// signs say that it reads like a standing instruction, and subject has the stems of the sentences that hold them.
	signs, subject []string
	stems          []string
}

// readWording goes by what is sure to be shown of a message: all of a short one, and the ends of a long one.
func readWording(m *message, budget excerpt.Cost) *wording {
	w, said := &wording{}, m.text
	if isLong(said, budget) {
		said = said.ends(leastClip(budget) / 2)
	}
	var before string
	var sentence, earlierSigns int
	endSentence := func() {
		if len(w.signs) > earlierSigns {
			w.subject = append(w.subject, w.stems[sentence:]...)
		}
		sentence, earlierSigns = len(w.stems), len(w.signs)
	}
	table := signs()
	for next := range wordsOf(said.abridged()) {
		if next.opensSentence {
			endSentence()
		}
		found := len(w.signs)
		if w.signs, before = table.addFound(w.signs, before, next), next.text; len(w.signs) == found || next.unspaced {
			w.stems = next.addStems(w.stems)
		}
	}
	endSentence()
	// "Yes" can lift a ban, and then only the question says which.
	asked := m.question
	if m.isReply && asks(m.follows.text) {
		asked = excerpt.Tail(m.follows.tail, questionCost)
	}
	for next := range wordsOf(asked) {
		w.stems = next.addStems(w.stems)
	}
	return w
}

// linkRules makes each rule need the later messages that share a rare word with it, since one of them may have
// lifted it. It returns the rules. A sign that few messages have is a surer one, so those come first, and then the newest.
func linkRules(quotes []quote, budget excerpt.Cost) []*passage {
	var rules []int
	signUses, holders := map[string]int{}, map[string][]int{}
	for i, q := range quotes {
		if !q.isUsers() {
			continue
		}
		if q.wording == nil {
			q.wording = readWording(q.message, budget)
		}
		if q.wording.signs != nil && q.times > 0 {
			rules = append(rules, i)
		}
		for _, name := range q.wording.signs {
			signUses[name]++
		}
		for _, stem := range q.wording.subject {
			holders[stem] = nil
		}
	}
	for i, q := range quotes {
		if q.isUsers() {
			noteHolder(holders, q.wording.stems, i)
		}
	}
	maps.DeleteFunc(holders, func(_ string, messages []int) bool { return len(messages) > max(leastRare, len(quotes)/rareShare) })

	doubt := make([]int, len(quotes))
	for _, i := range rules {
		rule := quotes[i]
		for _, stem := range rule.wording.subject {
			for _, other := range holders[stem] {
				if other > i {
					rule.words.needs = append(rule.words.needs, quotes[other].words)
				}
			}
		}
		doubt[i] = signUses[slices.MinFunc(rule.wording.signs, func(a, b string) int { return signUses[a] - signUses[b] })]
	}
	slices.Reverse(rules)
	slices.SortStableFunc(rules, func(a, b int) int { return doubt[a] - doubt[b] })
	passages := make([]*passage, len(rules))
	for at, i := range rules {
		passages[at] = quotes[i].words
	}
	return passages
}

// noteHolder adds a message to the holders of those of its stems that are of interest.
func noteHolder(holders map[string][]int, stems []string, message int) {
	for _, stem := range stems {
		if known, wanted := holders[stem]; wanted && (known == nil || known[len(known)-1] != message) {
			holders[stem] = append(known, message)
		}
	}
}
