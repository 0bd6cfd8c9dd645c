// Package stored is the format of what we keep in a conversation. Every later
// release must open it whole: add optional fields, and never repurpose one.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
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

// Our origins, then the user's changes, then the others.
const (
	ByAhead   Origin = "ahead"
	ByLadder  Origin = "ladder"
	BySettle  Origin = "settle"
	ByEconomy Origin = "economy"
	ByNow     Origin = "now"
	ByPieces  Origin = "fold" // a history that was too large for Pi, summarized in pieces
	ByDoomPi  Origin = "doompi"

	ByUndo Origin = "undo"
	ByRedo Origin = "redo"
	ByEdit Origin = "edit"

	ByCommand   Origin = "/compact"
	ByThreshold Origin = "threshold"
	ByOverflow  Origin = "overflow"
	ByOther     Origin = "other"
)

// Ours says whether we started the compaction, or supplied its summary.
func (o Origin) Ours() bool {
	return o != ByCommand && o != ByThreshold && o != ByOverflow && o != ByOther
}

// Revises says that the user has changed an earlier compaction.
func (o Origin) Revises() bool { return o == ByUndo || o == ByRedo || o == ByEdit }

// Asked says that the user has asked for the summary.
func (o Origin) Asked() bool { return o == ByNow || o == ByRedo }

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
	Neighbour  *Neighbour  `json:"neighbour,omitempty"`
	Revision   *Revision   `json:"revision,omitempty"`
	Shape      *Shape      `json:"shape,omitempty"`
	Limits     *Limits     `json:"limits,omitempty"`
	// Offered is a strategy that an earlier release told the user of. It is no longer written, and means nothing now.
	Offered string `json:"offered,omitempty"`
	// Committed appears only in a compaction's details.
	Committed *Committed `json:"committed,omitempty"`
}

// Coverage identifies the messages that a summary stands for. It holds on any
// branch where all its ids come out the same.
type Coverage struct {
	// Base is the compaction that the summary builds on.
	Base string `json:"base,omitempty"`
	// Through is the last message covered.
	Through string `json:"through"`
	// Seen is a later message that the summarizer read too, with all before it.
	Seen string `json:"seen,omitempty"`
	// Edit is the newest edit of a message that was covered or seen.
	Edit string `json:"edit,omitempty"`
}

// Checkpoint is a summary that has not been committed.
type Checkpoint struct {
	Coverage
	Summary string `json:"summary"`
	By      Origin `json:"by"`
	// Model is the one that wrote Summary, if known.
	Model string `json:"model,omitempty"`
	// MissedCache says that it was meant to be written from Model's cache, but was charged in full.
	MissedCache bool `json:"missedCache,omitempty"`
	// Pass is the ladder's, from 1 to 3.
	Pass int `json:"pass,omitempty"`
	// CommitWhenReady says that it waits for no threshold.
	CommitWhenReady bool `json:"due,omitempty"`
	// Cost includes the checkpoints that this one replaced.
	Cost float64 `json:"cost,omitempty"`
	// Unbilled is usage that reaches Pi's totals only with the commit.
	Unbilled *Usage `json:"unbilled,omitempty"`
}

// Note holds what the branch cannot tell about a compaction, so that its
// record is the same bytes after a restart with another model or config.
type Note struct {
	Compaction string `json:"compaction"`
	By         Origin `json:"by"`
	// WaitedMs is nil when we did not see the compaction happen, or the wait was for a local server to read the new context.
	WaitedMs     *int64       `json:"waitedMs,omitempty"`
	BudgetTokens int          `json:"budgetTokens"`
	Recall       bool         `json:"recall,omitempty"`
	Coordination Coordination `json:"coordination,omitzero"`
	// Task is the entry that started the run which was under way.
	Task        string   `json:"task,omitempty"`
	AnswerTools []string `json:"answerTools,omitempty"`
	StateTools  []string `json:"stateTools,omitempty"`
}

// Coordination is DoomPi's state, as a record carries it.
type Coordination struct {
	Entries     []Contribution `json:"entries,omitempty"`
	Errors      []Contribution `json:"errors,omitempty"`
	Unavailable string         `json:"unavailable,omitempty"`
	PlanPath    string         `json:"planPath,omitempty"`
}

// Contribution is one extension's part of a Coordination.
type Contribution struct {
	Source string  `json:"source,omitempty"`
	ID     string  `json:"id,omitempty"`
	Label  string  `json:"label,omitempty"`
	Order  float64 `json:"order,omitempty"`
	Text   string  `json:"text,omitempty"`
}

// Discarded accounts for a summary that came to nothing.
type Discarded struct {
	Reason Reason `json:"reason"`
	// Cause says why it failed.
	Cause string  `json:"cause,omitempty"`
	Cost  float64 `json:"cost,omitempty"`
	// Estimated says that a request was cut off before the provider had reported its usage.
	Estimated bool `json:"estimated,omitempty"`
}

// Reason is why a summary came to nothing.
type Reason string

// The reasons.
const (
	Failed         Reason = "failed"
	Superseded     Reason = "superseded" // by another compaction
	CompactCommand Reason = "/compact"
	Replaced       Reason = "replaced"   // by /auto-compact now
	Revised        Reason = "revised"    // by an undo, a redo or an edit
	TakenBack      Reason = "taken back" // by a move in the tree to before its compaction
	LeftBranch     Reason = "/tree"
	ContextEdited  Reason = "context edited"
	Stale          Reason = "stale"
	Escaped        Reason = "Escape"
	TurnedOff      Reason = "turned off"
	Closed         Reason = "closed"
	GaveWay        Reason = "gave way" // to the agent, on a one-slot server
)

// Interrupted says that the summary was still wanted, and will be tried again.
func (r Reason) Interrupted() bool { return r == Closed || r == GaveWay }

// Neighbour is what another extension has been seen to do with a summary that we hand to Pi.
type Neighbour string

// The ways of neighbours.
const (
	LeavesSummary   Neighbour = "leaves"
	ReplacesSummary Neighbour = "replaces" // with its own
	DropsSummary    Neighbour = "drops"    // by answering with nothing, so that Pi writes one
)

// Shape is how we changed the next request, on a model that binds its thinking to all before it.
type Shape struct {
	Digest string `json:"digest"`
	// VoidsThinking says that the thinking so far was written after other messages.
	VoidsThinking bool `json:"voidsThinking,omitempty"`
}

// Limits are what refusals have shown of a model, and replace only that model's. Each is 0 until one has.
type Limits struct {
	Model  string `json:"model"`
	Bytes  int    `json:"bytes,omitempty"`
	Images int    `json:"images,omitempty"`
	// Window holds while Pi takes the model's to be Declared.
	Window   int `json:"window,omitempty"`
	Declared int `json:"declared,omitempty"`
}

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
	case entry.V > Version, err == nil && entry.V >= 1 && entry == Entry{V: entry.V} && hasUnknownKey(data):
		return Entry{}, ErrNewer
	case err != nil || entry.V < 1 || !entry.complete():
		return Entry{}, ErrDamaged
	}
	return entry, nil
}

// hasUnknownKey says whether an object that was read as empty is a kind that a later release has added.
func hasUnknownKey(data json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(new(Entry)) != nil
}

func (e Entry) complete() bool {
	switch {
	case e.Checkpoint != nil:
		c := e.Checkpoint
		return c.Through != "" && strings.TrimSpace(c.Summary) != "" && c.By != "" && c.Pass >= 0 && c.Pass <= 3
	case e.Revision != nil:
		return e.Revision.complete()
	case e.Note != nil:
		return e.Note.Compaction != "" && e.Note.BudgetTokens >= 0
	case e.Shape != nil:
		return e.Shape.Digest != ""
	case e.Limits != nil:
		return e.Limits.Model != "" && min(e.Limits.Bytes, e.Limits.Images, e.Limits.Window) >= 0
	case e.Offered != "":
		return true
	default:
		return e.Pins != nil || e.Enabled != nil || e.Recall != nil || e.Discarded != nil || e.Neighbour != nil || e.Committed != nil
	}
}
