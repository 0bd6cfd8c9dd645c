package recall

import (
	"math"
	"math/bits"
)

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
