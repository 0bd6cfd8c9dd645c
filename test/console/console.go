// Package console is what the demo and the benchmark share in writing to a terminal.
package console

import (
	"fmt"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// Progress is a progress bar on stderr. In a terminal it redraws one line, and
// elsewhere it writes a line for each quarter.
type Progress struct {
	label string
	total int
	live  bool

	mu      sync.Mutex
	quarter int
}

// NewProgress starts a bar of total steps.
func NewProgress(label string, total int) *Progress {
	return &Progress{label: label, total: max(total, 1), live: term.IsTerminal(int(os.Stderr.Fd()))}
}

// Show draws the bar at a step, with a few words beside it.
func (p *Progress) Show(step int, detail string) {
	const width = 24
	p.mu.Lock()
	defer p.mu.Unlock()
	step = min(step, p.total)
	filled := width * step / p.total
	bar := strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
	line := strings.TrimRight(fmt.Sprintf("%-16s %s %3d/%d  %s", p.label, bar, step, p.total, detail), " ")
	if p.live {
		fmt.Fprint(os.Stderr, "\r\x1b[K", line)
	} else if quarter := 4 * step / p.total; quarter > p.quarter {
		p.quarter = quarter
		fmt.Fprintln(os.Stderr, line)
	}
}

// Close leaves the bar as it stands.
func (p *Progress) Close() {
	if p.live {
		fmt.Fprintln(os.Stderr)
	}
}

// Thousands writes a count of tokens as 182K.
func Thousands(tokens int) string { return fmt.Sprintf("%dK", (tokens+500)/1000) }
