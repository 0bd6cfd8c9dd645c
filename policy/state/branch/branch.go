// Package branch adds a conversation's entries up to all that the policy knows
// of it. A restart replays the same entries, and so reaches the same state.
package branch

import (
	"cmp"
	"strings"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// State is what a branch's entries add up to. Its methods only read it, and only this package assigns to it.
type State struct {
	Outline   Outline
	Ledger    Ledger
	Cache     Cache
	Bill      Bill
	Revisions Revisions
	Shape     Shape
	Gauge

	// Checkpoint is the prepared summary, if there is one that still holds.
	Checkpoint *stored.Checkpoint
	// DoomMessage is the doompi-autocompact message that Checkpoint was adopted from.
	DoomMessage string
	Pins        []string
	Off         bool
	// Neighbour is empty until another extension has interfered with a summary.
	Neighbour stored.Neighbour
	// NoRecall says that the last request went without the recall tool because of our setting.
	NoRecall bool

	// LastFailure is why the newest summary failed, until another succeeds.
	LastFailure string

	// committed holds the checkpoints that have become compactions.
	committed []Identity
	// spentDoomMessage is a DoomMessage that has become a compaction.
	spentDoomMessage string

	task task
	// limits are by model.
	limits map[string]stored.Limits
	// recordBudget is that of the newest note.
	recordBudget tokens.Estimate

	// FirstKept, RecordPins, RecordTask and Note belong to the last compaction.
	// RecordEdit is the newest entry since then that changes what its record quotes.
	RecordTask, RecordEdit string
	FirstKept              string
	RecordPins             []string
	Note                   *stored.Note
	// Answered says that a reply has come since the last compaction, and Baseline is the size at the first.
	Answered bool
	Baseline tokens.Count

	// Interruptions counts the summaries interrupted since the last checkpoint or
	// compaction, and InterruptedAt is the outline's total at the newest.
	Interruptions int
	InterruptedAt tokens.Estimate
	// LostToExit says that a summary has at some time been cut off by the conversation's closing.
	LostToExit bool

	// Said is the size of all the user's messages.
	Said tokens.Estimate
	// Replies counts the replies, and LastStop is how the newest ended.
	Replies  int
	LastStop string
	// LastUsage is the newest size that Pi goes by, even if that is of a context which the user has changed since.
	LastUsage tokens.Count
	// Unreadable says why the first ignored entry of ours was ignored.
	Unreadable error
}

// Writer is the only way to change a State. Its owner hands out the State alone.
type Writer struct{ *State }

// New returns the writer of an empty branch.
func New() Writer { return Writer{&State{Gauge: Gauge{Scale: 1, density: 1}}} }

// Replace starts again from a whole branch, and returns the state that it leaves.
func (s Writer) Replace(entries []protocol.Entry) (left *State) {
	left, *s.State = new(*s.State), *New().State
	s.Outline.all, s.Bill.Requests = make([]node, 0, len(entries)), make([]Request, 0, len(entries)/2)
	for _, entry := range entries {
		s.Add(entry)
	}
	return left
}

// Add takes in the branch's next entry.
func (s Writer) Add(entry protocol.Entry) {
	base, stale := s.Outline.Base, s.Revisions.ignoreReply
	s.Outline.add(entry)
	s.Cache.add(entry)
	s.task.add(entry)
	s.Revisions.Ends = false
	takenBack := false
	switch entry.Kind {
	case protocol.EntryUser:
		s.Said += tokens.Estimated(entry.Tokens)
	case protocol.EntryAssistant:
		s.addReply(entry)
	case protocol.EntryCompaction:
		s.LastUsage = 0
		s.addCompaction(entry)
	case protocol.EntryHidden:
		s.RecordEdit = entry.ID
	case protocol.EntryEdit:
		s.LastUsage = 0
		s.forgetReadings()
		if entry.DropsImages {
			s.Shape.VoidedAt = entry.ID
		} else if target := s.Outline.Index(entry.Ref); target < 0 {
			s.RecordEdit = entry.ID
		} else if target < s.Seen() {
			s.discardCheckpoint(entry.At, stored.ContextEdited)
		}
	case protocol.EntryDoomMarker:
		s.adopt(entry)
	case protocol.EntryStored:
		if data, ok := s.decode(entry); ok {
			s.apply(data)
			if data.Checkpoint != nil && data.Checkpoint.MissedCache {
				s.Cache.missed = append(s.Cache.missed, data.Checkpoint.Model)
			}
			if data.Revision != nil {
				s.revise(entry, data.Revision)
			}
			if data.Shape != nil && data.Shape.VoidsThinking {
				s.Shape.VoidedAt = entry.ID
			}
			if data.Discarded != nil {
				s.addDiscarded(entry.At, *data.Discarded)
				takenBack = data.Discarded.Reason == stored.TakenBack
			}
		}
	default:
	}
	s.followEdit(entry, takenBack)
	s.addToBill(entry, s.Outline.Base != base, stale)
}

// Expect takes in entries of ours that the host has yet to append. Taking them in again changes nothing.
func (s Writer) Expect(entries []stored.Entry) {
	for _, data := range entries {
		s.apply(data)
	}
}

func (s *State) apply(data stored.Entry) {
	switch {
	case data.Checkpoint != nil:
		if s.Outline.CutOf(data.Checkpoint.Coverage) > 0 {
			s.Checkpoint, s.DoomMessage, s.Interruptions, s.LastFailure = data.Checkpoint, "", 0, ""
		}
	case data.Note != nil:
		if last := s.Ledger.Last(); last != nil && data.Note.Compaction == s.Outline.Base {
			s.Note, s.recordBudget, s.Revisions.Ends = data.Note, tokens.Estimated(data.Note.BudgetTokens), false
			last.By, last.WaitedMs = data.Note.By, data.Note.WaitedMs
		}
	case data.Discarded != nil && data.Discarded.Reason == stored.TakenBack:
		s.Checkpoint = nil
	case data.Neighbour != nil:
		s.Neighbour = *data.Neighbour
	case data.Limits != nil:
		s.learn(*data.Limits)
	case data.Shape != nil:
		s.Shape.Digest = data.Shape.Digest
	case data.Pins != nil:
		s.Pins = *data.Pins
	case data.Recall != nil:
		s.NoRecall = !*data.Recall
	case data.Enabled != nil:
		s.Off = !*data.Enabled
		if s.Off && s.Checkpoint != nil && s.Checkpoint.By == stored.ByNow {
			withdrawn := *s.Checkpoint
			withdrawn.CommitWhenReady = false
			s.Checkpoint = &withdrawn
		}
	}
}

// Cut is the checkpoint's cut, or 0 without one.
func (s *State) Cut() int {
	if s.Checkpoint == nil {
		return 0
	}
	return s.Outline.Index(s.Checkpoint.Through) + 1
}

// Seen is the cut after the last message that the checkpoint's writer read, or 0 without one.
func (s *State) Seen() int {
	if s.Checkpoint == nil {
		return 0
	}
	return max(s.Cut(), s.Outline.Seen(s.Checkpoint.Coverage))
}

// rememberedCommits bounds memory in a conversation of any length.
const rememberedCommits = 40

// Identity tells one checkpoint from another without holding its text.
type Identity struct {
	stored.Coverage
	length int
}

// Identify returns a checkpoint's identity.
func Identify(c *stored.Checkpoint) Identity { return Identity{c.Coverage, len(c.Summary)} }

// Committed lists the newest checkpoints that have become compactions on this branch.
func (s *State) Committed() []Identity { return s.committed }

// Committable says that the checkpoint still holds, and has an entry after it for Pi to keep from.
func (s *State) Committable() bool {
	if s.Checkpoint == nil {
		return false
	}
	cut := s.Outline.CutOf(s.Checkpoint.Coverage)
	return cut > 0 && cut < s.Outline.Len()
}

func (s *State) addReply(entry protocol.Entry) {
	s.Replies++
	s.LastStop = entry.Stop
	ignored := s.Revisions.ignoreReply
	s.Revisions.ignoreReply = false
	if entry.Stop == protocol.StopError || entry.Stop == protocol.StopAborted {
		return
	}
	if s.LastUsage = cmp.Or(tokens.Counted(entry.Reported), s.LastUsage); ignored {
		return
	}
	size, estimate := tokens.Counted(entry.Reported), s.Outline.Total()
	if size <= 0 {
		size = estimate.AsCount()
	} else {
		s.last = reading{reported: size, estimate: estimate}
		// A request that a summary may have stood in for is smaller than the outline.
		if s.DoomMessage == "" && (s.Neighbour != stored.DropsSummary || s.Checkpoint == nil) {
			s.calibrate()
			s.calibrateWithRecord()
		}
	}
	if last := s.Ledger.Last(); last != nil && !s.Answered {
		s.Baseline, last.After, last.Measured = size, size, true
	}
	s.Answered = true
	s.Ledger.Sizes.add(size)
}

// calibrateWithRecord takes the record to be full. Without a note, nothing is known of the one that a request had.
func (s *State) calibrateWithRecord() {
	switch {
	case s.Note != nil:
		s.calibrateWhole(min(s.Said.AsCount(), tokens.Counted(s.Note.BudgetTokens)))
	case s.Outline.Base == "":
		s.calibrateWhole(0)
	}
}

func (s *State) addCompaction(entry protocol.Entry) {
	var data stored.Entry
	if len(entry.Data) > 0 {
		data, _ = s.decode(entry)
	}
	if s.storesRevision(data) {
		s.Revisions.Pending, s.Revisions.Ends = nil, s.LastStop == protocol.StopDone
		return
	}
	s.stack(entry)
	row := Row{
		At: entry.At, By: stored.ByOther, Cost: entry.Cost, Reply: s.Replies, Request: len(s.Bill.Requests),
		Before: tokens.Counted(entry.Before), After: s.Scaled(s.Outline.Total()),
	}
	if data.Committed != nil {
		row.By, row.Cost, s.Revisions.edited = data.Committed.By, data.Committed.Cost, false
		if s.Checkpoint != nil {
			s.committed = append(s.committed[max(len(s.committed)-rememberedCommits, 0):], Identify(s.Checkpoint))
		}
		s.Checkpoint, s.spentDoomMessage = nil, cmp.Or(s.DoomMessage, s.spentDoomMessage)
	}
	s.discardCheckpoint(entry.At, stored.Superseded)
	s.Ledger.compact(row)
	s.Shape = Shape{VoidedAt: entry.ID}
	s.openCycle(entry.Ref)
}

// openCycle starts on a context that a compaction, or the user's change to one, has just left.
func (s *State) openCycle(firstKept string) {
	s.FirstKept, s.RecordPins, s.Note = firstKept, s.Pins, nil
	s.RecordTask, s.RecordEdit = s.task.inHand(), ""
	s.Answered, s.Baseline, s.Interruptions = false, 0, 0
	s.forgetReadings()
}

func (s *State) addDiscarded(at int64, discarded stored.Discarded) {
	s.Ledger.discard(at, discarded)
	s.LastFailure = cmp.Or(discarded.Cause, s.LastFailure)
	s.LostToExit = s.LostToExit || discarded.Reason == stored.Closed
	if discarded.Reason.Interrupted() {
		s.Interruptions++
		s.InterruptedAt = s.Outline.Total()
	}
}

func (s *State) discardCheckpoint(at int64, reason stored.Reason) {
	if s.Checkpoint != nil && s.DoomMessage == "" {
		s.Ledger.discard(at, stored.Discarded{Reason: reason, Cost: s.Checkpoint.Cost})
	}
	s.Checkpoint, s.DoomMessage = nil, ""
}

// adopt turns a compaction by doompi-autocompact, which Pi knows nothing of, into a checkpoint that is due.
func (s *State) adopt(message protocol.Entry) {
	cut := s.Outline.Whole(s.Outline.Index(message.Ref) + 1)
	if cut == 0 || strings.TrimSpace(message.Summary) == "" {
		return
	}
	s.DoomMessage = message.ID
	s.Checkpoint = &stored.Checkpoint{Coverage: s.Outline.Cover(cut), Summary: message.Summary, By: stored.ByDoomPi, CommitWhenReady: true}
}

// RedundantDoomMessage is a DoomMessage that is still in the context beside the compaction
// made from it, if any. Only a draft can omit it along with the commit.
func (s *State) RedundantDoomMessage() string {
	if s.spentDoomMessage == "" {
		return ""
	}
	if i := s.Outline.Index(s.spentDoomMessage); i < 0 || s.Outline.Tokens(i, i+1) == 0 {
		return ""
	}
	return s.spentDoomMessage
}

func (s *State) decode(entry protocol.Entry) (stored.Entry, bool) {
	data, err := stored.Decode(entry.Data)
	if s.Unreadable == nil {
		s.Unreadable = err
	}
	return data, err == nil
}
