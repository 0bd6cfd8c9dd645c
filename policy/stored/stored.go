// Package stored is the format of what we keep in a conversation. Every later
// release must open it whole: add optional fields, and never repurpose one.
package stored

import (
	"encoding/json"
	"errors"
	"strings"

	"pi-compact-ahead/policy/coordination"
	"pi-compact-ahead/policy/protocol"
)

// Version is the newest format that this release reads, and the one it writes.
const Version = 1

// Why an entry could not be read.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("comes from a newer version")
)

// Origin says who made a checkpoint or a compaction.
type Origin string

// Our origins, then the others.
const (
	ByAhead  Origin = "ahead"
	ByLadder Origin = "ladder"
	BySettle Origin = "settle"
	ByNow    Origin = "now"
	ByFold   Origin = "fold"
	ByDoomPi Origin = "doompi"

	ByCommand   Origin = "/compact"
	ByThreshold Origin = "threshold"
	ByOverflow  Origin = "overflow"
	ByOther     Origin = "other"
)

// Ours says whether we started the compaction, or supplied its summary.
func (o Origin) Ours() bool {
	return o != ByCommand && o != ByThreshold && o != ByOverflow && o != ByOther
}

// Entry is the data of one hidden entry. Exactly one field besides V is set,
// and each but Discarded replaces the one before it on the branch.
type Entry struct {
	V          int         `json:"v"`
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
	Note       *Note       `json:"note,omitempty"`
	Pins       *[]string   `json:"pins,omitempty"`
	Enabled    *bool       `json:"enabled,omitempty"`
	Recall     *bool       `json:"recall,omitempty"`
	Discarded  *Discarded  `json:"discarded,omitempty"`
	// Committed appears only in a compaction's details.
	Committed *Committed `json:"committed,omitempty"`
}

// Coverage identifies the messages that a summary stands for. It holds on any
// branch where all three ids come out the same.
type Coverage struct {
	// Base is the compaction that the summary builds on.
	Base string `json:"base,omitempty"`
	// Through is the last message covered.
	Through string `json:"through"`
	// Edit is the newest edit of a covered message.
	Edit string `json:"edit,omitempty"`
}

// Checkpoint is a summary that has not been committed.
type Checkpoint struct {
	Coverage
	Summary string `json:"summary"`
	By      Origin `json:"by"`
	// Model is the one that wrote Summary, if known.
	Model string `json:"model,omitempty"`
	// Pass is the ladder's, from 1 to 3.
	Pass int `json:"pass,omitempty"`
	// Due says to commit whatever the context's size.
	Due bool `json:"due,omitempty"`
	// Cost includes the checkpoints that this one replaced.
	Cost float64 `json:"cost,omitempty"`
	// Unbilled is usage that reaches Pi's totals only with the commit.
	Unbilled *protocol.Usage `json:"unbilled,omitempty"`
}

// Note holds what the branch cannot tell about a compaction, so that its
// record is the same bytes after a restart with another model or config.
type Note struct {
	Compaction string `json:"compaction"`
	By         Origin `json:"by"`
	// WaitedMs is nil when we did not see the compaction happen.
	WaitedMs     *int64                `json:"waitedMs,omitempty"`
	BudgetTokens int                   `json:"budgetTokens"`
	Recall       bool                  `json:"recall,omitempty"`
	Coordination coordination.Snapshot `json:"coordination,omitzero"`
}

// Discarded accounts for a summary that came to nothing.
type Discarded struct {
	Reason string  `json:"reason"`
	Cost   float64 `json:"cost,omitempty"`
}

// The reasons for which a summary was interrupted, and would be tried again.
const (
	Closed  = "closed"
	GaveWay = "gave way"
)

// Committed marks a compaction as made from one of our checkpoints.
type Committed struct {
	By   Origin  `json:"by"`
	Cost float64 `json:"cost,omitempty"`
}

// Encode returns the entry in the current format.
func (e Entry) Encode() json.RawMessage {
	e.V = Version
	data, err := json.Marshal(e)
	if err != nil {
		return json.RawMessage("null") // only a cost that overflowed gets here; it reads back as damaged
	}
	return data
}

// Decode reads an entry, or fails with ErrDamaged or ErrNewer.
func Decode(data json.RawMessage) (Entry, error) {
	var entry Entry
	// Unmarshal fills in what it can, so V is known even if a newer version changed a field's type.
	err := json.Unmarshal(data, &entry)
	switch {
	case entry.V > Version:
		return Entry{}, ErrNewer
	case err != nil || entry.V < 1 || !entry.complete():
		return Entry{}, ErrDamaged
	}
	return entry, nil
}

func (e Entry) complete() bool {
	switch {
	case e.Checkpoint != nil:
		c := e.Checkpoint
		return c.Through != "" && strings.TrimSpace(c.Summary) != "" && c.By != "" && c.Pass >= 0 && c.Pass <= 3
	case e.Note != nil:
		return e.Note.Compaction != "" && e.Note.BudgetTokens >= 0
	default:
		return e.Pins != nil || e.Enabled != nil || e.Recall != nil || e.Discarded != nil || e.Committed != nil
	}
}
