package traces

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/console"
)

const (
	// autoFloor is the documented floor of the strategy auto.
	autoFloor = 160_000
	// Losing is the ratio to plain Pi above which a conversation counts as a loss.
	Losing = 1.02
)

// lengths divide the conversations by their peak.
var lengths = []int{autoFloor, 250_000, 400_000}

// Row is one way to compact, over all conversations.
type Row struct {
	Name string
	// Dollars has each conversation's cost.
	Dollars []float64
	// Sum is left at zero for hindsight, but for its compactions.
	Sum Result
}

// Comparison has plain Pi in its first row.
type Comparison struct {
	Traces []Trace
	Rows   []Row
}

// Compare plays each trace under each strategy, and then with hindsight.
func Compare(traces []Trace, strategies []replay.Strategy, setup replay.Setup) Comparison {
	c := Comparison{Traces: traces}
	for _, strategy := range strategies {
		row := Row{Name: string(strategy)}
		for _, trace := range traces {
			result := Play(trace, strategy, setup)
			row.Dollars = append(row.Dollars, result.Cost.Total())
			row.Sum.add(result)
		}
		c.Rows = append(c.Rows, row)
	}
	for floor, name := range []string{"hindsight", "  from " + console.Thousands(autoFloor)} {
		row := Row{Name: name}
		for _, trace := range traces {
			best := Hindsight(trace, floor*autoFloor, setup)
			row.Dollars, row.Sum.Compactions = append(row.Dollars, best.Dollars), row.Sum.Compactions+len(best.Before)
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

func (r *Result) add(other Result) {
	r.Compactions, r.Waits, r.Overflows = r.Compactions+other.Compactions, r.Waits+other.Waits, r.Overflows+other.Overflows
	c, o := &r.Cost, other.Cost
	c.Cached, c.Written, c.Output = c.Cached+o.Cached, c.Written+o.Written, c.Output+o.Output
	c.Summaries, c.Warming = c.Summaries+o.Summaries, c.Warming+o.Warming
}

// Ratio is a row's cost against plain Pi's, over the conversations that peak in a range. It also counts those.
func (c Comparison) Ratio(row Row, from, to int) (ratio float64, count int) {
	var cost, plain float64
	for i, trace := range c.Traces {
		if peak := trace.Peak(); from <= peak && (peak < to || to == 0) {
			cost, plain, count = cost+row.Dollars[i], plain+c.Rows[0].Dollars[i], count+1
		}
	}
	return cost / plain, count
}

// Losses counts the conversations that lose, and gives the worst one's ratio and index.
func (c Comparison) Losses(row Row) (count int, worst float64, at int) {
	for i, dollars := range row.Dollars {
		ratio := dollars / c.Rows[0].Dollars[i]
		if ratio > Losing {
			count++
		}
		if ratio > worst {
			worst, at = ratio, i
		}
	}
	return count, worst, at
}

// String has three tables: the totals, the ratios by length, and where the money goes.
func (c Comparison) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%-12s%10s%13s%13s%7s%14s  %s\n", "", "Cost", "Of plain Pi", "Compactions", "Waits", "Lose over 2%", "The worst")
	for _, row := range c.Rows {
		total := 0.0
		for _, dollars := range row.Dollars {
			total += dollars
		}
		ratio, _ := c.Ratio(row, 0, 0)
		losses, worst, at := c.Losses(row)
		fmt.Fprintf(&text, "%-12s%10s%13s%13d%7d%14d  %s", row.Name, dollars(total), times(ratio), row.Sum.Compactions, row.Sum.Waits, losses, times(worst))
		if losses > 0 {
			text.WriteString(" " + c.Traces[at].ID)
		}
		text.WriteString("\n")
	}
	c.writeLengths(&text)
	c.writeParts(&text)
	return text.String()
}

func (c Comparison) writeLengths(text *strings.Builder) {
	bounds := slices.Concat([]int{0}, lengths, []int{0})
	line := func(name string, row Row, cell func(from int, ratio float64, count int) string) {
		fmt.Fprintf(text, "%-14s", name)
		for i, from := range bounds[:len(bounds)-1] {
			if ratio, count := c.Ratio(row, from, bounds[i+1]); count > 0 {
				fmt.Fprintf(text, "%11s", cell(from, ratio, count))
			}
		}
		text.WriteString("\n")
	}
	text.WriteString("\n")
	line("Peak from", c.Rows[0], func(from int, _ float64, _ int) string { return console.Thousands(from) })
	line("Conversations", c.Rows[0], func(_ int, _ float64, count int) string { return fmt.Sprint(count) })
	for _, row := range c.Rows[1:] {
		line(row.Name, row, func(_ int, ratio float64, _ int) string { return times(ratio) })
	}
}

func (c Comparison) writeParts(text *strings.Builder) {
	const format = "%-12s%13s%13s%11s%11s%11s\n"
	fmt.Fprintf(text, "\n"+format, "", "Cached input", "New input", "Output", "Summaries", "Warming")
	for _, row := range c.Rows {
		if cost := row.Sum.Cost; cost.Total() > 0 {
			fmt.Fprintf(text, format, row.Name, dollars(cost.Cached), dollars(cost.Written), dollars(cost.Output), dollars(cost.Summaries), dollars(cost.Warming))
		}
	}
	for _, row := range c.Rows {
		if row.Sum.Overflows > 0 {
			fmt.Fprintf(text, "\n%s: requests over the window, billed like any other: %d", row.Name, row.Sum.Overflows)
		}
	}
}

func dollars(amount float64) string { return fmt.Sprintf("$%.2f", amount) }

// times is "-" for a ratio to nothing.
func times(ratio float64) string {
	if math.IsNaN(ratio) || ratio == 0 {
		return "-"
	}
	return fmt.Sprintf("%.3f×", ratio)
}

// Sample picks some traces, spread evenly by length over the longer half. The shorter half has little to compact.
func Sample(traces []Trace, count int) (sample []Trace) {
	sorted := slices.SortedStableFunc(slices.Values(traces), func(a, b Trace) int { return cmp.Compare(b.Peak(), a.Peak()) })
	count = min(count, len(sorted))
	for i := range count {
		sample = append(sample, sorted[i*max(len(sorted)/2, count)/count])
	}
	return sample
}
