package plan_test

import (
	"strings"
	"testing"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

func undoneAt(k int) fact {
	return func(s *plan.Situation) {
		s.Branch.Revisions.Undone, s.Branch.Revisions.UndoneAt = true, tokens.Estimate(k*1000)
	}
}

// compactions are c1, c2 and so on, each keeping one turn less.
func compactions(count int) fact {
	return func(s *plan.Situation) {
		for i := 1; i <= count; i++ {
			branch.Writer{State: s.Branch}.Add(protocol.Entry{ID: id("c", i), Kind: protocol.EntryCompaction, Ref: id("a", i), Tokens: 1000})
		}
	}
}

// triggerPastUndo puts Pi's trigger so far past the size that is named when an undo back to 190K is refused.
func triggerPastUndo(by tokens.Count) fact {
	refused := plan.Decide(new(facts{size(190), compactions(1), commanded(plan.Undo, "")}.situation())).Revision
	return windowOf(refused.Size + by + 16_384)
}

func TestUndoRedoAndEdit(t *testing.T) {
	compacted := all(size(105), compactions(1))
	undo, redo, edit := commanded(plan.Undo, ""), commanded(plan.Redo, ""), commanded(plan.Edit, "")
	saves := func(target, text string) fact {
		return at(protocol.Edited{Target: target, Original: summaryText, Text: text})
	}
	table := rows[plan.RevisionAnswer]{
		{"at any other moment", facts{compacted, turnEnds}, plan.NoRevision},
		{"undo", facts{compacted, undo}, plan.Revised},
		{"redo", facts{compacted, redo}, plan.RedoAccepted},
		{"edit", facts{compacted, edit}, plan.EditorOpens},
		{"edit, with only a checkpoint", facts{ready, edit}, plan.EditorOpens},
		{"the summary in force is saved", facts{compacted, saves("c1", "new")}, plan.Revised},
		{"the checkpoint is", facts{ready, saves("r15", "new")}, plan.CheckpointEdited},
		{"with the same text", facts{compacted, saves("c1", summaryText)}, plan.Unchanged},
		{"after another compaction", facts{size(105), compactions(2), saves("c1", "new")}, plan.EditOutdated},
		{"nothing has been compacted", facts{size(105), undo}, plan.NothingToRevise},
		{"too many have been undone", facts{size(105), compactions(branch.UndoDepth + 2), undone(branch.UndoDepth), undo}, plan.TooFarBack},
		{"edit without a UI", facts{compacted, noUI, edit}, plan.RevisionNeedsUI},
		{"on old Pi", facts{compacted, oldPi, undo}, plan.RevisionNeedsPi},
		{"beside an extension that we replace", facts{compacted, rival, undo}, plan.RevisionOff},
		{"without a model", facts{compacted, window(0), undo}, plan.RevisionNoModel},
		{"while Pi compacts", facts{compacted, piCompacts, undo}, plan.RevisionPiBusy},
		{"past Pi's trigger", facts{size(190), compactions(1), undo}, plan.WouldNotFit},
		{"an edit that brings the checkpoint just to Pi's trigger", facts{ready, promptOf(153_613), saves("r15", "A longer one")}, plan.CheckpointEdited},
		{"or past it", facts{ready, promptOf(153_614), saves("r15", "A longer one")}, plan.WouldNotFit},
		{"unless it is no longer than before", facts{ready, incoming(160), saves("r15", "## Aims")}, plan.CheckpointEdited},
		{"nor is the summary in force", facts{size(190), compactions(1), saves("c1", strings.Repeat("a", 4000))}, plan.Revised},
		{"which may not grow past the trigger", facts{size(190), compactions(1), saves("c1", strings.Repeat("a", 4004))}, plan.WouldNotFit},
		{"the checkpoint was replaced under the editor", facts{ready, at(protocol.Edited{Target: "r15", Original: "older", Text: "new"})}, plan.EditOutdated},
		{"Pi compacts as the editor closes", facts{ready, piCompacts, saves("r15", "new")}, plan.RevisionPiBusy},
		{"edit, with a checkpoint on old Pi", facts{compacted, checkpoint(80), oldPi, edit}, plan.EditorOpens},
		{"but not while Pi compacts", facts{compacted, checkpoint(80), piCompacts, edit}, plan.RevisionPiBusy},
		{"an undo that brings the context just to Pi's trigger", facts{size(190), compactions(1), triggerPastUndo(0), undo}, plan.Revised},
		{"or a token past it", facts{size(190), compactions(1), triggerPastUndo(-1), undo}, plan.WouldNotFit},
	}
	table.check(t, func(p plan.Plan) plan.RevisionAnswer { return p.Revision.Answer })
	requireEach(t, "revise.go", "RevisionAnswer", table)
}

func undone(times int) fact {
	return func(s *plan.Situation) {
		for range times {
			adds(protocol.Entry{Kind: protocol.EntryStored, Data: stored.Entry{Revision: &stored.Revision{By: stored.ByUndo}}.Encode()})(s)
		}
	}
}

func TestWhenAnUndoThatPiHasYetToStoreIsGivenUp(t *testing.T) {
	pending := all(size(190), compactions(1), undone(1))
	rows[bool]{
		{"before a request that would pass Pi's trigger", facts{pending, triggerPastUndo(-1), turnStarts}, true},
		{"not one that just reaches it", facts{pending, triggerPastUndo(0), turnStarts}, false},
		{"nor while no request follows", facts{pending, triggerPastUndo(-1)}, false},
	}.check(t, func(p plan.Plan) bool { return p.Revision.Store != nil && p.Revision.Store.Dropped })
}
