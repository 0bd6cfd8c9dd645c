package protocol

import (
	"pi-compact-ahead/policy/coordination"
)

// Event is something that happened in the host.
type Event interface{ isEvent() }

// Events has one value of each event type.
var Events = []Event{
	Configured{}, ModelFound{}, Prompted{}, TurnStarted{}, Replied{}, TurnEnded{}, Settled{}, BranchChanged{},
	PiCompacting{}, PiCompactionFailed{}, WaitAborted{}, CompactReturned{},
	Surveyed{}, Summarized{}, RecordBuilt{}, Commanded{}, Completing{}, Closing{},
}

// Configured comes first, and again before each run and after a model change.
type Configured struct {
	Host  Host         `json:"host"`
	Model ModelRef     `json:"model"`
	Pi    PiSettings   `json:"pi"`
	Files []ConfigFile `json:"files"`
	// Tools, Commands and Packages name Pi's active tools, its slash commands and the packages it loads.
	Tools    []string `json:"tools"`
	Commands []string `json:"commands"`
	Packages []string `json:"packages"`
}

// Host says what this Pi can do.
type Host struct {
	// Drafts says that a compaction can be committed at a turn's end.
	Drafts bool `json:"drafts"`
	// Bills says that the host adds each summary's usage to Pi's totals itself.
	Bills bool `json:"bills"`
	// UI says that someone sees notices and the footer.
	UI bool `json:"ui"`
}

// PiSettings are Pi's own compaction settings for the active model.
type PiSettings struct {
	Enabled          bool `json:"enabled"`
	ReserveTokens    int  `json:"reserveTokens"`
	KeepRecentTokens int  `json:"keepRecentTokens"`
}

// ModelFound answers FindModel.
type ModelFound struct {
	Model      ModelRef `json:"model"`
	Known      bool     `json:"known"`
	Authorized bool     `json:"authorized"`
	Window     int      `json:"window"`
}

// Prompted says that Pi is about to call the model, with a prompt that is not on the branch yet.
type Prompted struct {
	Tokens int `json:"tokens"`
}

// TurnStarted comes before each of the agent's requests.
type TurnStarted struct{}

// Replied comes with a reply that is not on the branch yet, while WatchTurns is on.
type Replied struct {
	Reply Entry `json:"reply"`
}

// TurnEnded comes after a reply and its tool results, while WatchTurns is on.
type TurnEnded struct {
	// Stop is the reply's stop reason, or aborted if the run has been since.
	Stop string `json:"stop"`
	// Contested says that another extension has proposed a compaction here.
	Contested bool `json:"contested"`
	// Edited names the entries that other extensions propose to edit here.
	Edited []string `json:"edited,omitempty"`
}

// Settled says that a run is over.
type Settled struct {
	Idle    bool `json:"idle"`
	Aborted bool `json:"aborted"`
}

// BranchChanged has no news but its input's entries: a compaction, a Persist, or a move in the tree.
type BranchChanged struct{}

// Reason is why Pi compacts.
type Reason string

// Pi's reasons.
const (
	ReasonManual    Reason = "manual"
	ReasonThreshold Reason = "threshold"
	ReasonOverflow  Reason = "overflow"
)

// PiCompacting says that Pi is about to compact. The host holds Pi until Release.
type PiCompacting struct {
	Reason Reason `json:"reason"`
	// FirstKept is where Pi would cut.
	FirstKept string `json:"firstKept"`
	// Focused says that the compaction came with instructions.
	Focused bool `json:"focused"`
}

// PiCompactionFailed says that a compaction by Pi ended without an entry.
type PiCompactionFailed struct {
	Aborted bool `json:"aborted"`
}

// WaitAborted says that the user gave up on the compaction that the host is holding.
type WaitAborted struct{}

// CompactReturned answers Compact.
type CompactReturned struct {
	ID    int    `json:"id"`
	Error string `json:"error,omitempty"`
}

// Surveyed answers Survey.
type Surveyed struct {
	Coordination coordination.Snapshot `json:"coordination"`
}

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

// RecordBuilt answers BuildRecord.
type RecordBuilt struct {
	ID    int         `json:"id"`
	Stats RecordStats `json:"stats"`
	// Coordination is the snapshot that the record was built with.
	Coordination coordination.Snapshot `json:"coordination"`
}

// Commanded is /auto-compact with its arguments.
type Commanded struct {
	Args string `json:"args"`
}

// Completing asks how the arguments of /auto-compact might go on.
type Completing struct {
	Prefix string `json:"prefix"`
}

// Closing says that the conversation is being left.
type Closing struct{}

func (Configured) isEvent()         {}
func (ModelFound) isEvent()         {}
func (Prompted) isEvent()           {}
func (TurnStarted) isEvent()        {}
func (Replied) isEvent()            {}
func (TurnEnded) isEvent()          {}
func (Settled) isEvent()            {}
func (BranchChanged) isEvent()      {}
func (PiCompacting) isEvent()       {}
func (PiCompactionFailed) isEvent() {}
func (WaitAborted) isEvent()        {}
func (CompactReturned) isEvent()    {}
func (Surveyed) isEvent()           {}
func (Summarized) isEvent()         {}
func (RecordBuilt) isEvent()        {}
func (Commanded) isEvent()          {}
func (Completing) isEvent()         {}
func (Closing) isEvent()            {}
