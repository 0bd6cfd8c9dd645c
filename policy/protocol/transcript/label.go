package transcript

import "strconv"

// UserCounter numbers the user's messages from 1. The record labels them by
// these numbers, and recall takes those labels as ids.
type UserCounter struct {
	count int
	entry string
}

// Count takes each part in turn, and returns the number of the user's latest message.
func (c *UserCounter) Count(part Part) int {
	if part.Kind == User && (c.count == 0 || part.Entry != c.entry) {
		c.count++
		c.entry = part.Entry
	}
	return c.count
}

// UserLabel names the user's message with that number.
func UserLabel(number int) string { return "user " + strconv.Itoa(number) }

// SummaryLabel names an earlier summary by its number, from 1 for the oldest.
func SummaryLabel(number int) string { return "summary " + strconv.Itoa(number) }
