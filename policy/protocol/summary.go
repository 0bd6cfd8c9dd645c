package protocol

import "pi-compact-ahead/policy/protocol/coordination"

// Survey asks for what a summary by Model depends on. The host owes one Surveyed.
type Survey struct {
	ID    int      `json:"id"`
	Model ModelRef `json:"model"`
}

func (Survey) isAction() {}

// Surveyed answers Survey.
type Surveyed struct {
	ID int `json:"id"`
	// Coordination is what other extensions know of the work in hand.
	Coordination coordination.Snapshot `json:"coordination"`
	// Route is the model that Pi's own summary would go to, if the surveyed one is virtual.
	Route *ModelFound  `json:"route,omitempty"`
	Kept  *KeptRequest `json:"kept,omitempty"`
}

// KeptRequest is the conversation's last answered request, which the host can send again.
type KeptRequest struct {
	// Leaf was the branch's last entry when it was sent.
	Leaf     string   `json:"leaf"`
	Model    ModelRef `json:"model"`
	Thinking string   `json:"thinking"`
	// Tokens is its size, as the provider counted it. Cached is how much of that it read from its cache, or wrote there.
	Tokens int `json:"tokens"`
	Cached int `json:"cached"`
	// HoldsForgotten says that a text which the user has taken back is in it.
	HoldsForgotten bool `json:"holdsForgotten,omitempty"`
}

func (Surveyed) isEvent() {}

// Summarize asks Pi's summarizer about the entries First to Last. The host owes one Summarized.
type Summarize struct {
	ID    int    `json:"id"`
	First string `json:"first"`
	Last  string `json:"last"`
	// FromCache is the Leaf of a KeptRequest. The host then sends that request in place
	// of the entries, with Instructions as one more message of the user's.
	FromCache string `json:"fromCache,omitempty"`
	// Slice, when set, asks for a part of one entry that is too large to send whole.
	Slice *Slice `json:"slice,omitempty"`
	// Previous is the summary of all that comes before. Without it, Base names the compaction that has it.
	Previous     string `json:"previous,omitempty"`
	Base         string `json:"base,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	// Files asks for the list of those modified from the branch's start to Last.
	Files FileList `json:"files"`
	// Model and Thinking default to the active ones.
	Model    *ModelRef `json:"model,omitempty"`
	Thinking string    `json:"thinking,omitempty"`
	// TimeoutMs limits the whole request. Pi's own settings limit a silence within it.
	TimeoutMs int `json:"timeoutMs"`
	// Asked says that the user has asked for this request. Copilot bills those as premium requests.
	Asked bool `json:"asked,omitempty"`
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

// Cancel aborts a Summarize or a Preload. The host lets the request end before Pi, or another summary, goes on.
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
	// Files is the list that was asked for, if there are any.
	Files string `json:"files,omitempty"`
	// Sent is Pi's estimate of the request that its summarizer made.
	Sent int `json:"sent,omitempty"`
	// Unprepared says that the request went before any of the conversation's, and so without other extensions' headers.
	Unprepared bool `json:"unprepared,omitempty"`
	// Overflow says that the request was too large for the model.
	Overflow bool   `json:"overflow,omitempty"`
	Usage    *Usage `json:"usage,omitempty"`
	// Begun says that some of the answer came.
	Begun bool `json:"begun,omitempty"`
	// Retried is the usage of the attempts before the last.
	Retried []Usage `json:"retried,omitempty"`
}

func (Summarized) isEvent() {}
