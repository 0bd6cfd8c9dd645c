package recall

import (
	"slices"

	"pi-compact-ahead/policy/transcript"
)

const (
	placesPerEntry = 3
	// reweighEvery is the number of passages for which weights are reused, once they have settled.
	reweighEvery = 64
)

// finder is the task of a request with a query.
type finder struct {
	query query
	// within is the id of the only entry searched, if any.
	within string
	skip   int

	scanner scanner
	rarity  rarity
	part    transcript.Part
	// partOffset is the open part's within its entry, and earlierBytes the size of the parts before it.
	partOffset, earlierBytes int
	entries, passages        int

	current *result
	results []*result
	matches int
}

func newFinder(q query, within string, skip int) *finder {
	f := &finder{query: q, within: within, skip: skip, rarity: rarity{terms: len(q.terms)}}
	f.scanner = scanner{terms: q.terms, matcher: newMatcher(q.terms), report: f.consider}
	return f
}

func (f *finder) open(part transcript.Part, offset int, newEntry bool) {
	f.endPart()
	if newEntry {
		f.endResult()
		f.entries++
	}
	f.part, f.partOffset = part, offset
	f.scanner.begin(offset)
}

func (f *finder) write(piece []byte) {
	// Earlier answers only repeat the history, and earlier calls would match their own query best.
	isEcho := f.part.Name == ToolName && (f.part.Kind == transcript.ToolCall || f.part.Kind == transcript.ToolResult)
	if !isEcho || f.within != "" {
		f.scanner.write(piece)
	}
}

func (f *finder) answer() Answer {
	f.endPart()
	f.endResult()
	f.reweigh(0)
	f.results = f.rarity.rank(f.results)
	return f.report()
}

func (f *finder) endPart() {
	f.scanner.flush()
	f.earlierBytes += f.scanner.base + len(f.scanner.window) - f.partOffset
}

// consider keeps a passage if it is among its entry's best. The rarity of a
// term is only known at the end, so until then it goes by the text so far.
func (f *finder) consider(p passage) {
	f.rarity.count(p.evidence)
	if f.passages++; f.passages < reweighEvery || f.passages%reweighEvery == 0 {
		f.reweigh(p.end - f.partOffset)
	}
	if f.current == nil {
		f.current = &result{}
	}
	r := f.current
	r.count++
	r.found |= p.found
	at, score := len(r.best), f.rarity.score(p.evidence)
	for at > 0 && score > f.rarity.score(r.best[at-1].evidence) {
		at--
	}
	if at < placesPerEntry {
		kept := r.best[:min(len(r.best), placesPerEntry-1)]
		r.best = slices.Insert(kept, at, place{evidence: p.evidence, part: f.part, snippet: f.scanner.snippet(p)})
	}
	if f.within != "" {
		f.endResult()
	}
}

func (f *finder) reweigh(bytesOfPart int) {
	f.rarity.reweigh(f.entries + (f.earlierBytes+bytesOfPart)/passageSpan)
}

func (f *finder) endResult() {
	if f.current == nil {
		return
	}
	f.matches++
	// Among equals the newer entry wins, but an entry's passages stay in reading order.
	if f.current.precedence = f.matches; f.within != "" {
		f.current.precedence = -f.matches
	}
	f.results, f.current = append(f.results, f.current), nil
	if len(f.results) == poolSize {
		f.results = f.rarity.rank(f.results)
	}
}
