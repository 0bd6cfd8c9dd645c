package record_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

var roomy = record.Conditions{Budget: 8000, Window: 200_000}

// kept is a keeper on a branch with one compaction.
type kept struct {
	*record.Keeper
	branch branch.Writer
	out    *outbox.Box
}

func newKept() kept {
	k := kept{branch: branch.New(), out: new(outbox.Box)}
	k.Keeper = record.NewKeeper(k.branch.State, k.out)
	k.compact("first")
	return k
}

func (k kept) compact(id string) {
	k.branch.Add(protocol.Entry{ID: id, Kind: protocol.EntryCompaction})
}

func (k kept) status() record.Status {
	return record.Status{Terms: record.TermsFor(k.branch.State, roomy)}
}

// step ends a step in which the host has its record.
func (k kept) step() (note, receipt bool) {
	receipt = k.Update(k.status())
	return len(k.out.Drain()) > 0, receipt
}

func TestWhenTheNoteIsStoredAndTheUserIsTold(t *testing.T) {
	for name, c := range map[string]struct {
		events        string
		note, receipt bool
	}{
		"not at the compaction":                        {"compacted", false, false},
		"the user hears at the redraw":                 {"compacted redrawn", false, true},
		"but not at one that came before":              {"redrawn compacted", false, false},
		"nor at one that an earlier step had":          {"redrawn step compacted step", false, false},
		"and only once":                                {"compacted redrawn step redrawn", false, false},
		"both at the first request":                    {"compacted step turn", true, true},
		"a reopened conversation has no receipt":       {"turn", true, false},
		"a virtual model's request is under way":       {"virtual step compacted", true, false},
		"its reply has come":                           {"virtual step reply compacted", false, false},
		"the user has moved since":                     {"virtual step stayed compacted", false, false},
		"another model's request is past compacting":   {"turn step compacted", false, false},
		"a move that keeps the compaction":             {"compacted stayed redrawn", false, true},
		"a move to another compaction":                 {"compacted left redrawn", false, false},
		"a move shows no compaction":                   {"stayed closed", false, false},
		"closing stores a note that is owed":           {"compacted closed", true, false},
		"a change is dropped under a virtual request":  {"virtual step dropped", true, false},
		"a change is dropped as another turn starts":   {"step turn dropped", true, false},
		"a change is dropped after the reply":          {"virtual step reply dropped", false, false},
		"a dropped change is noted once":               {"virtual step dropped step", false, false},
		"the record is another for a different reason": {"virtual step changed", false, false},
	} {
		k := newKept()
		for event := range strings.FieldsSeq(c.events) {
			map[string]func(){
				"compacted": k.Compacted,
				"redrawn":   k.Redrawn,
				"step":      func() { k.step() },
				"turn":      func() { k.TurnStarted(false) },
				"virtual":   func() { k.TurnStarted(true) },
				"reply":     func() { k.branch.Replies++ },
				"stayed":    func() { k.Moved("first") },
				"left":      func() { k.Moved("other") },
				"closed":    func() { k.Close(k.status()) },
				"changed":   func() { k.compact("second") },
				"dropped":   func() { k.compact("second"); k.branch.Revisions.Dropped.Entry = "second" },
			}[event]()
		}
		note, receipt := k.step()
		assert.Equal(t, c.note, note, name)
		assert.Equal(t, c.receipt, receipt, name)
	}
}

func TestOnlyTheBranchesFinishedRecordGetsANote(t *testing.T) {
	k := newKept()
	k.Compacted()
	building, earlier := k.status(), k.status()
	building.Building = true
	k.Close(building)
	k.compact("second")
	k.Close(earlier)
	assert.Empty(t, k.out.Drain())

	k.Close(k.status())
	require.Len(t, k.out.Stored(), 1)
	assert.Equal(t, "second", k.out.Stored()[0].Note.Compaction)
}

func TestARecordIsBuiltAgainWhenAnyOfItsTermsChanges(t *testing.T) {
	k := newKept()
	built := k.status()
	assert.True(t, built.Meets(k.status().Terms))
	for name, change := range map[string]func(*record.Conditions){
		"budget":       func(c *record.Conditions) { c.Budget = 7000 },
		"recall":       func(c *record.Conditions) { c.Recall = true },
		"answer tools": func(c *record.Conditions) { c.AnswerTools = []string{"ask"} },
		"state tools":  func(c *record.Conditions) { c.StateTools = []string{"todo"} },
	} {
		conditions := roomy
		change(&conditions)
		assert.False(t, built.Meets(record.TermsFor(k.branch.State, conditions)), name)
	}
	k.branch.RecordEdit = "edit"
	assert.False(t, built.Meets(k.status().Terms), "an edit")
	k.compact("second")
	assert.False(t, built.Meets(k.status().Terms), "a compaction")
}

func TestANoteFixesTheTaskAndTheCoordinationState(t *testing.T) {
	k, plan := newKept(), coordination.Snapshot{PlanPath: "plan.md"}
	surveyed := k.status().Built(protocol.RecordBuilt{Coordination: plan})
	k.branch.Note = &stored.Note{Compaction: "first", BudgetTokens: 8000, Task: "task", Coordination: stored.Coordination{PlanPath: "plan.md"}}
	noted := k.status()
	assert.True(t, surveyed.Meets(noted.Terms))
	assert.True(t, noted.Meets(noted.Terms))
	assert.Equal(t, protocol.RecordOptions{BudgetTokens: 8000, Task: "task", Coordination: plan}, noted.Spec(k.branch.State).Options)

	k.branch.Note = &stored.Note{Compaction: "first", BudgetTokens: 8000, Coordination: stored.Coordination{PlanPath: "other.md"}}
	assert.False(t, surveyed.Meets(k.status().Terms), "another branch's note")
}

func TestAllThatIsInTheWindowTakesRoomFromTheRecord(t *testing.T) {
	budget := func(system, incoming tokens.Estimate, summary string) int {
		k := newKept()
		k.branch.Outline.System = system
		spec := record.Conditions{Budget: 8000, Window: 12_000, Incoming: incoming}.Foresee(k.branch.State, &stored.Checkpoint{Summary: summary})
		return spec.Options.BudgetTokens
	}
	most := budget(0, 0, "")
	assert.Equal(t, most-1000, budget(1000, 0, ""))
	assert.Equal(t, most-1000, budget(0, 1000, ""))
	assert.Equal(t, most-1000, budget(0, 0, strings.Repeat("word", 1000)))
	assert.Equal(t, 400, budget(20_000, 0, ""), "a few rules always fit")
}

func TestPinsUpToTheirLimits(t *testing.T) {
	k := newKept()
	longest := strings.Repeat("語", 2000)
	assert.Equal(t, record.PinResult{Outcome: record.PinTooLong, Chars: 2001}, k.Pin(longest+"!", false))
	k.branch.Pins = []string{strings.Repeat("a", 2000), strings.Repeat("b", 2000), strings.Repeat("c", 2000)}
	assert.Equal(t, record.PinResult{Outcome: record.Pinned, Number: 4}, k.Pin(longest, false))
	assert.Equal(t, record.PinResult{Outcome: record.AlreadyPinned, Number: 1}, k.Pin(k.branch.Pins[0], false))
	k.branch.Pins = append(k.branch.Pins, "d")
	assert.Equal(t, record.PinResult{Outcome: record.PinsTooLong, Chars: 8001}, k.Pin(longest, false))
}

func TestPinsFollowTheUserToAnotherBranch(t *testing.T) {
	for left, replaced := range map[string]bool{
		`{"v":1,"pins":["other"]}`: true, `{"v":1,"pins":["same"]}`: false, `{"v":1,"enabled":true}`: false, `{"v":1,"pins":7}`: false,
	} {
		k := newKept()
		k.branch.Pins = []string{"same"}
		assert.Equal(t, replaced, k.Arrived(protocol.Arrived{Pins: json.RawMessage(left)}, false), left)
		assert.Equal(t, replaced, k.out.Stored() != nil, left)
	}
}

func TestTheNoteIsRepeatedOnlyAfterARunThatEndedWithAChange(t *testing.T) {
	note := &stored.Note{Compaction: "first"}
	for _, c := range []struct {
		ends bool
		note *stored.Note
		want []stored.Entry
	}{{true, note, []stored.Entry{{Note: note}}}, {true, nil, nil}, {false, note, nil}} {
		k := newKept()
		k.branch.Revisions.Ends, k.branch.Note = c.ends, c.note
		k.Update(k.status())
		assert.Equal(t, c.want, k.out.Stored(), "%+v", c)
	}
}
