package protocol

import "pi-compact-ahead/policy/coordination"

// Survey asks what other extensions know of the work in hand. The host owes one Surveyed.
type Survey struct{}

func (Survey) isAction() {}

// Surveyed answers Survey.
type Surveyed struct {
	Coordination coordination.Snapshot `json:"coordination"`
}

func (Surveyed) isEvent() {}

// Summarize asks Pi's summarizer about the entries First to Last. The host owes one Summarized.
type Summarize struct {
	ID    int    `json:"id"`
	First string `json:"first"`
	Last  string `json:"last"`
	// Slice, when set, asks for a part of one entry that is too large to send whole.
	Slice *Slice `json:"slice,omitempty"`
	// Previous is the summary of all that comes before. Without it, Base names the compaction that has it.
	Previous     string `json:"previous,omitempty"`
	Base         string `json:"base,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Model and Thinking default to the active ones.
	Model     *ModelRef `json:"model,omitempty"`
	Thinking  string    `json:"thinking,omitempty"`
	TimeoutMs int       `json:"timeoutMs"`
	// Retry applies Pi's own retry policy, within the timeout.
	Retry bool `json:"retry,omitempty"`
}

func (Summarize) isAction() {}

// Slice is the stretch From to To of a text that is divided into Of equal steps.
type Slice struct {
	From int `json:"from"`
	To   int `json:"to"`
	Of   int `json:"of"`
}

// Cancel aborts a Summarize. The host lets the request end before Pi, or another summary, goes on.
type Cancel struct {
	ID int `json:"id"`
}

func (Cancel) isAction() {}

// Summarized answers Summarize, even after Cancel.
type Summarized struct {
	ID       int    `json:"id"`
	Text     string `json:"text,omitempty"`
	Stop     string `json:"stop,omitempty"`
	Error    string `json:"error,omitempty"`
	TimedOut bool   `json:"timedOut,omitempty"`
	// Overflow says that the request was too large for the model.
	Overflow bool   `json:"overflow,omitempty"`
	Usage    *Usage `json:"usage,omitempty"`
}

func (Summarized) isEvent() {}
