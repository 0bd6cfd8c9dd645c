package excerpt

import "strings"

// DraftMark stands in for the mark while a text is measured. Every mark costs the same.
const DraftMark = "aaaaa"

// Marked renders a text whose own lines carry a mark that none of the quoted
// text contains, so quotations need no escaping and still cannot pass for
// structure. The mark depends only on the text.
func Marked(render func(mark string) string) string {
	draft := render(DraftMark)
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
	hash := uint64(fnvOffset)
	for i := range len(draft) {
		hash = (hash ^ uint64(draft[i])) * fnvPrime
	}
	for ; ; hash++ {
		if mark := spell(hash); !strings.Contains(draft, mark) {
			return render(mark)
		}
	}
}

// spell uses no vowels, so a mark is never a word.
func spell(n uint64) string {
	const letters = "bcdfghjklmnpqrstvwxz"
	var mark [len(DraftMark)]byte
	for i := range mark {
		mark[i] = letters[n%uint64(len(letters))]
		n /= uint64(len(letters))
	}
	return string(mark[:])
}
