// Package report shows the benchmark's results as text and as a chart.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/timing"
	"pi-compact-ahead/test/console"
)

// Table has a column for each result, and notes under it. Ratios are to the first.
func Table(results []replay.Result, best hindsight.Timing) string {
	var text strings.Builder
	row := func(name string, cell func(replay.Result) string) { writeRow(&text, name, results, cell) }
	base := results[0].Cost.Total()
	row("", func(r replay.Result) string { return string(r.Strategy) })
	row("Waits on a summary", func(r replay.Result) string { return strconv.Itoa(len(r.Waits)) })
	row("Prompts refused", func(r replay.Result) string { return strconv.Itoa(r.Refused) })
	row("Peak context", func(r replay.Result) string { return console.Thousands(r.Peak()) })
	row("Mean context", func(r replay.Result) string { return console.Thousands(r.Mean()) })
	row("Compactions", func(r replay.Result) string { return strconv.Itoa(r.Compactions) })
	row("Summaries paid for", func(r replay.Result) string { return strconv.Itoa(r.Summaries) })
	cost := func(name string, part func(replay.Cost) float64) {
		row(name, func(r replay.Result) string { return dollars(part(r.Cost)) + " " + ratio(part(r.Cost), base) })
	}
	cost("Cost", replay.Cost.Total)
	cost("  cached input", func(c replay.Cost) float64 { return c.Cached })
	cost("  newly written input", func(c replay.Cost) float64 { return c.Written })
	cost("  output", func(c replay.Cost) float64 { return c.Output })
	cost("  summaries", func(c replay.Cost) float64 { return c.Summaries })
	cost("  cache warming", func(c replay.Cost) float64 { return c.Warming })
	row("Cost that Pi shows", func(r replay.Result) string { return dollars(r.Shown) + " " + ratio(r.Shown, results[0].Shown) })
	if _, made := replay.WorstEstimate(results[0], results); made {
		row("  estimated by savings", func(r replay.Result) string {
			estimate, _ := replay.WorstEstimate(r, results)
			return fmt.Sprintf("%s %+4.1f%%", dollars(estimate), 100*(estimate/r.Shown-1))
		})
	}
	row("Cost over hindsight's", func(r replay.Result) string { return ratio(r.Cost.Total(), best.Dollars) })
	row("Loss at the worst ending", func(r replay.Result) string { return worstEnding(r, results[0]) })
	row("User's messages kept", func(r replay.Result) string { return share(r.Messages) })
	row("Edited files kept", func(r replay.Result) string { return share(r.Files) })
	row("Reused names kept", func(r replay.Result) string { return share(r.Names) })
	if !math.IsInf(best.Dollars, 1) {
		fmt.Fprintf(&text, "\nWith hindsight, the best timing costs %s (%s), with %s.\n",
			dollars(best.Dollars), ratio(best.Dollars, base), Count(len(best.Before), "compaction"))
	}

	for _, r := range results {
		if r.Overflowed > 0 {
			fmt.Fprintf(&text, "\n%s: %s ended over the window, so not every reply was played.\n", r.Strategy, Count(r.Overflowed, "run"))
		}
		for _, warning := range r.Warnings {
			fmt.Fprintf(&text, "\n%s warned: %s\n", r.Strategy, warning)
		}
	}
	return text.String()
}

func writeRow(text *strings.Builder, name string, results []replay.Result, cell func(replay.Result) string) {
	fmt.Fprintf(text, "%-24s", name)
	for _, r := range results {
		fmt.Fprintf(text, "%16s", cell(r))
	}
	text.WriteString("\n")
}

// Timings has a line for each measure, with ratios to the first contender.
func Timings(contenders []timing.Contender, rows []timing.Row) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-29s%11s", "Median", contenders[0].Name)
	for _, c := range contenders[1:] {
		fmt.Fprintf(&text, "%20s", c.Name)
	}
	for _, r := range rows {
		fmt.Fprintf(&text, "\n%-29s%8.1f %s", r.Name, r.Values[0], r.Unit)
		for _, value := range r.Values[1:] {
			fmt.Fprintf(&text, "%10.1f %s%7s", value, r.Unit, ratio(value, r.Values[0]))
		}
	}
	return text.String() + "\n"
}

// Count writes a number of things, as 1 run or 2 runs.
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// worstEnding is the most that r had spent beyond base after any request.
func worstEnding(r, base replay.Result) string {
	worst, at := 0.0, 0
	for i := range min(len(r.Spent), len(base.Spent)) {
		if loss := r.Spent[i] - base.Spent[i]; loss > worst {
			worst, at = loss, i
		}
	}
	if worst < halfCent {
		return "-"
	}
	return "+" + dollars(worst) + " " + ratio(r.Spent[at], base.Spent[at])
}

const halfCent = 0.005

func dollars(amount float64) string { return fmt.Sprintf("$%.2f", amount) }

func ratio(value, base float64) string {
	if base == 0 || math.IsInf(base, 1) {
		return "-"
	}
	return fmt.Sprintf("%.2f×", value/base)
}

// share rounds down, so that 100% means all.
func share(s replay.Share) string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d%%", 100*s.Kept/s.Of)
}
