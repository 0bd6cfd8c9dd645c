package branch

import (
	"cmp"
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// nothingLeftOut is the summary after the first compaction has been undone, since Pi's entry needs one.
const nothingLeftOut = "Nothing was left out: the whole conversation follows."

// UndoDepth is how many compactions can be undone in a row. It keeps memory flat however long a conversation runs.
const UndoDepth = 15

// Level is a compaction that is in force, or would be after an undo.
type Level struct {
	Summary   Summary
	FirstKept string
	size      tokens.Estimate
	// start is FirstKept's place among all the branch's entries.
	start int
}

// Summary says where a summary's text is: in a compaction entry, or here. The zero Summary is none.
type Summary struct{ Entry, Text string }

// ForPi is the summary as Pi must be given it.
func (s Summary) ForPi() Summary { return cmp.Or(s, Summary{Text: nothingLeftOut}) }

// Revisions follows the compactions that are stacked on a branch, and the user's changes to them.
// A change counts as a compaction from its own entry on, so all else in the policy sees the context that the model does.
type Revisions struct {
	// Pending is the newest change, until Pi has stored it. PiFirstKept is where Pi's own context starts meanwhile.
	Pending     *stored.Revision
	PiFirstKept string
	// Undone says that the user has taken back a compaction since the last one. UndoneAt is the outline's total then.
	Undone   bool
	UndoneAt tokens.Estimate
	// Dropped is the last change that was given up before Pi stored it.
	Dropped Drop
	// Ends says that a run has ended with the compaction that stores a change, and that no entry follows it.
	Ends bool

	// levels are oldest first, and piLevels are what Pi knows of them.
	levels, piLevels []Level
	// undone are the levels that a redo would put back, the last one first. piUndone are those without the pending change.
	undone, piUndone []Level
	// piSent says that a request had been made with Pi's levels.
	piSent bool
	// forgotten says that there are compactions below the oldest level.
	forgotten bool
	// ignoreReply says that the next reply's usage may be that of the context before a change.
	ignoreReply bool
	// edited says that the checkpoint held the user's edit as of the last entry.
	edited bool
}

// Drop is the end of a change, at an entry that came after so many replies.
type Drop struct {
	By      stored.Origin
	Entry   string
	Replies int
	// TakenBack says that the user moved in the tree to before the compaction that used it.
	TakenBack bool
}

// UsersEdit stands for the model of a checkpoint that the user has edited, and of each that builds on it.
const UsersEdit = "your edit"

// CheckpointEdited says that the checkpoint holds the user's words.
func (s *State) CheckpointEdited() bool {
	return s.Checkpoint != nil && s.Checkpoint.Model == UsersEdit
}

// followEdit notes the end of an edited checkpoint, unless the user has asked for another.
func (s *State) followEdit(entry protocol.Entry, takenBack bool) {
	r, edited := &s.Revisions, s.CheckpointEdited()
	// An undo that the same entry has ended is the greater loss.
	if r.edited && !edited && r.Dropped.Entry != entry.ID && (s.Checkpoint == nil || !s.Checkpoint.By.Asked()) {
		r.Dropped = Drop{By: stored.ByEdit, Entry: entry.ID, Replies: s.Replies, TakenBack: takenBack}
	}
	r.edited = edited
}

// InForce is the last compaction that has not been undone.
func (r *Revisions) InForce() (Level, bool) {
	if len(r.levels) == 0 {
		return Level{}, false
	}
	return r.levels[len(r.levels)-1], true
}

// TooFarBack says that what came before the compaction in force is no longer known.
func (r *Revisions) TooFarBack() bool { return r.forgotten && len(r.levels) == 1 }

// CutsMore says that the pending change leaves out messages that Pi's own context holds.
func (r *Revisions) CutsMore() bool {
	level, inForce := r.InForce()
	return r.Pending != nil && inForce && (len(r.piLevels) == 0 || level.start > r.piLevels[len(r.piLevels)-1].start)
}

// Restored says that the pending changes cancel out, so that the context is again one that the provider has cached.
func (r *Revisions) Restored() bool {
	return r.Pending != nil && r.piSent && slices.Equal(r.levels, r.piLevels)
}

// RestoredBy says whether it would be, after one more change.
func (r *Revisions) RestoredBy(change *stored.Revision) bool {
	after := *r
	after.take(change)
	return r.Pending != nil && after.Restored()
}

// Compactions counts those that are in force, as far as they can be undone.
func (r *Revisions) Compactions() int { return len(r.levels) }

// Redone is the context with the compaction that the user has last undone, or nil if it cannot be put back.
func (s *State) Redone() *Outline {
	undone, outline := s.Revisions.undone, s.Outline
	if len(undone) == 0 {
		return nil
	}
	outline.rebase(s.Outline.Base, undone[len(undone)-1])
	return &outline
}

// Expected is the size that the user is told for a context that they have changed, until a reply has measured it.
func (s *State) Expected(total tokens.Estimate, compacted bool) tokens.Count {
	if compacted {
		total += min(s.Said, s.recordBudget)
	}
	return s.dense(total)
}

// BeforeLast is the context as it would be without the compaction in force, and the cut that this compaction made in it.
func (s *State) BeforeLast() (outline *Outline, cut int) {
	levels, before := s.Revisions.levels, s.Outline
	if len(levels) == 0 {
		return &before, 0
	}
	level := s.top(levels[:len(levels)-1])
	before.rebase(s.Outline.Base, level)
	return &before, before.CutAt(before.ID(max(levels[len(levels)-1].start-level.start, 0)))
}

// OutlineFor is the outline that a summary of this origin is made from.
func (s *State) OutlineFor(by stored.Origin) *Outline {
	if by != stored.ByRedo {
		return &s.Outline
	}
	before, _ := s.BeforeLast()
	return before
}

// top is the level in force among these. Without one, the whole conversation is the context.
func (s *State) top(levels []Level) Level {
	if len(levels) > 0 {
		return levels[len(levels)-1]
	}
	whole := Outline{nodes: s.Outline.all}
	return Level{FirstKept: whole.FirstKept(0), size: tokens.Of(nothingLeftOut)}
}

// storesRevision says that a compaction entry only makes the pending change permanent.
func (s *State) storesRevision(data stored.Entry) bool {
	return s.Revisions.Pending != nil && data.Committed != nil && data.Committed.By.Revises()
}

// stack puts a compaction on top of those that Pi knows of.
func (s *State) stack(entry protocol.Entry) {
	r := &s.Revisions
	if r.Pending != nil {
		s.dropPending(entry)
	}
	level := Level{
		Summary: Summary{Entry: entry.ID}, FirstKept: entry.Ref,
		size: tokens.Estimated(entry.Tokens), start: min(s.Outline.place(entry.Ref), len(s.Outline.all)-1),
	}
	r.levels, r.undone, r.Undone = append(r.levels, level), nil, false
	s.Outline.System = tokens.Estimated(entry.System)
	if len(r.levels) > UndoDepth+1 {
		s.forgetOldestLevel()
	}
	s.Outline.rebase(entry.ID, s.top(r.levels))
}

func (s *State) forgetOldestLevel() {
	r := &s.Revisions
	r.levels, r.forgotten = slices.Delete(r.levels, 0, 1), true
	start := slices.MinFunc(r.levels, func(a, b Level) int { return a.start - b.start }).start
	for i := range r.levels {
		r.levels[i].start -= start
	}
	s.Outline.forget(start)
}

func (s *State) dropPending(entry protocol.Entry) {
	r := &s.Revisions
	s.Ledger.discard(entry.At, stored.Discarded{Reason: stored.Reason(r.Pending.By) + " dropped"})
	r.Dropped = Drop{By: r.Pending.By, Entry: entry.ID, Replies: s.Replies}
	r.levels, r.undone, r.Pending, r.Undone = r.piLevels, r.piUndone, nil, false
}

func (r *Revisions) allows(change *stored.Revision) bool {
	if change.PutsBack {
		return len(r.undone) > 0
	}
	return len(r.levels) > 0 && (change.By != stored.ByUndo || !r.TooFarBack())
}

// take makes a change the pending one. It writes to no slice that Pi's levels may share.
func (r *Revisions) take(change *stored.Revision) {
	switch r.Pending = change; {
	case change.PutsBack:
		r.undone, r.levels = moveLast(r.undone, r.levels)
	case change.By == stored.ByUndo:
		r.levels, r.undone = moveLast(r.levels, r.undone)
	default:
		// What was undone was written on top of the old text.
		r.levels, r.undone = slices.Clone(r.levels), nil
		last := &r.levels[len(r.levels)-1]
		last.Summary, last.size = Summary{Text: change.Summary}, tokens.Of(change.Summary)
	}
}

func moveLast(from, to []Level) (shorter, longer []Level) {
	last := len(from) - 1
	return slices.Clone(from[:last]), append(slices.Clone(to), from[last])
}

func (s *State) revise(entry protocol.Entry, change *stored.Revision) {
	r := &s.Revisions
	before := s.Scaled(s.Outline.Total())
	if reported, known := s.Reported(); known {
		before = reported
	}
	switch {
	case change.Dropped && r.Pending != nil:
		s.dropPending(entry)
	case change.Dropped || !r.allows(change):
		return
	default:
		if r.Pending == nil {
			r.piLevels, r.piUndone, r.PiFirstKept = r.levels, r.undone, s.FirstKept
			r.piSent = len(s.Bill.Requests) > s.Bill.Since
		}
		r.take(change)
	}
	level := s.top(r.levels)
	s.Outline.rebase(entry.ID, level)
	s.discardCheckpoint(entry.At, stored.Revised)
	if !change.Dropped {
		s.Ledger.compact(Row{
			At: entry.At, By: change.By, Cost: change.Cost, Reply: s.Replies,
			Before: before, After: s.Expected(s.Outline.Total(), len(r.levels) > 0), Request: len(s.Bill.Requests), WaitedMs: new(int64),
		})
		if change.By == stored.ByUndo || change.PutsBack {
			r.Undone, r.UndoneAt = len(r.undone) > 0, s.Outline.Total()
		}
	}
	// While tools run, no request is in flight.
	r.ignoreReply, s.Cache.TouchedAt = change.InRun && s.Outline.openCalls == 0, 0
	s.openCycle(level.FirstKept)
}
