package sim

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/test/fakepi"
)

// The checkers of "Changing a compaction" in docs/commands.md.
const (
	changeHolds    = "a change holds"
	dropIsTold     = "a dropped change is told of"
	undoGoesBack   = "undo goes back if it fits"
	undoFits       = "an undo overflows nothing"
	changesNothing = "changes nothing"
	notAgain       = "not used again"
	onlyAppends    = "only appends"
)

// persisted comes when the host has appended an entry of ours. The entry says only whether
// a change was accepted or dropped. What that means follows from what the user did.
func (c *checker) persisted(cause protocol.Event, data []byte) {
	if bytes.Contains(data, []byte(stored.TakenBack)) {
		c.dropPrepared(c.amend())
	}
	c.require(!bytes.Contains(data, []byte(`"limits"`)), wholeWindow, "a smaller window is learned of a model that has all of its own")
	edited, isEdit := cause.(protocol.Edited)
	if !isEdit && c.rewrites > 0 && bytes.Contains(data, []byte(`"checkpoint"`)) {
		c.carriedOver(data)
	}
	if !isEdit && !bytes.Contains(data, []byte(`"revision"`)) {
		return
	}
	entry, _ := stored.Decode(data)
	top := c.standing().top
	switch outcome, isOutcome := cause.(protocol.Summarized); {
	case entry.Checkpoint != nil:
		c.preparedEdited(edited.Text)
	case entry.Revision == nil:
	case entry.Revision.Dropped:
		c.givenUp()
	case cause == protocol.Commanded{Args: "redo"}:
		undone := c.standing().undone
		c.require(len(undone) > 0, changeHolds, "a redo puts back a compaction, and none was undone")
		c.changed("redo", undone[len(undone)-1])
		s := c.amend()
		s.undone, s.undo = undone[:len(undone)-1], nil
		c.reach("a redo takes back an undo")
	case top == nil:
		c.fail(changeHolds, "a change is accepted, and no summary is in force")
	case cause == protocol.Commanded{Args: "undo"}:
		c.changed("undo", top.under)
	case isEdit:
		c.require(c.editor.original == top.text, changeHolds, "an edit replaces another summary than the one that was opened")
		c.changed("edit", top.reworded(edited.Text))
	case isOutcome:
		c.requireRedone(c.requireSound(outcome.Text), top)
		c.changed("redo", top.reworded(outcome.Text))
	default:
		c.fail(changeHolds, "a compaction is changed unasked")
	}
}

// carriedOver follows an edited summary that a move in the tree has brought to another branch.
func (c *checker) carriedOver(data []byte) {
	entry, _ := stored.Decode(data)
	if entry.Checkpoint == nil || c.standing().prepared != nil {
		return
	}
	for s := c.summaries[entry.Checkpoint.Summary]; s != nil; s = s.previous {
		if s.edits != nil {
			c.amend().prepared = &change{command: "edit", summary: s, witness: c.link}
			return
		}
	}
}

func (l *layer) reworded(text string) *layer {
	return &layer{text: text, first: l.first, under: l.under}
}

func (c *checker) requireRedone(s *summary, top *layer) {
	c.require(s.redoes == top, nothingLost, "a summary that was not written from the same messages replaces the one in force")
	if why := c.staleness(s); why != "" {
		c.fail(notStale, "a redo is used although %s", why)
	}
	c.requireGiven(s, c.Branch[top.under.start():top.start()])
}

func (c *checker) changed(command string, top *layer) {
	c.require(c.Drafts(), changeHolds, "a change is accepted that this Pi can never store")
	s := c.amend()
	made := &change{command: command, without: s.top, witness: c.link}
	undone := append(slices.Clone(s.undone), s.top)
	if s.undone = nil; command == "undo" {
		s.undone = undone
		if s.undo != nil {
			c.reach("an undo follows another")
			if !s.undo.sent {
				made.without = s.undo.without
			}
		}
		// Back at the context that Pi has stored, there is nothing to give up, and Pi sees to the size.
		if s.undo = made; top == s.inPi {
			s.undo = nil
		}
	} else if s.undo != nil && s.undo.sent {
		s.undo = nil
	}
	s.top, s.since, s.pending = top, c.Leaf(), made
	c.dropPrepared(s)
	c.reach(fmt.Sprintf("a change: %s, in a run %t", command, c.Running))
	c.startsAfresh()
}

func (c *checker) preparedEdited(text string) {
	original := c.summaries[c.editor.original]
	c.require(original != nil, changeHolds, "an edit is taken for a prepared summary, and none was opened")
	edited := new(*original)
	c.summaries[text], edited.edits = edited, original
	c.amend().prepared = &change{command: "edit", summary: edited, witness: c.link}
	c.reach(fmt.Sprintf("a prepared summary is edited, in a run %t, drafts %t", c.Running, c.Drafts()))
}

// givenUp holds that only Pi's compaction, or a lack of room, ends a change.
func (c *checker) givenUp() {
	s := c.amend()
	c.require(s.pending != nil, changeHolds, "a change is dropped that Pi has stored")
	if c.Compaction == nil {
		c.require(!c.hasRoomFor(s.top), changeHolds, "a change is dropped, although it fits and Pi does not compact")
		c.reach("a change is dropped for lack of room")
	} else {
		c.reach("a change is dropped for Pi's compaction")
	}
	c.drop(s, s.pending)
	s.prepared = nil // It was written of the context that has gone, and the one notice covers it.
	s.top, s.undone, s.since, s.pending, s.undo = s.inPi, s.undoneInPi, c.Leaf(), nil, nil
	c.startsAfresh()
}

// drop makes a copy, since the same change may be dropped on another branch too.
func (c *checker) drop(s *standing, lost *change) {
	s.dropped, s.droppedAt = &change{command: lost.command, witness: c.link, told: lost.told}, c.Leaf()
}

func (c *checker) dropPrepared(s *standing) {
	if s.prepared != nil {
		c.drop(s, s.prepared)
		// Whoever asked for another summary need not be told.
		s.dropped.told = s.dropped.told || c.focused
		c.reach("an edit of a prepared summary is dropped")
	}
	s.prepared = nil
}

// replacedContext comes when the branch has gained a compaction that is more than a change being stored.
func (c *checker) replacedContext(e *entry) {
	s, used := c.amend(), c.summaries[e.Text]
	if s.prepared != nil && used.buildsOn(s.prepared.summary) {
		s.prepared = nil
		c.reach("an edit of a prepared summary is used")
	}
	if c.dropPrepared(s); s.pending != nil {
		c.drop(s, s.pending)
		c.reach("a change is dropped for a compaction that we did not hear of")
	}
	s.inPi = &layer{text: e.Text, first: e.Target, under: s.inPi}
	s.top, s.since, s.pending, s.undo = s.inPi, e, nil, nil
	s.undone, s.undoneInPi = nil, nil
	c.of(e).commits = used
}

func (s *summary) buildsOn(other *summary) bool {
	return s != nil && (s == other || cmp.Or(s.edits, s.previous).buildsOn(other))
}

// storedChange holds that Pi's context is now the one that was promised.
func (c *checker) storedChange(ours *protocol.Compaction) {
	c.require(ours.Usage == nil, countedOnce, "a change is stored with usage")
	s := c.amend()
	c.requirePromised(fakepi.Shape{Summary: c.Base.Text, Messages: c.Context()})
	c.reach("Pi stores a change: " + s.pending.command)
	s.inPi, s.undoneInPi, s.pending = s.top, s.undone, nil
}

// requirePromised holds that a request has the summary that the user expects, and each message after it once.
func (c *checker) requirePromised(sent fakepi.Shape) {
	top := c.standing().top
	if top == nil {
		c.require(!c.isSummary(sent.Summary), changeHolds, "a summary is sent, and none is in force")
	} else if sent.Summary != top.text {
		c.fail(changeHolds, "the summary is %s, and should be %s", fakepi.NameOf(sent.Summary), fakepi.NameOf(top.text))
	}
	got, want := sent.Messages, c.promised()
	if slices.Equal(got, want) {
		return
	}
	// No provider is sent a reply that ended before its first word.
	hidden := func(e *entry) bool { return e.Size() == 0 }
	if got, want = slices.DeleteFunc(slices.Clone(got), hidden), slices.DeleteFunc(slices.Clone(want), hidden); !slices.Equal(got, want) {
		c.fail(nothingLost, "%d messages follow the summary, and %d should", len(got), len(want))
	}
}

// isSummary is false for the words that fill Pi's entry once every compaction has been undone.
func (c *checker) isSummary(text string) bool {
	return c.summaries[text] != nil || strings.HasPrefix(fakepi.NameOf(text), fakepi.ForeignSummary) || strings.HasPrefix(fakepi.NameOf(text), usersVersion)
}

// changeSent comes with each request. A change must not overflow one until Pi can see to that itself.
func (c *checker) changeSent(sent *record, size int) {
	s := c.standing()
	if pending := s.pending; pending != nil {
		c.reach("a request carries a change: " + pending.command)
		if pending.witness != c.link {
			c.reach("a change holds after a restart")
		}
	}
	undo := s.undo
	if undo == nil || (undo.sent && s.pending == nil) {
		return
	}
	undo.sent = true
	without := c.requestSize(undo.without.size(), c.Branch[undo.without.start():]) + c.model.count(sent.size())
	if size > c.model.Window && without <= c.model.Window && !c.unforeseeable() {
		c.fail(undoFits, "a request has %d tokens of %d, and would have %d without the undo", size, c.model.Window, without)
	}
}

// leaveUndoToPi comes when a stored undo has missed the request that it was stored for. Pi then sees to the size.
func (c *checker) leaveUndoToPi() {
	if s := c.standing(); s.undo != nil && s.pending == nil {
		s.undo.sent = true
	}
}

// unforeseeable marks two limits. A new machine has not heard of the prompts that were queued before a trap. And nobody
// knows how a provider counts before it has said so, and even then some texts count a tenth less than others.
func (c *checker) unforeseeable() bool {
	estimate := c.System + c.standing().top.size()
	for _, e := range c.promised() {
		estimate += e.Size()
	}
	if c.measured() {
		estimate = max(estimate, estimate*(100+c.model.Drift)*9/1000)
	}
	return c.bornInRun || estimate <= c.model.Window
}

// measured says that the branch's sizes are all by a provider that counts like this one.
func (c *checker) measured() (measured bool) {
	for _, e := range c.Branch {
		if e.Kind == protocol.EntryAssistant && c.of(e).model.Drift != c.model.Drift {
			return false
		}
		measured = measured || (e.Measured() && sent(e) > 10_000 && c.of(e).record == nil)
	}
	return measured
}

// hasRoomFor says that a context would clearly stay under Pi's trigger, with every prompt that may be coming and a full record.
func (c *checker) hasRoomFor(top *layer) bool {
	size := c.requestSize(top.size(), c.Branch[top.start():]) + c.model.count(c.prompts+12_000)
	if !c.measured() {
		size = size * 8 / 5
	}
	return size*13/10 < c.model.Window-c.link.config.reserve()
}

// dropNoticed says whether a warning tells of a change that was dropped.
func (c *checker) dropNoticed(text string) bool {
	s := c.standing()
	for _, lost := range []*change{s.dropped, s.prepared} {
		if lost != nil && lost.toldBy != c.link && strings.Contains(text, "your "+lost.command) {
			lost.told, lost.toldBy = true, c.link
			c.reach("the user is told of a dropped change")
			return true
		}
	}
	return false
}

// requireDropTold comes when a notice would stay on the screen. Only a reply shows a later machine that it is too late for one.
func (c *checker) requireDropTold() {
	s := c.standing()
	if s.dropped == nil || s.dropped.told {
		return
	}
	isReply := func(e *entry) bool { return e.Kind == protocol.EntryAssistant }
	if (s.dropped.witness == c.link && !c.everMoved) || !slices.ContainsFunc(c.Branch[s.droppedAt.Depth:], isReply) {
		c.fail(dropIsTold, "nobody was told that the %s no longer holds", s.dropped.command)
	}
}

// leaving comes when a machine has seen the user leave a branch. It cannot know of those that an earlier one saw.
func (c *checker) leaving(left []*entry, witness *link) {
	if c.leftWitness != witness || witness != c.link {
		c.left = nil
	}
	if c.leftWitness = witness; witness != c.link {
		return
	}
	for _, e := range left {
		if c.of(e).commits != nil && !c.Has(e) {
			c.left = append(c.left, c.of(e).commits)
			c.reach("/tree leaves a summary of ours")
		}
	}
}

// requireUnused comes before a summary is committed, or built on as one that has yet to be.
func (c *checker) requireUnused(s *summary) {
	c.require(!slices.Contains(c.left, s), notAgain, "a summary that the user has left with /tree is used again")
	c.require(!slices.ContainsFunc(c.Branch, func(e *entry) bool { return c.of(e).commits == s }), notAgain, "a summary that was undone or replaced is used again")
}
