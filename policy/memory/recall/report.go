package recall

import (
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	resultsPerPage = 8
	// fewResults is the most results that leave room for more than one excerpt each.
	fewResults = 3
	// resultsCost ends a page of excerpts early.
	resultsCost = 3500 * excerpt.Token
)

// outputCost is what a call's output may cost, by the call's place on the page.
func outputCost(rank int) excerpt.Cost {
	switch {
	case rank == 0:
		return 1500 * excerpt.Token
	case rank < fewResults:
		return 400 * excerpt.Token
	default:
		return 80 * excerpt.Token
	}
}

// report words the ranked results.
func (f *finder) report() Answer {
	results := f.ranking.results
	searched := count(f.entries, "entry", "entries")
	if f.scope.within != "" {
		searched = "entry " + name(f.scope.within)
	}
	if f.scope.from != "" {
		searched += ", from " + name(f.scope.from) + " only"
	}
	if len(results) == 0 {
		lines := append([]string{"No match in " + searched + " of the compacted history."}, f.notes()...)
		if f.inContext|f.outOfScope == 0 {
			lines = append(lines, "Try other words, or a shorter part of the name.")
		}
		return Answer{Headline: "no match in " + searched, Text: strings.Join(lines, "\n")}
	}
	headline := count(f.ranking.matches, "match", "matches") + " in " + searched
	if f.skip >= len(results) {
		return Answer{Headline: "no more matches", Text: headline + ", and offset " + strconv.Itoa(f.skip) +
			" is past the last that can be shown. With a query, offset is the number of results to skip: 0 to " +
			strconv.Itoa(len(results)-1) + ". To read an entry, give its id without a query."}
	}
	exact, images := fitExact(results, f.skip), results[f.skip].firstImages()
	return Answer{Headline: headline, Images: images, Text: write(func(s *sheet) {
		s.say(headline + ", best first. " + historyNotice)
		for _, note := range f.notes() {
			s.say(note)
		}
		exact.show(s)
		next := f.skip + len(exact.items)
		for next < min(f.skip+resultsPerPage, len(results)) && !results[next].isExact() && (next == f.skip || s.cost() < resultsCost) {
			one := &sheet{mark: s.mark}
			if f.reportResult(one, next); next > f.skip && s.cost()+one.cost() > answerCost {
				break
			}
			s.text.WriteString(one.text.String())
			next++
		}
		if len(images) > 0 {
			s.say("Attached: " + count(len(images), "image", "images") + " of result " + strconv.Itoa(f.skip+1) + ".")
		}
		s.say(f.nextSteps(next))
	})}
}

func resultHeading(index int, from source, offset int) string {
	return strconv.Itoa(index+1) + ". " + from.speaker() + ", id " + name(from.Entry) + ", offset " + strconv.Itoa(offset) + from.when()
}

func (r *result) outputLine() string {
	return "its " + r.exchange.output.outcome() + ", id " + name(r.exchange.output.Entry) + r.imageNote()
}

func (r *result) imageNote() string {
	if r.images == 0 {
		return ""
	}
	return ", with " + count(r.images, "image", "images")
}

// firstImages are those that an exact result's call returned, such as a picture that was read.
func (r *result) firstImages() []Image {
	if !r.isExact() {
		return nil
	}
	var images []Image
	for i := range min(r.images, imagesPerAnswer) {
		images = append(images, Image{Entry: r.exchange.output.Entry, Index: i})
	}
	return images
}

// reportResult shows a result by its excerpts. A match in a call brings its output, and a match in output its call.
func (f *finder) reportResult(s *sheet, index int) {
	r, room := f.ranking.results[index], outputCost(index-f.skip)
	e, best, others := r.exchange, r.best[0], r.best[1:]
	text, offset := best.snippet.excerpt()
	heading, shown := resultHeading(index, best.from, offset), 1
	if best.from.Kind != transcript.ToolCall {
		heading += r.imageNote()
	}
	s.say(heading)
	if r.userCommand == nil || offset > best.from.offset {
		s.quote(text)
	} else if r.userCommand.show(s, "", room) {
		return
	}
	if r.reply != nil {
		r.reply.show(s, room)
	}
	// An excerpt from the middle of a call does not say which file or command it was.
	if e != nil && (best.from.Kind != transcript.ToolCall || offset > best.from.offset) {
		s.say("its call, id " + name(e.call.Entry))
		e.brief.show(s, "", briefCost)
	}
	if e != nil && best.from.Kind == transcript.ToolCall && e.printed != nil {
		s.say(r.outputLine())
		if e.printed.show(s, "", room) {
			others = slices.DeleteFunc(slices.Clone(others), func(p place) bool { return p.from.Kind == transcript.ToolResult })
			shown += r.countInOutput
		}
	}
	for _, p := range others {
		if len(f.ranking.results) > fewResults || s.cost() >= answerCost/3 {
			break
		}
		text, offset := p.snippet.excerpt()
		s.say(resultHeading(index, p.from, offset))
		s.quote(text)
		shown++
	}
	if more := r.count - shown; more > 0 {
		where := " in that entry: give its id with the query."
		if e != nil {
			where = " in that call and its output: give an id with the query."
		}
		s.say(count(more, "more place", "more places") + where)
	}
}

// notes say what was not searched for, and where the words are that gave no result.
func (f *finder) notes() []string {
	var notes []string
	if f.query.shortened {
		notes = append(notes, "Only the first "+strconv.Itoa(maxQueryChars)+" characters of the query were searched for.")
	}
	// A path can name a call in another spelling, and was then found after all.
	if results := f.ranking.results; len(results) > 0 && results[0].isExact() {
		return notes
	}
	missing := f.query.words
	for i := range f.query.terms {
		if f.ranking.rarity.found[i] > 0 {
			missing &^= 1 << i
		}
	}
	note := func(label string, terms termSet) {
		var words []string
		for i, term := range f.query.terms {
			if missing&terms&(1<<i) != 0 {
				words = append(words, term)
			}
		}
		if missing &^= terms; len(words) > 0 {
			notes = append(notes, label+excerpt.Line(strings.Join(words, ", "), 100*excerpt.Token))
		}
	}
	if f.scope.within != "" {
		note("Not found there: ", missing)
	}
	note("Found only if you search without from: ", f.outOfScope)
	note("Not in the compacted history, but still in your context: ", f.inContext)
	note("Found nowhere: ", missing)
	return notes
}

func (f *finder) nextSteps(next int) string {
	const readOn = "To read on, give an id and its offset without a query."
	switch {
	case next < len(f.ranking.results):
		return readOn + " For more results, repeat this call with offset " + strconv.Itoa(next) + "."
	case f.ranking.overflowed:
		return readOn + " Only the best " + strconv.Itoa(maxResults) + " can be shown; narrow the query."
	default:
		return readOn
	}
}
