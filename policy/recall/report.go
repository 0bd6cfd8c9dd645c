package recall

import (
	"strconv"
	"strings"

	"pi-compact-ahead/policy/excerpt"
)

const (
	resultsPerPage = 8
	// fewResults is the most results that leave room for more than one excerpt each.
	fewResults = 3
	// resultsCost ends a page of results early.
	resultsCost = 2500 * excerpt.Token
)

// report words the ranked results.
func (f *finder) report() Answer {
	scope := count(f.entries, "entry", "entries")
	if f.within != "" {
		scope = "entry " + name(f.within)
	}
	if f.matches == 0 {
		return Answer{Headline: "no match in " + scope, Text: "No match in " + scope + " of the compacted history. " +
			"Try other words, or a shorter part of the name. What is still in your context is not searched."}
	}
	headline := count(f.matches, "match", "matches") + " in " + scope
	if f.skip >= len(f.results) {
		return Answer{Headline: "no more matches", Text: headline + ", and offset " + strconv.Itoa(f.skip) +
			" is past the last that can be shown. With a query, offset is the number of results to skip: 0 to " +
			strconv.Itoa(len(f.results)-1) + ". To read an entry, give its id without a query."}
	}
	return Answer{Headline: headline, Text: write(func(s *sheet) {
		s.say(headline + ", best first. " + historyNotice)
		if absent := f.absentWords(); absent != "" {
			s.say("Found nowhere: " + absent)
		}
		next := f.skip
		for next < min(f.skip+resultsPerPage, len(f.results)) && (next == f.skip || s.cost() < resultsCost) {
			f.reportResult(s, next)
			next++
		}
		s.say(f.nextSteps(next))
	})}
}

func (f *finder) reportResult(s *sheet, index int) {
	r := f.results[index]
	places := r.best
	if len(f.results) > fewResults {
		places = places[:1]
	}
	shown := 0
	for _, p := range places {
		if shown > 0 && s.cost() >= resultsCost {
			break
		}
		text, offset := p.snippet.excerpt()
		s.say(strconv.Itoa(index+1) + ". " + speaker(p.part) + ", id " + name(p.part.Entry) + ", offset " + strconv.Itoa(offset))
		s.quote(text)
		shown++
	}
	if more := r.count - shown; more > 0 {
		s.say(count(more, "more place", "more places") + " in that entry: give its id with the query.")
	}
}

func (f *finder) absentWords() string {
	var absent []string
	for i, term := range f.query.terms {
		if f.query.words&(1<<i) != 0 && f.rarity.found[i] == 0 {
			absent = append(absent, term)
		}
	}
	return excerpt.Line(strings.Join(absent, ", "), 100*excerpt.Token)
}

func (f *finder) nextSteps(next int) string {
	const readOn = "To read on, give an id and its offset without a query."
	switch {
	case next < len(f.results):
		return readOn + " For more results, repeat this call with offset " + strconv.Itoa(next) + "."
	case next < f.matches:
		return readOn + " Only the best " + strconv.Itoa(maxResults) + " can be shown; narrow the query."
	default:
		return readOn
	}
}
