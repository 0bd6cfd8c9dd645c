// Package record builds the text that follows every compaction's summary.
package record

import (
	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/transcript"
)

// Limits on pins.
const (
	MaxPinChars  = 2000
	MaxPinsChars = 8000
)

// Budget is the default budget for a threshold.
func Budget(threshold int) int { return min(threshold*8/100, 12_000) }

// Options decide a record's bytes, together with the transcript.
type Options struct {
	BudgetTokens int                   `json:"budgetTokens"`
	Pins         []string              `json:"pins,omitempty"`
	Recall       bool                  `json:"recall"`
	Coordination coordination.Snapshot `json:"coordination"`
}

// Stats count what a record holds.
type Stats struct {
	Messages int `json:"messages"`
	Verbatim int `json:"verbatim"`
	Clipped  int `json:"clipped"`
	Pins     int `json:"pins"`
	Tokens   int `json:"tokens"`
}

// Record is a finished record.
type Record struct {
	Text  string `json:"text"`
	Stats Stats  `json:"stats"`
}

// Builder reads a transcript.
type Builder struct{}

// New starts a record.
func New(Options) *Builder { return &Builder{} }

// Open starts a part.
func (b *Builder) Open(transcript.Part) {}

// Write adds text.
func (b *Builder) Write([]byte) {}

// Finish returns the record.
func (b *Builder) Finish() Record { return Record{} }
