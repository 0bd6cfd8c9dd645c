package hidden

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// sureRun is how many words in a row are the same passage, wherever they are.
	sureRun = 4
	// reach is how far from a passage a single word is still taken for the same.
	reach = 16
	// maskWords is the most words that a mask is taken to have.
	maskWords = 4
	// A mask of up to longestMask bytes is known by the alike bytes that follow it.
	longestMask, alike = 24, 24
	// shortMessage is how many bytes a message may have, and still be looked for by pairs of words.
	shortMessage = 400
)

// alignment pairs the words of a stored text with those that were sent, in order and each once.
// So a word that a hook masked stays hidden, even if the same word was sent in another place.
type alignment struct {
	// stored and sent list only the words of the gap in hand. Equal passages are skipped as bytes, which is far quicker.
	stored, sent *reader
	// partners holds a sent word's index for each stored one, or 0.
	partners []int

	hidden stretches
	// hasRun says that some passage is surely the same, and lostRun that as many words in a row are hidden.
	hasRun, lostRun bool
}

// locate aligns a message. A short one that is masked and wrapped in other text may have no sure run.
func locate(stored, sent string) *alignment {
	a := align(stored, sent, sureRun)
	if len(stored) <= shortMessage && !a.hasRun {
		if loose := align(stored, sent, 2); loose.foundHalf() && loose.found() > a.found() {
			return loose
		}
	}
	return a
}

func align(stored, sent string, run int) *alignment {
	a := &alignment{stored: newReader(stored, run), sent: newReader(sent, run)}
	a.hasRun = len(wordsOf(stored[:min(commonStart(stored, sent), shortMessage)])) >= sureRun
	for i, j, more := 0, 0, true; more; {
		equal := commonStart(stored[i:], sent[j:])
		if word, mask := maskedWord(stored[i+equal:], sent[j+equal:]); word > 0 {
			a.hasRun = a.hasRun || len(wordsOf(stored[i+equal+word:][:alike])) >= sureRun
			a.hidden.end()
			a.hidden.add(i+equal, i+equal+word)
			i, j = i+equal+word, j+equal+mask
			continue
		}
		a.stored.begin(i + equal)
		a.sent.begin(j + equal)
		more = readToSharedRun(a.stored, a.sent)
		a.hasRun = a.hasRun || (more && run == sureRun)
		a.pairGap(i+equal > 0 && stored[i+equal-1] != 0)
		a.hideUnpaired()
		i, j = a.stored.last().end, a.sent.last().end
	}
	return a
}

// maskedWord is the length of a word that stored begins with and of the mask that sent has for it, if the two then go on alike.
// That is the usual change, and needs no search.
func maskedWord(stored, sent string) (word, mask int) {
	w := wordAfter(stored[:min(len(stored), shortMessage)], 0)
	if w.start > 0 || w.hash == separatorHash || w.end == shortMessage || len(stored) < w.end+alike {
		return 0, 0
	}
	mask = strings.Index(sent[:min(len(sent), longestMask+alike)], stored[w.end:w.end+alike])
	if mask <= 0 || strings.Contains(sent[:mask], stored[:w.end]) {
		return 0, 0
	}
	return w.end, mask
}

// commonStart is the length of what two texts begin with, short of any word that goes on differently.
func commonStart(a, b string) (n int) {
	limit := min(len(a), len(b))
	for n+8 <= limit && eightAt(a, n) == eightAt(b, n) {
		n += 8
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	for n > 0 && (splitsWord(a, n) || splitsWord(b, n)) {
		n--
	}
	return n
}

// commonEnd is the same for their ends.
func commonEnd(a, b string) (n int) {
	for limit := min(len(a), len(b)); n < limit && a[len(a)-1-n] == b[len(b)-1-n]; {
		n++
	}
	for n > 0 && (splitsWord(a, len(a)-n) || splitsWord(b, len(b)-n)) {
		n--
	}
	return n
}

// splitsWord also holds within a character.
func splitsWord(text string, at int) bool {
	if at == 0 || at == len(text) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(text[:at])
	next, _ := utf8.DecodeRuneInString(text[at:])
	return !utf8.RuneStart(text[at]) || (classOf(last) == letter && classOf(next) == letter)
}

func (a *alignment) same(i, j int) bool { return a.stored.words[i].hash == a.sent.words[j].hash }

// pairGap pairs the words of a gap, whose last words are partners. A passage may come before it.
func (a *alignment) pairGap(afterPassage bool) {
	lastI, lastJ := len(a.stored.words)-1, len(a.sent.words)-1
	a.partners = append(a.partners[:0], make([]int, lastI+1)...)
	for ; lastI > 0 && lastJ > 0 && a.same(lastI, lastJ); lastI, lastJ = lastI-1, lastJ-1 {
		a.partners[lastI] = lastJ
	}
	if lastI == 0 || lastJ == 0 {
		return
	}
	sentReach, forwards, backwards := reach, true, true
	// Where a hook has added much, a word may be its own. So only those just past a mask count, on a side where the message is.
	if lastJ > lastI+reach {
		beforePassage := a.stored.words[lastI+1].hash != separatorHash
		sentReach, forwards, backwards = maskWords+1, afterPassage || !beforePassage, beforePassage || !afterPassage
	}
	i, j := 1, 1
	if forwards {
		i, j = a.guess(i, j, lastI, lastJ, +1, sentReach)
	}
	if backwards {
		a.guess(lastI, lastJ, i, j, -1, sentReach)
	}
	a.dropDoubtful(a.partners[:lastI+1])
}

// guess pairs single words from one end of a gap towards the other, for as long as they are near. It returns where it stopped.
func (a *alignment) guess(i, j, lastI, lastJ, step, sentReach int) (int, int) {
	pair := func(skipI, skipJ int) bool {
		atI, atJ := i+skipI*step, j+skipJ*step
		if skipJ >= sentReach || (lastI-atI)*step < 0 || (lastJ-atJ)*step < 0 || !a.same(atI, atJ) {
			return false
		}
		a.partners[atI], i, j = atJ, atI+step, atJ+step
		return true
	}
	for far := 0; far < reach && far <= max((lastI-i)*step, (lastJ-j)*step); far++ {
		for near := far; near >= 0; near-- {
			if pair(far, near) || pair(near, far) {
				far = -1
				break
			}
		}
	}
	return i, j
}

// dropDoubtful takes back each guess at a word that is hidden elsewhere in the gap, since the hook may have meant this one.
func (a *alignment) dropDoubtful(guesses []int) {
	if slices.Max(guesses) == 0 {
		return
	}
	hidden := map[uint64]bool{}
	for i, partner := range guesses {
		if partner == 0 {
			hidden[a.stored.words[i].hash] = true
		}
	}
	for i := range guesses {
		if hidden[a.stored.words[i].hash] {
			guesses[i] = 0
		}
	}
}

// hideUnpaired hides the words that have no partner, and the signs around them that were not sent.
func (a *alignment) hideUnpaired() {
	before := 0
	for i, partner := range a.partners {
		if partner == 0 {
			continue
		}
		from, sentFrom := a.stored.words[before].end, a.sent.words[a.partners[before]].end
		a.hidden.gap(from, a.stored.text[from:a.stored.words[i].start], a.sent.text[sentFrom:a.sent.words[partner].start])
		a.lostRun, before = a.lostRun || i-before > sureRun, i
	}
}

// found is how many of the stored bytes were sent.
func (a *alignment) found() int {
	found := len(a.stored.text)
	for span := range slices.Chunk(a.hidden.bounds, 2) {
		found -= span[1] - span[0]
	}
	return found
}

func (a *alignment) foundHalf() bool { return 2*a.found() > len(a.stored.text) }

func (a *alignment) verdict() Verdict { return Verdict{Spans: a.hidden.in(a.stored.text)} }
