// Package recall searches what has left the context.
package recall

import "pi-compact-ahead/policy/transcript"

// ToolName is the name under which the model calls recall.
const ToolName = "recall_history"

// Request holds the tool's arguments.
type Request struct {
	Query  string `json:"query,omitempty"`
	ID     string `json:"id,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// Answer is the tool's result.
type Answer struct {
	Text     string `json:"text"`
	Headline string `json:"headline"`
}

// Search reads a transcript.
type Search struct{}

// New starts a search.
func New(Request) *Search { return &Search{} }

// Open starts a part.
func (s *Search) Open(transcript.Part) {}

// Write adds text.
func (s *Search) Write([]byte) {}

// Finish returns the answer.
func (s *Search) Finish() Answer { return Answer{} }
