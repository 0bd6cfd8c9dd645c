package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

const (
	chartWidth  = 50 // with its margin, about as wide as the table
	chartHeight = 3
	rowFormat   = "%-*s  %-5s  %-9s %6s  %6s  %6s %6s"
)

var bars = []rune(" ▁▂▃▄▅▆▇█")

// The stored values that would mean nothing to a user. The others are shown as they are.
var (
	originLabels = map[stored.Origin]string{stored.ByPieces: "in pieces", stored.ByThreshold: "Pi"}
	reasonLabels = map[stored.Reason]string{
		stored.Superseded:    "compacted without it",
		stored.Replaced:      "/auto-compact now",
		stored.Revised:       "undo, redo or edit",
		stored.TakenBack:     "/tree",
		stored.ContextEdited: "messages changed",
		stored.Stale:         "messages changed",
		stored.Closed:        "conversation closed",
		stored.GaveWay:       "a prompt came first",
	}
)

// historyOf is the chart of a branch's sizes, over the table of its compactions.
func historyOf(ledger *branch.Ledger, paid func(*branch.Row) float64) string {
	if ledger.Sizes.Count == 0 && len(ledger.Rows) == 0 {
		return "No history yet: this conversation has no replies."
	}
	return strings.Join(append(chart(ledger), table(ledger, paid)...), "\n")
}

func chart(ledger *branch.Ledger) []string {
	peaks := ledger.Sizes.Peaks
	if len(peaks) == 0 {
		return nil
	}
	width := min(len(peaks), chartWidth)
	column := func(peak int) int { return min(peak*width/len(peaks), width-1) }
	columns := make([]int, width)
	for i, peak := range peaks {
		columns[column(i)] = max(columns[column(i)], int(peak))
	}
	top := max(slices.Max(columns), 1)
	label := display.Round(top)
	steps := len(bars) - 1

	lines := make([]string, 0, chartHeight+1)
	for level := chartHeight - 1; level >= 0; level-- {
		row := make([]rune, width)
		for i, size := range columns {
			height := (size*chartHeight*steps + top - 1) / top
			row[i] = bars[min(max(height-level*steps, 0), steps)]
		}
		margin := strings.Repeat(" ", len(label)) + " │"
		if level == chartHeight-1 {
			margin = label + " ┤"
		}
		lines = append(lines, strings.TrimRight(margin+string(row), " "))
	}

	axis := []rune(strings.Repeat("─", width+1))
	free := 0
	for _, row := range ledger.Rows {
		number := []rune(strconv.Itoa(row.Number))
		if at := column(ledger.Sizes.Peak(row.Sample)); row.Number > 0 && at >= free && at+len(number) <= len(axis) {
			free = at + copy(axis[at:], number) + 1
		}
	}
	return append(lines, fmt.Sprintf("%*d └%s", len(label), 0, string(axis)))
}

func table(ledger *branch.Ledger, paid func(*branch.Row) float64) []string {
	if len(ledger.Rows) == 0 {
		return []string{"No compactions yet."}
	}
	digits := 1
	if last := ledger.Last(); last != nil {
		digits = len(strconv.Itoa(last.Number))
	}
	lines := []string{fmt.Sprintf(rowFormat, digits, "#", "when", "by", "before", "after", "waited", "cost")}
	unnumbered := func(when, what, cost string) string {
		return fmt.Sprintf("%-*s  %-5s  %-32s %6s", digits, "-", when, what, cost)
	}
	if ledger.Dropped > 0 {
		lines = append(lines, unnumbered("", display.Count(ledger.Dropped, "earlier row"), display.Dollars(ledger.DroppedCost)))
	}
	for _, row := range ledger.Rows {
		if row.Number == 0 {
			lines = append(lines, unnumbered(clock(row.At), "discarded ("+display.Line(cmp.Or(reasonLabels[row.Reason], string(row.Reason)), 20)+")", wasted(row)))
			if row.Cause != "" {
				lines = append(lines, strings.Repeat(" ", digits+9)+display.Line(row.Cause, 64))
			}
			continue
		}
		lines = append(lines, fmt.Sprintf(rowFormat, digits, strconv.Itoa(row.Number), clock(row.At),
			display.Line(cmp.Or(originLabels[row.By], string(row.By)), 9), display.Tokens(row.Before), sizeAfter(row), waited(row.WaitedMs), display.Dollars(paid(row))))
	}
	return lines
}

// wasted prints what a discarded summary has cost, marked if that is an estimate.
func wasted(row *branch.Row) string {
	if dollars := display.Dollars(row.Cost); !row.Estimated || dollars[0] == '<' {
		return dollars
	}
	return "~" + display.Dollars(row.Cost)
}

// sizeAfter prints the size after a compaction, marked while it is an estimate.
func sizeAfter(row *branch.Row) string {
	if row.Measured {
		return display.Tokens(row.After)
	}
	return "~" + display.Round(row.After)
}

func waited(ms *int64) string {
	switch {
	case ms == nil:
		return "?"
	case *ms <= 0:
		return "-"
	default:
		return display.Duration(*ms)
	}
}

func clock(wallMs int64) string {
	minutes := max(wallMs, 0) / 60_000
	return fmt.Sprintf("%02d:%02d", minutes/60%24, minutes%60)
}
