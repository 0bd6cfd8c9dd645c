package protocol

import "encoding/json"

// Opened says that the conversation has been on the screen for a moment, since it was opened or the user moved in its tree.
type Opened struct{}

func (Opened) isEvent() {}

// Prompted says that Pi is about to call the model, with a prompt that is not on the branch yet.
type Prompted struct {
	Tokens int `json:"tokens"`
	// StartsRun says that the prompt finds Pi idle.
	StartsRun bool `json:"startsRun,omitempty"`
}

func (Prompted) isEvent() {}

// TurnStarted comes before each of the agent's requests.
type TurnStarted struct{}

func (TurnStarted) isEvent() {}

// Replied comes with a reply that is not on the branch yet, while WatchTurns is on.
type Replied struct {
	Reply Entry `json:"reply"`
}

func (Replied) isEvent() {}

// TurnEnded comes after a reply and its tool results, while WatchTurns is on.
type TurnEnded struct {
	// Stop is the reply's stop reason, or aborted if the run has been since.
	Stop string `json:"stop"`
	// Contested says that another extension has proposed a compaction here.
	Contested bool `json:"contested"`
	// Edited names the entries that other extensions propose to edit here.
	Edited []string `json:"edited,omitempty"`
}

func (TurnEnded) isEvent() {}

// Settled says that a run is over.
type Settled struct {
	Idle    bool `json:"idle"`
	Aborted bool `json:"aborted"`
}

func (Settled) isEvent() {}

// BranchChanged has no news but its input's entries: a compaction, a Persist, or a move in the tree.
type BranchChanged struct{}

func (BranchChanged) isEvent() {}

// Persist appends a hidden entry. The host owes a BranchChanged, which brings it back as an EntryStored.
type Persist struct {
	Data json.RawMessage `json:"data"`
}

func (Persist) isAction() {}

// Exiting says that Pi is about to end. Closing follows, once any Wait is over or a signal has come.
type Exiting struct{}

func (Exiting) isEvent() {}

// Closing says that the conversation is being left.
type Closing struct{}

func (Closing) isEvent() {}
