package record

import (
	"slices"

	"pi-compact-ahead/policy/excerpt"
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

// outerClip is what the first and the last message keep while any other is shown.
func outerClip(budget excerpt.Cost) excerpt.Cost { return budget / 12 }

// messages collects the user's messages, and forgets early those that no layout could show.
type messages struct {
	budget excerpt.Cost
	count  int

	first       *message
	short, long []*message
	shortCost   excerpt.Cost
	// forgotten are the newest of the others, oldest first, without their text.
	forgotten []*message
}

func (ms *messages) add(m *message) {
	ms.count++
	switch {
	case ms.first == nil:
		ms.first = m
	case isLong(m, ms.budget):
		ms.addLong(m)
	default:
		ms.addShort(m)
	}
}

func (ms *messages) addShort(m *message) {
	ms.short = append(ms.short, m)
	ms.shortCost += m.cost + headingCost
	for ms.shortCost > ms.budget && len(ms.short) > 1 {
		ms.shortCost -= ms.short[0].cost + headingCost
		ms.short = ms.forgetOldest(ms.short)
	}
}

func (ms *messages) addLong(m *message) {
	least := leastClip(ms.budget)
	if len(ms.long) > int(ms.budget/(least+headingCost)) {
		ms.long = ms.forgetOldest(ms.long)
	}
	costs := make([]excerpt.Cost, len(ms.long))
	for i, earlier := range ms.long {
		costs[i] = earlier.cost
	}
	share := max(excerpt.Share(costs, ms.budget), least)
	for _, earlier := range ms.long {
		earlier.shrink(share)
	}
	ms.long = append(ms.long, m)
}

func (ms *messages) forgetOldest(list []*message) []*message {
	oldest := list[0]
	oldest.head, oldest.tail = "", ""
	at, _ := slices.BinarySearchFunc(ms.forgotten, oldest, byNumber)
	ms.forgotten = slices.Insert(ms.forgotten, at, oldest)
	if len(ms.forgotten) > maxNamedEntries {
		ms.forgotten = ms.forgotten[1:]
	}
	return list[1:]
}

// kept returns the messages that still have text, oldest first.
func (ms *messages) kept() []*message {
	if ms.first == nil {
		return nil
	}
	kept := slices.Concat([]*message{ms.first}, ms.short, ms.long)
	slices.SortFunc(kept, byNumber)
	return kept
}

func byNumber(a, b *message) int { return a.number - b.number }
