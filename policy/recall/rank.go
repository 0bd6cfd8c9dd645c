package recall

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"pi-compact-ahead/policy/transcript"
)

const (
	// maxResults is how deep into the ranking a model can page.
	maxResults = 100
	// poolSize is how many results gather before the worst are dropped.
	poolSize = 4 * maxResults
)

// place is a passage that may be shown.
type place struct {
	evidence
	part    transcript.Part
	snippet snippet
}

// result is an entry that matches or, in a search within one entry, a passage.
type result struct {
	// best are its best passages, best first, of count in all.
	best  []place
	count int
	// found are the terms anywhere in it.
	found termSet
	// precedence breaks ties: the higher wins.
	precedence int
	score      int
}

// rarity weighs terms by how few passages have them.
type rarity struct {
	terms int
	// found and whole count the passages with each term, as in evidence.
	found, whole [maxTerms]int
	// The weights are whole numbers, so that a ranking is the same on every platform.
	foundWeight, wholeWeight [maxTerms]int
	total                    int
}

func (r *rarity) count(e evidence) {
	for set := e.found; set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(uint64(set))
		r.found[i]++
		if e.whole&(1<<i) != 0 {
			r.whole[i]++
		}
	}
}

// reweigh updates the weights for a text with room for so many passages.
func (r *rarity) reweigh(passages int) {
	weight := func(count int) int { return int(100 * math.Log(1+float64(passages)/float64(max(count, 1)))) }
	r.total = 0
	for i := range r.terms {
		r.foundWeight[i], r.wholeWeight[i] = weight(r.found[i])/2, weight(r.whole[i])
		r.total += r.wholeWeight[i]
	}
	// The phrase outweighs all of its words together.
	r.foundWeight[0], r.wholeWeight[0] = r.total, 2*r.total
}

func (r *rarity) score(e evidence) int {
	score := sum(&r.wholeWeight, e.whole) + sum(&r.foundWeight, e.found&^e.whole)
	if e.sameCase {
		score += r.total / 8
	}
	return score
}

func sum(weights *[maxTerms]int, set termSet) int {
	total := 0
	for ; set != 0; set &= set - 1 {
		total += weights[bits.TrailingZeros64(uint64(set))]
	}
	return total
}

// rank sorts results, best first, and drops those past maxResults. Terms
// outside an entry's best passage count too, though for less.
func (r *rarity) rank(results []*result) []*result {
	for _, result := range results {
		result.score = r.score(result.best[0].evidence) + sum(&r.foundWeight, result.found)
	}
	slices.SortFunc(results, func(a, b *result) int {
		if a.score != b.score {
			return b.score - a.score
		}
		return cmp.Or(b.fromUser()-a.fromUser(), b.precedence-a.precedence)
	})
	return results[:min(len(results), maxResults)]
}

func (r *result) fromUser() int {
	if r.best[0].part.Kind == transcript.User {
		return 1
	}
	return 0
}
