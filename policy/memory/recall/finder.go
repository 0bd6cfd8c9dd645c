package recall

import (
	"slices"

	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	placesPerResult = 3
	// reweighEvery is the number of passages for which weights are reused, once they have settled.
	reweighEvery = 64
	// maxWaiting is the most calls of one reply that are joined with their output.
	maxWaiting = 128
)

// finder is the task of a request with a query.
type finder struct {
	query query
	scope scope
	skip  int

	scanner scanner
	ranking ranking
	replies replies
	// entries and earlierBytes measure what was searched before the open part.
	entries, earlierBytes, passages int
	// inContext and outOfScope are the terms seen in text that can give no result.
	inContext, outOfScope termSet

	part source
	// current collects the open part's passages. It is nil if the part can give no result.
	current *result
	// finishing are the results that end with the open entry, and waiting the calls whose output is still to come.
	finishing, waiting []*result
}

func newFinder(q query, in scope, skip int) *finder {
	f := &finder{query: q, scope: in, skip: skip, ranking: ranking{rarity: rarity{terms: len(q.terms)}}}
	f.scanner = scanner{terms: q.terms, matcher: newMatcher(q.terms), report: f.consider}
	return f
}

// isEcho knows recall's own parts. Its answers only repeat the history, and its calls would match their own query best.
func (f *finder) isEcho() bool {
	return f.part.isOfTool() && f.part.Name == ToolName && f.scope.within == ""
}

func (f *finder) open(from source) {
	f.endPart()
	f.part = from
	f.scanner.begin(from.offset)
	if from.startsEntry() {
		f.endEntry(from.Kind != transcript.ToolResult && from.Kind != transcript.Other)
		if !from.Live {
			f.entries++
		}
	}
	switch {
	case from.Kind == transcript.Image:
		if f.current != nil {
			f.current.images++
		}
	case from.Live || f.isEcho() || !f.scope.admits(from):
		f.current = nil
	case f.scope.within != "":
		f.current = &result{}
	case from.Kind == transcript.ToolCall:
		f.openCall()
	case from.Kind == transcript.ToolResult:
		f.openOutput()
	default:
		f.openMessage()
	}
	if f.scope.within == "" {
		f.replies.open(from, f.current)
	}
}

func (f *finder) openCall() {
	if len(f.waiting) == maxWaiting {
		f.ranking.add(f.waiting[0])
		f.waiting = f.waiting[1:]
	}
	f.current = &result{exchange: newExchange(f.part)}
	f.waiting = append(f.waiting, f.current)
}

func (f *finder) openOutput() {
	i := slices.IndexFunc(f.waiting, func(r *result) bool { return r.exchange.call.Call == f.part.Call })
	if i < 0 {
		f.openMessage()
		return
	}
	r := f.waiting[i]
	f.current, f.finishing, f.waiting = r, append(f.finishing, r), slices.Delete(f.waiting, i, i+1)
	r.exchange.output = f.part
	if r.isExact() {
		r.exchange.printed = newQuote(f.part.offset, answerCost)
	} else if r.count > 0 {
		r.exchange.printed = newQuote(f.part.offset, outputCost(0))
	}
}

func (f *finder) openMessage() {
	if len(f.finishing) == 0 {
		f.finishing = append(f.finishing, &result{})
	}
	f.current = f.finishing[0]
	if f.part.Kind == transcript.Other && f.part.Name == transcript.UserCommand {
		f.current.userCommand = newQuote(f.part.offset, outputCost(0))
	}
}

func (f *finder) argument(part transcript.Part, label string, offset int) {
	if !f.isEcho() {
		f.scanner.write([]byte(label))
	}
	if call := f.openedCall(); call != nil {
		call.addArgument(part, label, offset)
	}
}

// scriptRecalled notes that the open output may only repeat the history.
func (f *finder) scriptRecalled() {
	if f.current != nil {
		f.current.isEcho = true
	}
}

func (f *finder) write(piece []byte) {
	if !f.isEcho() {
		f.scanner.write(piece)
	}
	f.replies.write(piece)
	switch r := f.current; {
	case r == nil:
	case r.userCommand != nil:
		r.userCommand.write(piece)
	case f.openedCall() != nil:
		r.exchange.writeCall(piece)
	case r.exchange != nil && r.exchange.printed != nil:
		r.exchange.printed.write(piece)
	}
}

// openedCall returns the exchange whose call is the open part, if there is one.
func (f *finder) openedCall() *exchange {
	if f.current == nil || f.part.Kind != transcript.ToolCall {
		return nil
	}
	return f.current.exchange
}

func (f *finder) answer() Answer {
	f.endPart()
	f.endEntry(true)
	f.reweigh(0)
	f.ranking.sort()
	return f.report()
}

func (f *finder) endPart() {
	f.scanner.flush()
	if f.current != nil {
		f.earlierBytes += f.scanner.base + len(f.scanner.window) - f.part.offset
	}
	if call := f.openedCall(); call != nil {
		call.endCall(f.query.whole)
	}
}

// endEntry ranks what the entry finished. Once the turn is over, a call that still waits never ran.
func (f *finder) endEntry(turnIsOver bool) {
	if turnIsOver {
		f.finishing, f.waiting = append(f.finishing, f.waiting...), nil
	}
	for _, r := range f.finishing {
		f.ranking.add(r)
	}
	f.finishing, f.current = f.finishing[:0], nil
}

// consider keeps a passage if it is among its result's best. The rarity of a
// term is only known at the end, so until then it goes by the text so far.
func (f *finder) consider(p passage) {
	r, rarity := f.current, &f.ranking.rarity
	switch {
	case f.part.Live:
		f.inContext |= p.found
		return
	case r == nil:
		f.outOfScope |= p.found
		return
	}
	rarity.count(p.evidence)
	if f.passages++; f.passages < reweighEvery || f.passages%reweighEvery == 0 {
		f.reweigh(p.end - f.part.offset)
	}
	r.count++
	if f.part.Kind == transcript.ToolResult {
		r.countInOutput++
	}
	r.found |= p.found
	at, score := len(r.best), rarity.score(p.evidence)
	for at > 0 && score > rarity.score(r.best[at-1].evidence) {
		at--
	}
	if at < placesPerResult {
		kept := r.best[:min(len(r.best), placesPerResult-1)]
		r.best = slices.Insert(kept, at, place{evidence: p.evidence, from: f.part, snippet: f.scanner.snippet(p)})
	}
	if f.scope.within != "" {
		r.inReadingOrder = true
		f.ranking.add(r)
		f.current = &result{}
	}
}

func (f *finder) reweigh(bytesOfPart int) {
	f.ranking.rarity.reweigh(f.entries + (f.earlierBytes+bytesOfPart)/passageSpan)
}
