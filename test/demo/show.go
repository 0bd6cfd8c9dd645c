package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/test/console"
)

const (
	screenWidth = 80
	labelWidth  = 16
	columnWidth = 30
	chartRows   = 8
)

// sideBySide shows two outcomes on an 80-column screen.
func sideBySide(plain, ours outcome) string {
	var text strings.Builder
	row := func(label string, cell func(outcome) string) {
		line := fmt.Sprintf("%-*s%-*s  %s", labelWidth, label, columnWidth, cell(plain), cell(ours))
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	row("", func(o outcome) string { return o.name })
	for level := chartRows - 1; level >= 0; level-- {
		row(axis(level), func(o outcome) string { return chartRow(o.log.Agent().Sizes(), level) })
	}
	row(fmt.Sprintf("%*s", labelWidth, "0 └"), func(outcome) string { return strings.Repeat("─", columnWidth) })
	row("Cost", func(o outcome) string { return fmt.Sprintf("$%.2f", o.cost) })
	row("Peak context", func(o outcome) string { return console.Thousands(o.log.Peak()) })
	row("Compactions", func(o outcome) string { return strconv.Itoa(len(o.log.Compactions())) })
	row("Waits", func(o outcome) string { return strconv.Itoa(o.log.Waits()) })
	row("Messages lost", func(o outcome) string { return strconv.Itoa(len(o.log.Lost())) })
	row("The early rule", func(o outcome) string { return either(o.ruleSent, "still sent, word for word", "lost") })
	row("The port", func(o outcome) string { return strconv.Quote(o.answer) })
	row("", func(o outcome) string { return either(o.recalled, "found with "+recallTool, "") })

	text.WriteString(exchange("/auto-compact", ours.status) + exchange("/auto-compact undo", ours.undone.answer))
	fmt.Fprintf(&text, "\nThe next request held %d messages again that the summary had replaced.\n", ours.undone.messages)
	return text.String()
}

func exchange(command, answer string) string {
	var text strings.Builder
	text.WriteString("\n> " + command + "\n")
	for line := range strings.Lines(answer) {
		text.WriteString(wrap(strings.TrimRight(line, "\n")) + "\n")
	}
	return text.String()
}

func axis(level int) string {
	label := ""
	if (level+1)%(chartRows/2) == 0 {
		label = console.Thousands(window * (level + 1) / chartRows)
	}
	return fmt.Sprintf("%*s", labelWidth, label+" ┤")
}

// chartRow is one row of a chart in which each column is the largest of a few requests.
func chartRow(sizes []int, level int) string {
	eighths := []rune(" ▁▂▃▄▅▆▇█")
	var row []rune
	for column := range columnWidth {
		from := column * len(sizes) / columnWidth
		to := max(from+1, (column+1)*len(sizes)/columnWidth)
		height := slices.Max(sizes[from:to]) * chartRows * 8 / window
		row = append(row, eighths[min(max(height-level*8, 0), 8)])
	}
	return string(row)
}

// wrap breaks a long line between words, as the TUI does.
func wrap(line string) string {
	if runes := []rune(line); len(runes) > screenWidth {
		if i := strings.LastIndex(string(runes[:screenWidth]), " "); i > 0 {
			return line[:i] + "\n" + wrap(line[i+1:])
		}
	}
	return line
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
