package hidden

import "math/bits"

// longestGap is how many words a search reads of each text. After that, only their common end is not hidden.
const longestGap = 1 << 14

// reader lists a text's words from where it begins to differ from another, until the two share a run of words.
type reader struct {
	text string
	// words begin with an empty one. The text's end counts as a word too, equal to a Separator.
	words []word
	ended bool

	// seen holds where each run of this length was first met, by its hash. Places count on from search to search, so none need clearing.
	run         int
	seen        []int32
	shift, base int
}

func newReader(text string, run int) *reader {
	size := bits.Len(uint(min(len(text), longestGap))) + 1
	return &reader{text: text, run: run, seen: make([]int32, 1<<size), shift: 64 - size}
}

func (r *reader) begin(at int) {
	r.words, r.ended = append(r.words[:0], word{start: at, end: at}), false
}

func (r *reader) last() word { return r.words[len(r.words)-1] }

// endAt ends the list early.
func (r *reader) endAt(end int) {
	for len(r.words) > 1 && (r.last().end > end || r.last().start == end) {
		r.words = r.words[:len(r.words)-1]
	}
	r.words = append(r.words, word{end, end, separatorHash})
}

// readToSharedRun ends both lists with the first word of the nearest run that they share, and says whether there is one.
// It reads only as far as it skips, so all the searches of an alignment take linear time together.
func readToSharedRun(ours, theirs *reader) bool {
	for read := 0; read < longestGap && (!ours.ended || !theirs.ended); read++ {
		if ours.meets(theirs) || theirs.meets(ours) {
			return true
		}
	}
	equal := commonEnd(ours.text[ours.words[0].end:], theirs.text[theirs.words[0].end:])
	ours.endAt(len(ours.text) - equal)
	theirs.endAt(len(theirs.text) - equal)
	return false
}

// meets reads one more word, and looks for the run that it completes among the other's.
func (r *reader) meets(other *reader) bool {
	if r.ended {
		return false
	}
	next := wordAfter(r.text, r.last().end)
	r.words, r.ended = append(r.words, next), next.start == len(r.text)
	first := len(r.words) - r.run
	if first < 1 {
		return false
	}
	hash := r.hash(first)
	// Of two runs that share a slot the earlier stays. That loses little: the next run is found, and followed backwards.
	if slot := &r.seen[hash>>r.shift]; int(*slot) <= r.base {
		*slot = int32(r.base + first)
	}
	at := int(other.seen[hash>>other.shift]) - other.base
	if at < 1 || other.hash(at) != hash {
		return false
	}
	r.base, other.base = r.base+len(r.words), other.base+len(other.words)
	r.words, other.words = r.words[:first+1], other.words[:at+1]
	return true
}

func (r *reader) hash(first int) (hash uint64) {
	const golden = 0x9E3779B97F4A7C15 // It spreads the low bits to the high ones, which choose the slot.
	for _, w := range r.words[first : first+r.run] {
		hash = (hash + w.hash) * golden
	}
	return hash
}
