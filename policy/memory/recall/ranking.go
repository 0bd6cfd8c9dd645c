package recall

import (
	"cmp"
	"slices"

	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// maxResults is how deep into the ranking a model can page.
	maxResults = 100
	// poolSize is how many results gather before the worst are dropped.
	poolSize = 2 * maxResults
)

// place is a passage that may be shown.
type place struct {
	evidence
	from    source
	snippet snippet
}

// result is a message or an exchange that matches or, in a search within one entry, a passage.
type result struct {
	// best are its best passages, best first, of count in all. An exact result may have none.
	best                 []place
	count, countInOutput int
	// found are the terms anywhere in it.
	found termSet

	exchange    *exchange
	userCommand *quote
	reply       *reply
	images      int
	// repeats counts the earlier results that were just the same.
	repeats int
	// precedesEdit marks an exact result that shows a file as it was before an edit.
	precedesEdit bool
	// isEcho marks the output of a script that called recall.
	isEcho bool

	// Among equals the later result wins, unless they are to stay inReadingOrder.
	inReadingOrder    bool
	precedence, score int
}

// isExact says that the query is one of the call's arguments, so the model wants what the call did.
func (r *result) isExact() bool { return r.exchange != nil && r.exchange.subject != nil }

// ranking keeps the best results.
type ranking struct {
	rarity  rarity
	results []*result
	matches int
	// overflowed says that results were dropped.
	overflowed bool
	// lastLook is the latest exact result that worked and was no edit, until an edit follows it.
	lastLook *result
}

// add takes a finished result, and ignores one that did not match.
func (k *ranking) add(r *result) {
	if r.count == 0 && !r.isExact() {
		return
	}
	k.matches++
	if r.precedence = k.matches; r.inReadingOrder {
		r.precedence = -k.matches
	}
	if r.isExact() {
		k.absorbRepeat(r)
		k.noteEdit(r)
	}
	if k.results = append(k.results, r); len(k.results) == poolSize {
		k.sort()
	}
}

// absorbRepeat lets r stand for an earlier run with the same outcome, to leave room for those that differed.
func (k *ranking) absorbRepeat(r *result) {
	i := slices.IndexFunc(k.results, func(earlier *result) bool {
		return earlier.isExact() && earlier.images+r.images == 0 && r.exchange.repeats(earlier.exchange)
	})
	if i >= 0 {
		r.repeats, r.precedesEdit = k.results[i].repeats+1, k.results[i].precedesEdit
		k.results = slices.Delete(k.results, i, i+1)
	}
}

func (k *ranking) noteEdit(r *result) {
	switch {
	case !r.exchange.worked():
	case !r.exchange.isEdit():
		k.lastLook = r
	case k.lastLook != nil:
		k.lastLook.precedesEdit, k.lastLook = true, nil
	}
}

// sort puts the best first, and drops those past maxResults. Terms outside a
// result's best passage count too, though for less.
func (k *ranking) sort() {
	for _, r := range k.results {
		if !r.isExact() {
			r.score = k.rarity.score(r.best[0].evidence) + sum(&k.rarity.foundWeight, r.found)
		}
	}
	slices.SortFunc(k.results, func(a, b *result) int {
		return cmp.Or(b.tier()-a.tier(), b.score-a.score, b.standing()-a.standing(), b.precedence-a.precedence)
	})
	if len(k.results) > maxResults {
		k.results, k.overflowed = slices.Delete(k.results, maxResults, len(k.results)), true
	}
}

// tier comes before any score.
func (r *result) tier() int {
	switch {
	case r.isEcho:
		return -1
	case r.precedesEdit:
		return 2
	case r.isExact():
		return 1
	default:
		return 0
	}
}

// standing parts equal scores: the user's words, then a call, which brings its output along, then the rest.
// A summary is last, since it only retells them.
func (r *result) standing() int {
	switch {
	case r.isExact():
		return 0
	case r.best[0].from.Kind == transcript.User:
		return 2
	case r.best[0].from.Kind == transcript.ToolCall:
		return 1
	case r.best[0].from.Kind == transcript.Summary:
		return -1
	default:
		return 0
	}
}
