package report

import (
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/test/bench/questions"
	"pi-compact-ahead/test/bench/replay"
)

// Questions has a column for each result: the questions answered, where, and of which kind.
func Questions(results []replay.Result) string {
	var text strings.Builder
	row := func(name string, kinds []questions.Kind, outcomes ...questions.Outcome) {
		writeRow(&text, name, results, func(r replay.Result) string {
			var s replay.Share
			for _, q := range r.Questions {
				if slices.Contains(kinds, q.Kind) {
					if s.Of++; slices.Contains(outcomes, q.Outcome) {
						s.Kept++
					}
				}
			}
			return fmt.Sprintf("%d/%d %4s", s.Kept, s.Of, share(s))
		})
	}
	writeRow(&text, "", results, func(r replay.Result) string { return string(r.Strategy) })
	row("Questions answered", questions.Kinds, questions.InContext, questions.Recalled)
	row("  from the context", questions.Kinds, questions.InContext)
	row("  by one call of recall", questions.Kinds, questions.Recalled)
	for _, kind := range questions.Kinds {
		row("  "+string(kind), []questions.Kind{kind}, questions.InContext, questions.Recalled)
	}
	return text.String()
}
