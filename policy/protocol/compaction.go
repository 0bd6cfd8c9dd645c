package protocol

import "encoding/json"

// WatchTurns turns Replied and TurnEnded on or off. Listening makes Pi copy the branch twice a turn.
type WatchTurns struct {
	On bool `json:"on"`
}

func (WatchTurns) isAction() {}

// Compaction is a checkpoint as Pi will store it.
type Compaction struct {
	Summary string `json:"summary"`
	// Base, without a Summary, names the compaction that has the text.
	Base      string          `json:"base,omitempty"`
	FirstKept string          `json:"firstKept"`
	Details   json.RawMessage `json:"details"`
	Usage     *Usage          `json:"usage,omitempty"`
}

// LowerWindow makes Pi's own threshold compaction fire at its next check, which follows a turn's end and precedes a run.
// The host shows Pi this window until that check is over, and goes on reporting the real one. Pi may not compact all the same.
type LowerWindow struct {
	To int `json:"to"`
}

func (LowerWindow) isAction() {}

// Commit answers TurnEnded with a compaction draft, of which other extensions hear nothing.
type Commit struct {
	Compaction Compaction `json:"compaction"`
	// Omit is a kept entry that the summary makes redundant.
	Omit string `json:"omit,omitempty"`
}

func (Commit) isAction() {}

// Compact asks Pi to compact. The host holds the settled run open, and owes one CompactReturned.
type Compact struct {
	ID int `json:"id"`
}

func (Compact) isAction() {}

// CompactReturned answers Compact.
type CompactReturned struct {
	ID    int    `json:"id"`
	Error string `json:"error,omitempty"`
}

func (CompactReturned) isEvent() {}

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
	// Lowered says that Pi saw the window of a LowerWindow.
	Lowered bool `json:"lowered,omitempty"`
}

func (PiCompacting) isEvent() {}

// Release ends the hold that PiCompacting began. Without a compaction, Pi summarizes by itself.
type Release struct {
	Compaction *Compaction `json:"compaction,omitempty"`
	// Cancel calls the compaction off.
	Cancel bool `json:"cancel,omitempty"`
}

func (Release) isAction() {}

// WaitAborted says that the user gave up on the compaction that the host is holding.
type WaitAborted struct{}

func (WaitAborted) isEvent() {}

// PiCompactionFailed says that a compaction by Pi ended without an entry.
type PiCompactionFailed struct {
	// Aborted says that it was cancelled, and Escaped that the user did so, and not an extension.
	Aborted bool `json:"aborted"`
	Escaped bool `json:"escaped,omitempty"`
}

func (PiCompactionFailed) isEvent() {}

// Trim starts every request with a summary and goes on at FirstKept, as if
// Pi had compacted. The zero Trim ends that.
type Trim struct {
	// The summary is Summary, or the doompi-autocompact message Marker, or else the request's own.
	Summary   string `json:"summary,omitempty"`
	Marker    string `json:"marker,omitempty"`
	FirstKept string `json:"firstKept,omitempty"`
	// Omit, set alone, is such a message to leave out of every request.
	Omit string `json:"omit,omitempty"`
}

func (Trim) isAction() {}

// Announce tells other extensions of a commit. It is the payload of auto-compact:committed.
type Announce struct {
	EntryID          string `json:"entryId"`
	FirstKeptEntryID string `json:"firstKeptEntryId"`
	By               string `json:"by"`
	TokensBefore     int    `json:"tokensBefore"`
	// TokensAfter is an estimate: no response has measured it yet.
	TokensAfter int `json:"tokensAfter"`
}

func (Announce) isAction() {}
