package protocol

import (
	"encoding/json"
)

// Action is something that the host must do. Each says what the host owes in return.
type Action interface{ isAction() }

// Actions has one value of each action type.
var Actions = []Action{
	Survey{}, Summarize{}, Cancel{}, Persist{}, WatchTurns{}, Commit{}, Compact{}, Release{},
	BuildRecord{}, DropRecord{}, Trim{}, FindModel{}, OfferRecall{},
	Notify{}, SetFooter{}, Preview{}, Suggest{}, Announce{},
}

// Survey asks what other extensions know of the work in hand. The host owes one Surveyed.
type Survey struct{}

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

// Persist appends a hidden entry. The host owes a BranchChanged, which brings it back as an EntryStored.
type Persist struct {
	Data json.RawMessage `json:"data"`
}

// WatchTurns turns Replied and TurnEnded on or off. Listening makes Pi copy the branch twice a turn.
type WatchTurns struct {
	On bool `json:"on"`
}

// Compaction is a checkpoint as Pi will store it.
type Compaction struct {
	Summary   string          `json:"summary"`
	FirstKept string          `json:"firstKept"`
	Details   json.RawMessage `json:"details"`
	Usage     *Usage          `json:"usage,omitempty"`
}

// Commit answers TurnEnded with a compaction.
type Commit struct {
	Compaction Compaction `json:"compaction"`
	// Omit is a kept entry that the summary makes redundant.
	Omit string `json:"omit,omitempty"`
}

// Compact asks Pi to compact. The host holds the settled run open, and owes one CompactReturned.
type Compact struct {
	ID int `json:"id"`
}

// Release ends the hold that PiCompacting began. Without a compaction, Pi summarizes by itself.
type Release struct {
	Compaction *Compaction `json:"compaction,omitempty"`
}

// RecordSpec says how to build a record of what lies before FirstKept.
type RecordSpec struct {
	// AsOf is the compaction whose view of the branch counts; the present one if empty.
	AsOf      string        `json:"asOf,omitempty"`
	FirstKept string        `json:"firstKept,omitempty"`
	Options   RecordOptions `json:"options"`
	// Survey asks for a fresh coordination snapshot in place of the one in Options.
	Survey bool `json:"survey,omitempty"`
}

// BuildRecord replaces the record that follows the summary in every request. The host owes one RecordBuilt.
type BuildRecord struct {
	ID   int        `json:"id"`
	Spec RecordSpec `json:"spec"`
}

// DropRecord stops sending a record.
type DropRecord struct{}

// Trim starts every request with the marker and goes on at FirstKept, as
// doompi-autocompact did. The zero Trim ends that.
type Trim struct {
	Marker    string `json:"marker,omitempty"`
	FirstKept string `json:"firstKept,omitempty"`
	// Omit, set alone, is a marker to leave out of every request.
	Omit string `json:"omit,omitempty"`
}

// FindModel looks a model up. The host owes one ModelFound.
type FindModel struct {
	Model ModelRef `json:"model"`
}

// OfferRecall adds the recall tool to the active ones, or removes it.
type OfferRecall struct {
	On bool `json:"on"`
}

// Level is a notice's weight.
type Level string

// Pi's levels.
const (
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// Notify shows a notice, on stderr where there is no UI.
type Notify struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
}

// SetFooter replaces our part of the footer. Empty text clears it.
type SetFooter struct {
	Text string `json:"text"`
}

// Preview shows Text, followed by a record if one is specified.
type Preview struct {
	Title  string      `json:"title"`
	Text   string      `json:"text"`
	Record *RecordSpec `json:"record,omitempty"`
}

// Suggest answers Completing.
type Suggest struct {
	Items []Suggestion `json:"items"`
}

// Suggestion is one completion, in Pi's shape.
type Suggestion struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Announce tells other extensions of a commit. It is the payload of auto-compact:committed.
type Announce struct {
	EntryID          string `json:"entryId"`
	FirstKeptEntryID string `json:"firstKeptEntryId"`
	By               string `json:"by"`
	TokensBefore     int    `json:"tokensBefore"`
	// TokensAfter is an estimate: no response has measured it yet.
	TokensAfter int `json:"tokensAfter"`
}

func (Survey) isAction()      {}
func (Summarize) isAction()   {}
func (Cancel) isAction()      {}
func (Persist) isAction()     {}
func (WatchTurns) isAction()  {}
func (Commit) isAction()      {}
func (Compact) isAction()     {}
func (Release) isAction()     {}
func (BuildRecord) isAction() {}
func (DropRecord) isAction()  {}
func (Trim) isAction()        {}
func (FindModel) isAction()   {}
func (OfferRecall) isAction() {}
func (Notify) isAction()      {}
func (SetFooter) isAction()   {}
func (Preview) isAction()     {}
func (Suggest) isAction()     {}
func (Announce) isAction()    {}
