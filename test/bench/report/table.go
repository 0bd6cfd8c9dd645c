// Package report shows the benchmark's results as text and as a chart.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/bench/timing"
	"pi-compact-ahead/test/console"
)

// Table has a column for each result, and notes under it. Costs are relative to the first.
func Table(results []replay.Result) string {
	var text strings.Builder
	row := func(name string, cell func(replay.Result) string) {
		fmt.Fprintf(&text, "%-24s", name)
		for _, r := range results {
			fmt.Fprintf(&text, "%14s", cell(r))
		}
		text.WriteString("\n")
	}
	base := results[0].Cost.Total()
	row("", func(r replay.Result) string { return string(r.Strategy) })
	row("Waits on a summary", func(r replay.Result) string { return strconv.Itoa(len(r.Waits)) })
	row("Prompts refused", func(r replay.Result) string { return strconv.Itoa(r.Refused) })
	row("Peak context", func(r replay.Result) string { return console.Thousands(r.Peak()) })
	row("Mean context", func(r replay.Result) string { return console.Thousands(r.Mean()) })
	row("Compactions", func(r replay.Result) string { return strconv.Itoa(r.Compactions) })
	row("Summaries paid for", func(r replay.Result) string { return strconv.Itoa(r.Summaries) })
	row("Cost", func(r replay.Result) string { return ratio(r.Cost.Total(), base) })
	row("  cached input", func(r replay.Result) string { return ratio(r.Cost.Cached, base) })
	row("  newly written input", func(r replay.Result) string { return ratio(r.Cost.Written, base) })
	row("  output", func(r replay.Result) string { return ratio(r.Cost.Output, base) })
	row("  summaries", func(r replay.Result) string { return ratio(r.Cost.Summaries, base) })
	row("User's messages kept", func(r replay.Result) string { return share(r.Messages) })
	row("Edited files kept", func(r replay.Result) string { return share(r.Files) })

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

// Timings has a line for each measure, with ratios to plain Pi.
func Timings(rows []timing.Row) string {
	const line = "%-29s%11s%20s%20s\n"
	var text strings.Builder
	fmt.Fprintf(&text, line, "Median", "plain Pi", "an empty extension", "pi-compact-ahead")
	for _, r := range rows {
		beside := func(d time.Duration) string { return milliseconds(d) + "  " + ratio(d.Seconds(), r.Plain.Seconds()) }
		fmt.Fprintf(&text, line, r.Name, milliseconds(r.Plain), beside(r.Empty), beside(r.Ours))
	}
	return text.String()
}

// Count writes a number of things, as 1 run or 2 runs.
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

func ratio(value, base float64) string {
	if base == 0 {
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

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
