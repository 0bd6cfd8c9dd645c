// Package record builds the text that follows every compaction's summary: the
// user's pins and own words, the task in hand, the skills and instruction files
// in use, the working state, and the names that the model works with.
//
// Code builds it, so it holds whatever the summarizer wrote. The same options
// and transcript always give the same bytes, which keeps the prompt cache valid.
//
// The record is added to each request, and never stored: no stored message
// reaches the very next request after every kind of compaction without starting
// a turn.
package record

import (
	"pi-compact-ahead/policy/protocol"
)

// Pins are outside the budget, so they have limits of their own.
const (
	// MaxPinChars is the most characters in one pin.
	MaxPinChars = 2000
	// MaxPinsChars is the most characters in all pins together.
	MaxPinsChars = 8000
)

const (
	budgetPercent    = 8
	maxDefaultTokens = 12_000
	// maxBudgetTokens bounds memory whatever is configured.
	maxBudgetTokens = 500_000
)

// Budget is the default budget in tokens for a compaction threshold.
func Budget(threshold int) int { return min(max(threshold, 0)*budgetPercent/100, maxDefaultTokens) }

// Record is a finished record.
type Record struct {
	// Text is appended to the summary as it is.
	Text  string               `json:"text"`
	Stats protocol.RecordStats `json:"stats"`
}
