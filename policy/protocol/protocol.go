// Package protocol defines everything that passes between the policy and its
// host. jsbridge/module/protocol.ts is generated from these types.
package protocol

import (
	"encoding/json"

	"pi-compact-ahead/policy/protocol/stored"
)

// Version changes whenever a loader and a module would misread each other.
const Version = 3

// Input is one event, with what the host saw at that moment.
type Input struct {
	// Now is the host's clock, in Unix milliseconds.
	Now int64 `json:"now"`
	// Whole says that Entries is the whole branch, not what it has gained since the last input.
	Whole   bool    `json:"whole,omitempty"`
	Entries []Entry `json:"entries,omitempty"`
	// Window is the context window, or 0 without a model.
	Window int `json:"window"`
	// Tokens is Pi's figure for the context's size. Without it, the policy works the size out from the entries.
	Tokens *int  `json:"tokens,omitempty"`
	Event  Event `json:"event"`
}

// EntryKind sorts Pi's session entries by what they mean to the policy.
type EntryKind string

// The kinds of entry.
const (
	EntryUser       EntryKind = "user"
	EntryAssistant  EntryKind = "assistant"
	EntryToolResult EntryKind = "toolResult"
	EntrySystem     EntryKind = "system"
	EntryMessage    EntryKind = "message" // any other message
	EntryCompaction EntryKind = "compaction"
	EntryEdit       EntryKind = "edit"
	EntryStored     EntryKind = "stored"     // one of our hidden entries
	EntryDoomMarker EntryKind = "doomMarker" // a summary that doompi-autocompact has added as a message
	EntryWarming    EntryKind = "warming"    // a request with which Pi kept the cache warm
	// EntryHidden hides text that a record may hold: the user has had it forgotten, or a hook has masked it in a pin.
	EntryHidden EntryKind = "hidden"
	EntryOther  EntryKind = "other" // adds nothing to the context
)

// Entry outlines a session entry. It holds no conversation text.
type Entry struct {
	ID   string    `json:"id"`
	Kind EntryKind `json:"kind"`
	// Tokens is Pi's estimate of a message, of a compaction's summary, or of an edit's replacement.
	Tokens int `json:"tokens,omitempty"`
	// Images has the encoded size of each image in a message, or in an edit's replacement.
	Images []int `json:"images,omitempty"`

	// Stop, Calls and Reported are a reply's stop reason, its number of tool
	// calls, and the context size that the provider gave with it.
	Stop     string `json:"stop,omitempty"`
	Calls    int    `json:"calls,omitempty"`
	Reported int    `json:"reported,omitempty"`
	// Billed is a reply's or a warming's, unless the provider reported no usage.
	Billed *Billed `json:"billed,omitempty"`

	// Ref is a compaction's first kept entry, an edit's target, or the last entry that an EntryDoomMarker covers.
	Ref string `json:"ref,omitempty"`
	// System, Before and Cost are a compaction's system prompt, the context's size before it, and its price.
	// Cost is also what Pi has recorded for Billed.
	System int     `json:"system,omitempty"`
	Before int     `json:"before,omitempty"`
	Cost   float64 `json:"cost,omitempty"`
	// FromExtension says that an extension wrote a compaction's summary.
	FromExtension bool `json:"fromExtension,omitempty"`
	// DropsImages says that an edit is the result of a DropImages.
	DropsImages bool `json:"dropsImages,omitempty"`
	// At is when a compaction, an edit or a stored entry was written, in local wall-clock milliseconds.
	At int64 `json:"at,omitempty"`
	// Summary is an EntryDoomMarker's.
	Summary string `json:"summary,omitempty"`
	// Data is a stored entry's, or our part of a compaction's details.
	Data json.RawMessage `json:"data,omitempty"`
}

// Stop reasons that the policy tells apart.
const (
	StopDone    = "stop"
	StopToolUse = "toolUse"
	StopLength  = "length"
	StopError   = "error"
	StopAborted = "aborted"
)

// Completed says whether a reply ended as the model meant it to.
func Completed(stop string) bool { return stop == StopDone || stop == StopToolUse }

// Usage is what a request consumed. It is stored in the shape that Pi gives it.
type Usage = stored.Usage

// Cost is a Usage in dollars.
type Cost = stored.Cost

// ModelRef names a model in Pi's registry.
type ModelRef struct {
	Provider string `json:"provider"`
	ID       string `json:"id"`
}

func (m ModelRef) String() string { return m.Provider + "/" + m.ID }
