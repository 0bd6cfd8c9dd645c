package protocol

import "pi-compact-ahead/policy/coordination"

// RecordOptions decide a record's bytes, together with the transcript.
type RecordOptions struct {
	// BudgetTokens bounds everything but the pins.
	BudgetTokens int      `json:"budgetTokens"`
	Pins         []string `json:"pins,omitempty"`
	// Recall says that the recall tool is active, so the record may point to it.
	Recall       bool                  `json:"recall"`
	Coordination coordination.Snapshot `json:"coordination"`
}

// RecordStats count what a record holds.
type RecordStats struct {
	// Messages counts the user's messages that left the context. Those that
	// are neither Verbatim nor Clipped were left out.
	Messages int `json:"messages"`
	Verbatim int `json:"verbatim"`
	Clipped  int `json:"clipped"`
	Pins     int `json:"pins"`
	// Tokens is what counts against the budget.
	Tokens int `json:"tokens"`
}
