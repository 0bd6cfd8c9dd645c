// Package record builds the text that follows every compaction's summary: the
// user's pins and own words, the files touched and the coordination state.
//
// Code builds it, so it holds whatever the summarizer wrote. The same options
// and transcript always give the same bytes, which keeps the prompt cache valid.
package record

import (
	"pi-compact-ahead/policy/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/transcript"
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

// Builder is a [transcript.Reader] that builds one record. Its memory depends
// on the budget, not on how much it reads.
type Builder struct {
	options  protocol.RecordOptions
	budget   excerpt.Cost
	messages messages
	users    transcript.UserCounter
	calls    fileCalls

	part transcript.Part
	// draft is the user's message being read, if any.
	draft *draft
}

// New starts a record.
func New(options protocol.RecordOptions) *Builder {
	budget := excerpt.Cost(min(max(options.BudgetTokens, 0), maxBudgetTokens)) * excerpt.Token
	return &Builder{options: options, budget: budget, messages: messages{budget: budget}, calls: newFileCalls()}
}

// Wants implements [transcript.Reader].
func (b *Builder) Wants(part transcript.Part) transcript.Want {
	switch part.Kind {
	case transcript.User:
		return transcript.Want{Part: true, Text: true}
	case transcript.Skill, transcript.Image:
		return transcript.Want{Part: true}
	default:
		return b.calls.wants(part)
	}
}

// Open implements [transcript.Reader].
func (b *Builder) Open(part transcript.Part) {
	b.calls.open(part)
	if b.draft != nil && b.draft.entry != part.Entry {
		b.closeMessage()
	}
	b.part = part
	if b.draft == nil && part.Kind == transcript.User {
		b.draft = newDraft(part.Entry, b.users.Count(part), b.budget)
	}
	if b.draft != nil {
		b.draft.open(part)
	}
}

// Write implements [transcript.Reader].
func (b *Builder) Write(piece []byte) {
	if b.part.Kind == transcript.User {
		b.draft.write(piece)
	}
	b.calls.write(piece)
}

// Finish ends the transcript and returns its record.
func (b *Builder) Finish() Record {
	b.calls.close()
	b.closeMessage()
	b.part = transcript.Part{}
	modified, read := b.calls.files.lists(b.budget)
	c := contents{
		budget: b.budget, pins: b.options.Pins, recall: b.options.Recall,
		messages: b.messages.kept(), messageCount: b.messages.count, forgotten: b.messages.forgotten,
		modified: modified, read: read, coordination: b.options.Coordination.Carried(),
	}
	return c.record()
}

func (b *Builder) closeMessage() {
	if b.draft != nil {
		b.messages.add(b.draft.finish())
		b.draft = nil
	}
}
