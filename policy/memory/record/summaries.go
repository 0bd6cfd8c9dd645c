package record

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	// maxSummaries is how many earlier summaries get a line.
	maxSummaries = 20
	gistCost     = 20 * excerpt.Token
)

// summaries is a table of contents of the summaries before the one in force.
type summaries struct {
	// lines are the newest, oldest first.
	lines []string
	// count is the number of summaries, and covered that of the user's messages before the last.
	count, covered int
}

// add takes a summary that follows the user's message of that number.
func (ss *summaries) add(summary string, user int) {
	ss.count++
	line := transcript.SummaryLabel(ss.count)
	if first := min(ss.covered+1, user); first < user {
		line += ", " + transcript.UserLabel(first) + " to " + transcript.UserLabel(user)
	} else if user > 0 {
		line += ", " + transcript.UserLabel(user)
	}
	ss.lines, ss.covered = append(ss.lines[max(len(ss.lines)-maxSummaries+1, 0):], line+": "+gistOf(summary)), user
}

// gistOf is the first line that is no heading, which in Pi's format is the goal.
func gistOf(summary string) string {
	for line := range strings.Lines(summary) {
		if gist := excerpt.Line(line, gistCost); gist != "" && gist[0] != '#' {
			return gist
		}
	}
	return ""
}

func (ss *summaries) passages() []*passage {
	lines := slices.Clone(ss.lines)
	slices.Reverse(lines)
	return list(func(int) string { return "Earlier summaries, newest first. Each label is an id:" }, lines, "\n")
}
