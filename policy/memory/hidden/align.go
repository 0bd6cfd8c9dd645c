package hidden

import "math/bits"

const (
	// sureRun is how many words in a row are the same passage, wherever they are.
	sureRun = 4
	// reach is how far from a passage a single word is still taken for the same.
	reach = 16
	// maskWords is the most words that a mask is taken to have.
	maskWords = 4
	// shortMessage is how many words a message may have, and still be looked for by pairs of words.
	shortMessage = 64
)

// alignment pairs the words of a stored text with those that were sent, in order and each once.
// So a word that a hook masked stays hidden, even if the same word was sent in another place.
type alignment struct {
	stored, sent *text
	// partners holds a sent word's index for each stored one. The empty first word is 0, so 0 also means none.
	partners []int32
	// guesses are the stored words that were paired by themselves.
	guesses []int32
	hasRun  bool
}

// locate aligns a message. A short one that is masked and wrapped in other text may have no sure run.
func locate(stored, sent *text) *alignment {
	a := align(stored, sent, sureRun)
	if len(stored.words) <= shortMessage && !a.hasRun {
		if loose := align(stored, sent, 2); loose.foundHalf() && loose.found() > a.found() {
			return loose
		}
	}
	return a
}

func align(stored, sent *text, run int) *alignment {
	a := &alignment{stored: stored, sent: sent, partners: make([]int32, len(stored.words))}
	ours, theirs := newRuns(stored.words, run), newRuns(sent.words, run)
	for i, j, inRow := 0, 0, 0; i < len(stored.words); inRow = 0 {
		for ; i < len(stored.words) && j < len(sent.words) && a.same(i, j); i, j, inRow = i+1, j+1, inRow+1 {
			a.partners[i] = int32(j)
		}
		a.hasRun = a.hasRun || inRow >= sureRun
		nextI, nextJ := nearestRun(ours, theirs, i, j)
		lastI, lastJ := nextI-1, nextJ-1
		for ; lastI >= i && lastJ >= j && a.same(lastI, lastJ); lastI, lastJ = lastI-1, lastJ-1 {
			a.partners[lastI] = int32(lastJ)
		}
		a.fill(i, j, lastI, lastJ)
		i, j = nextI, nextJ
	}
	a.dropDoubtful()
	return a
}

func (a *alignment) same(i, j int) bool { return a.stored.words[i].hash == a.sent.words[j].hash }

// fill pairs single words in the gap between two passages.
func (a *alignment) fill(i, j, lastI, lastJ int) {
	sentReach, forwards, backwards := reach, true, true
	// Where a hook has added much, a word may be its own. So only those just past a mask count, on a side where the message is.
	if lastJ-j > lastI-i+reach {
		before := a.stored.words[i-1].hash != separatorHash
		after := lastI+1 < len(a.partners) && a.stored.words[lastI+1].hash != separatorHash
		sentReach, forwards, backwards = maskWords+1, before || !after, after || !before
	}
	if forwards {
		i, j = a.guess(i, j, lastI, lastJ, +1, sentReach)
	}
	if backwards {
		a.guess(lastI, lastJ, i, j, -1, sentReach)
	}
}

// guess pairs single words from one end of a gap towards the other, for as long as they are near. It returns where it stopped.
func (a *alignment) guess(i, j, lastI, lastJ, step, sentReach int) (int, int) {
	pair := func(skipI, skipJ int) bool {
		atI, atJ := i+skipI*step, j+skipJ*step
		if skipJ >= sentReach || (lastI-atI)*step < 0 || (lastJ-atJ)*step < 0 || !a.same(atI, atJ) {
			return false
		}
		a.partners[atI], a.guesses = int32(atJ), append(a.guesses, int32(atI))
		i, j = atI+step, atJ+step
		return true
	}
	for far := 0; far < reach && (lastI-i)*step >= 0 && (lastJ-j)*step >= 0; far++ {
		for near := far; near >= 0; near-- {
			if pair(far, near) || pair(near, far) {
				far = -1
				break
			}
		}
	}
	return i, j
}

// dropDoubtful takes back each guess at a word that is hidden elsewhere, since the hook may have meant this one.
func (a *alignment) dropDoubtful() {
	if len(a.guesses) == 0 {
		return
	}
	hidden := map[uint64]bool{}
	for i, w := range a.stored.words {
		if a.partners[i] == 0 && w.hash != separatorHash {
			hidden[w.hash] = true
		}
	}
	for _, i := range a.guesses {
		if hidden[a.stored.words[i].hash] {
			a.partners[i] = 0
		}
	}
}

// found counts the words that have a partner.
func (a *alignment) found() (count int) {
	for i, partner := range a.partners {
		if partner > 0 && a.stored.words[i].hash != separatorHash {
			count++
		}
	}
	return count
}

func (a *alignment) foundHalf() bool { return 2*a.found() >= max(len(a.partners)-2, 1) }

// longestGap is the most words in a row that have no partner.
func (a *alignment) longestGap() (longest int) {
	gap := 0
	for _, partner := range a.partners[1:] {
		if gap++; partner > 0 {
			gap = 0
		}
		longest = max(longest, gap)
	}
	return longest
}

// runs remembers where a search has seen runs of words. Of two that share a slot it keeps the earlier,
// which loses little: the run after a missed one is found, and is then followed backwards.
type runs struct {
	words  []word
	length int
	slots  []int32
	shift  int
}

func newRuns(words []word, length int) *runs {
	size := bits.Len(uint(len(words))) + 1
	return &runs{words: words, length: length, slots: make([]int32, 1<<size), shift: 64 - size}
}

func (r *runs) hash(at int) (hash uint64) {
	const golden = 0x9E3779B97F4A7C15 // It spreads the low bits to the high ones, which choose the slot.
	for _, w := range r.words[at : at+r.length] {
		hash = (hash + w.hash) * golden
	}
	return hash
}

// nearestRun finds the run that two texts share soonest after i and j, or else their ends.
// It reads only as far as it skips, so all the searches of an alignment take linear time together.
func nearestRun(ours, theirs *runs, i, j int) (int, int) {
	for skip := 0; i+skip+ours.length <= len(ours.words) || j+skip+theirs.length <= len(theirs.words); skip++ {
		if at, found := ours.visit(i, skip, theirs, j); found {
			return i + skip, at
		}
		if at, found := theirs.visit(j, skip, ours, i); found {
			return at, j + skip
		}
	}
	return len(ours.words), len(theirs.words)
}

// visit notes the run at from+skip, and looks for it among those of the other text that this search has noted.
func (r *runs) visit(from, skip int, other *runs, otherFrom int) (at int, found bool) {
	if from+skip+r.length > len(r.words) {
		return 0, false
	}
	hash := r.hash(from + skip)
	if slot := &r.slots[hash>>r.shift]; int(*slot) < from || int(*slot) > from+skip {
		*slot = int32(from + skip)
	}
	at = int(other.slots[hash>>other.shift])
	return at, otherFrom <= at && at <= otherFrom+skip && other.hash(at) == hash
}
