package branch_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// stateOf gives the entries that lack an id their index.
func stateOf(entries ...protocol.Entry) branch.Writer {
	state := branch.New()
	for i, entry := range entries {
		if entry.ID == "" {
			entry.ID = strconv.Itoa(i)
		}
		state.Add(entry)
	}
	return state
}

func prompt(size int) protocol.Entry { return protocol.Entry{Kind: protocol.EntryUser, Tokens: size} }

// reply has no text, and reports the size of the context.
func reply(reported int) protocol.Entry {
	return protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Reported: reported}
}

func stopped(stop string) protocol.Entry {
	return protocol.Entry{Kind: protocol.EntryAssistant, Stop: stop}
}

func compaction(firstKept string) protocol.Entry {
	return protocol.Entry{Kind: protocol.EntryCompaction, Ref: firstKept}
}

func ours(data stored.Entry) protocol.Entry {
	return protocol.Entry{Kind: protocol.EntryStored, Data: data.Encode()}
}

func TestTheHistoryKeepsFortyRowsAndTheCostOfAll(t *testing.T) {
	entries := []protocol.Entry{prompt(10)}
	for range 45 {
		entries = append(entries, protocol.Entry{Kind: protocol.EntryCompaction, Ref: "0", Cost: 0.5})
	}
	ledger := stateOf(entries...).Ledger
	require.Len(t, ledger.Rows, 40)
	assert.Equal(t, []int{6, 45}, []int{ledger.Rows[0].Number, ledger.Last().Number})
	assert.Equal(t, 5, ledger.Dropped)
	assert.InDelta(t, 2.5, ledger.DroppedCost, 1e-9)
}

func TestTheChartOfALongConversationKeepsEachPeakInItsPlace(t *testing.T) {
	spikes := map[int]int{0: 900, 7: 800, 100: 700, 511: 600, 513: 500, 1024: 400, 1498: 300}
	var entries []protocol.Entry
	for i := range 1500 {
		entries = append(entries, reply(max(spikes[i], 10)))
	}
	sizes := stateOf(entries...).Ledger.Sizes
	assert.Equal(t, 1500, sizes.Count)
	want := slices.Repeat([]tokens.Count{10}, 375)
	for at, size := range spikes {
		want[sizes.Peak(at)] = tokens.Count(size)
	}
	assert.Equal(t, want, sizes.Peaks)
}

func TestWhatTheProviderCountsForAThousandTokens(t *testing.T) {
	for name, c := range map[string]struct {
		entries []protocol.Entry
		want    tokens.Count
	}{
		"before any reply":                   {[]protocol.Entry{prompt(8000)}, 1000},
		"a small context says nothing":       {[]protocol.Entry{prompt(3999), reply(8000)}, 1000},
		"a larger one does":                  {[]protocol.Entry{prompt(4000), reply(8000)}, 2000},
		"at most four times as much":         {[]protocol.Entry{prompt(4000), reply(80_000)}, 4000},
		"at least three quarters":            {[]protocol.Entry{prompt(4000), reply(100)}, 750},
		"a reply without usage changes none": {[]protocol.Entry{prompt(4000), reply(8000), prompt(4000), reply(0)}, 2000},
	} {
		assert.Equal(t, c.want, stateOf(c.entries...).Scaled(1000), name)
	}
}

func TestDenseTextIsKnownByItsGrowth(t *testing.T) {
	// The provider adds 20,000 for its tools, and counts the messages three times over.
	grown := func(by int) branch.Writer {
		return stateOf(prompt(1000), reply(23_000), prompt(by), reply(23_000+3*by))
	}
	assert.EqualValues(t, 1000, grown(3999).Weight(0, 1))
	assert.EqualValues(t, 3000, grown(4000).Weight(0, 1))
	assert.Equal(t, 2, grown(4000).CutKeeping(12_000))
}

func TestARecordIsNotTakenForDenseText(t *testing.T) {
	note := ours(stored.Entry{Note: &stored.Note{Compaction: "2", BudgetTokens: 4000}})
	compacted := []protocol.Entry{prompt(50_000), prompt(4000), compaction("1"), note}
	assert.EqualValues(t, 100_000, stateOf(append(compacted, reply(8000))...).ScaledWhole(100_000))
	assert.EqualValues(t, 150_000, stateOf(append(compacted, reply(12_000))...).ScaledWhole(100_000))

	denseBefore := stateOf(prompt(50_000), reply(100_000), compaction("0"), note, reply(100_000))
	assert.EqualValues(t, 200_000, denseBefore.ScaledWhole(100_000))
	assert.EqualValues(t, 200_000, stateOf(prompt(4000), reply(8000)).ScaledWhole(100_000))
}

func TestWhichMessageStartedTheRunUnderWay(t *testing.T) {
	note, call := protocol.Entry{Kind: protocol.EntryMessage}, stopped(protocol.StopToolUse)
	failed := stopped(protocol.StopError)
	for name, c := range map[string]struct {
		entries []protocol.Entry
		want    string
	}{
		"a prompt":                           {[]protocol.Entry{prompt(1), call}, "0"},
		"not a steer":                        {[]protocol.Entry{prompt(1), call, prompt(1)}, "0"},
		"nor a note beside the prompt":       {[]protocol.Entry{prompt(1), note, call}, "0"},
		"an extension's message":             {[]protocol.Entry{note, call, note}, "0"},
		"but not one that started nothing":   {[]protocol.Entry{note}, ""},
		"none once the run is over":          {[]protocol.Entry{prompt(1), call, reply(0)}, ""},
		"still the prompt after an error":    {[]protocol.Entry{prompt(1), call, failed, note}, "0"},
		"unless a new one follows the error": {[]protocol.Entry{prompt(1), call, failed, prompt(1)}, "3"},
	} {
		assert.Equal(t, c.want, stateOf(append(c.entries, compaction("0"))...).RecordTask, name)
	}
}

func billed(entry protocol.Entry, usage protocol.Billed) protocol.Entry {
	entry.Billed, entry.Cost = &usage, 0.25
	return entry
}

func TestTheBillSaysWhatCameBeforeEachRequest(t *testing.T) {
	call := stopped(protocol.StopToolUse)
	call.Tokens = 100
	first, second, third := protocol.Billed{Input: 1000, CacheRead: 2000, CacheWrite: 3000}, protocol.Billed{Input: 8150}, protocol.Billed{Input: 5200}
	bill := stateOf(
		prompt(1000), billed(call, first),
		protocol.Entry{Kind: protocol.EntryToolResult, Tokens: 2000}, prompt(50), billed(reply(0), second),
		billed(protocol.Entry{Kind: protocol.EntryWarming}, protocol.Billed{CacheRead: 8150, Output: -1}),
		compaction("4"), prompt(200), billed(reply(0), third),
	).Bill
	// Pi's summarizer labels each message, and reads only the start of a tool's output.
	assert.Equal(t, []branch.Request{
		{Billed: first, OpensRun: true, Calls: true, Fixed: 5000, Added: 1000, Said: 1000, Summarized: 1005, Density: 1},
		{Billed: second, WritesAsInput: true, Fixed: 5000, Added: 2150, Said: 50, Summarized: 105 + 515 + 55, Density: 1},
		{Billed: protocol.Billed{CacheRead: 8150}, Warming: true},
		{Billed: third, OpensRun: true, Compacted: true, WritesAsInput: true, Fixed: 5000, Added: 200, Said: 200, Summarized: 205, Density: 1},
	}, bill.Requests)
	assert.Equal(t, 3, bill.Since)
	assert.InDelta(t, 1, bill.Recorded, 1e-9)
}

func TestTheSystemPromptAndTheSummaryAlwaysStay(t *testing.T) {
	compacted := protocol.Entry{Kind: protocol.EntryCompaction, Ref: "0", System: 3000, Tokens: 1000}
	bill := stateOf(prompt(9000), compacted, billed(reply(0), protocol.Billed{Input: 10_000})).Bill
	assert.EqualValues(t, 4000, bill.Requests[0].Fixed)
}

func TestTheCacheIsWarmForItsLifetimeAfterARequest(t *testing.T) {
	hit, miss := billed(reply(0), protocol.Billed{At: 1000, CacheRead: 1}), billed(reply(0), protocol.Billed{At: 1000, Input: 1})
	assert.True(t, stateOf(hit).Cache.Warm(1299, 300))
	assert.False(t, stateOf(hit).Cache.Warm(1300, 300))
	assert.False(t, stateOf(hit, compaction("0")).Cache.Warm(1, 300))
	assert.True(t, stateOf(hit, miss, miss).Cache.ReportsReads(), "a provider that caches misses now and then")
	assert.False(t, stateOf(hit, miss, miss, miss).Cache.ReportsReads())
}

func TestAnEditOfWhatWasCompactedChangesOnlyTheRecord(t *testing.T) {
	edit := func(target string) protocol.Entry {
		return protocol.Entry{ID: "e", Kind: protocol.EntryEdit, Ref: target, Tokens: 10}
	}
	compacted := []protocol.Entry{prompt(1000), prompt(2000), compaction("1")}
	old, kept := stateOf(append(compacted, edit("0"))...), stateOf(append(compacted, edit("1"))...)
	assert.Equal(t, "e", old.RecordEdit)
	assert.Equal(t, []tokens.Estimate{2000, 2005}, []tokens.Estimate{old.Outline.Total(), old.Outline.TotalInput()})
	assert.Empty(t, kept.RecordEdit)
	assert.Equal(t, []tokens.Estimate{10, 15}, []tokens.Estimate{kept.Outline.Total(), kept.Outline.TotalInput()})

	before, _ := old.BeforeLast()
	assert.EqualValues(t, 10, before.Tokens(0, 1), "an undo brings back the edited message")
	for _, target := range []string{"missing", "2"} {
		assert.EqualValues(t, 2000, stateOf(append(compacted, edit(target))...).Outline.Total(), target)
	}
}

func TestUndoGoesBackFifteenCompactions(t *testing.T) {
	for _, compactions := range []int{16, 17, 20} {
		state := branch.New()
		for i := range compactions {
			id := "u" + strconv.Itoa(i)
			state.Add(protocol.Entry{ID: id, Kind: protocol.EntryUser, Tokens: 100})
			state.Add(protocol.Entry{ID: "c" + strconv.Itoa(i), Kind: protocol.EntryCompaction, Ref: id})
		}
		for range 15 {
			require.False(t, state.Revisions.TooFarBack())
			state.Add(ours(stored.Entry{Revision: &stored.Revision{By: stored.ByUndo}}))
		}
		assert.EqualValues(t, 1600, state.Outline.Total())
		assert.Equal(t, "u"+strconv.Itoa(compactions-16), state.FirstKept)
		assert.Equal(t, compactions > 16, state.Revisions.TooFarBack(), "with 16, the first is still known")

		state.Add(ours(stored.Entry{Revision: &stored.Revision{By: stored.ByUndo}}))
		_, inForce := state.Revisions.InForce()
		assert.Equal(t, compactions > 16, inForce)
	}
}

func TestOnlyAPromptOrAResultAwaitsAReply(t *testing.T) {
	other := protocol.Entry{Kind: protocol.EntryOther}
	assert.True(t, stateOf(reply(0), prompt(1), other).Outline.AwaitsReply())
	assert.True(t, stateOf(protocol.Entry{Kind: protocol.EntryToolResult}).Outline.AwaitsReply())
	assert.False(t, stateOf(prompt(1), reply(0), other).Outline.AwaitsReply())
}

func TestATurnStartsAtThePromptBeforeACut(t *testing.T) {
	outline := stateOf(prompt(1), reply(0), protocol.Entry{Kind: protocol.EntryMessage}, reply(0), prompt(1), reply(0)).Outline
	for cut, want := range []int{0, 0, 2, 2, 4, 4, 4} {
		assert.Equal(t, want, outline.TurnStart(cut), "cut %d", cut)
	}
}

func TestAReplyWithoutUsageIsChartedByPisEstimate(t *testing.T) {
	assert.Equal(t, []tokens.Count{700}, stateOf(prompt(700), reply(0)).Ledger.Sizes.Peaks)
}

func TestTheLastUsageHoldsOnlyUntilTheContextChanges(t *testing.T) {
	for _, change := range []protocol.Entry{compaction("0"), {Kind: protocol.EntryEdit, Ref: "0"}} {
		state := stateOf(prompt(700), reply(900), change)
		assert.Zero(t, state.LastUsage, change.Kind)
		assert.Zero(t, state.LastReported(), change.Kind)
	}
}

func TestANoteBelongsToOneCompaction(t *testing.T) {
	note := ours(stored.Entry{Note: &stored.Note{Compaction: "elsewhere", By: stored.ByAhead}})
	assert.Nil(t, stateOf(prompt(1), compaction("0"), note).Note)
}

func TestOnlyASummaryOfKnownMessagesIsTakenOverFromDoomPi(t *testing.T) {
	adopted := func(through, summary string) bool {
		return stateOf(prompt(1), prompt(1), protocol.Entry{Kind: protocol.EntryDoomMarker, Ref: through, Summary: summary}).Checkpoint != nil
	}
	assert.True(t, adopted("0", "S"))
	assert.False(t, adopted("0", " "))
	assert.False(t, adopted("missing", "S"))
}

func TestPiKeepsACallWithItsResultUnlessThatIsOmitted(t *testing.T) {
	assert.Equal(t, 1, outlineOf(twoTurns...).CutAt("r1"))
	omit := protocol.Entry{ID: "e", Kind: protocol.EntryEdit, Ref: "r2"}
	assert.Equal(t, 5, outlineOf(append(twoTurns[:5:5], omit)...).CutAt("r2"))
}

func TestAChangeWithNothingToChangeIsIgnored(t *testing.T) {
	change := func(revision stored.Revision) protocol.Entry { return ours(stored.Entry{Revision: &revision}) }
	assert.Empty(t, stateOf(prompt(1), change(stored.Revision{By: stored.ByUndo})).Ledger.Rows)
	assert.Nil(t, stateOf(prompt(1), compaction("0"), change(stored.Revision{By: stored.ByUndo, Dropped: true})).Revisions.Pending)
}

func TestAnUndoStartsFromTheSizeThatTheProviderGave(t *testing.T) {
	undo := ours(stored.Entry{Revision: &stored.Revision{By: stored.ByUndo}})
	assert.EqualValues(t, 900, stateOf(prompt(50), prompt(50), compaction("1"), reply(900), undo).Ledger.Last().Before)
	assert.EqualValues(t, 50, stateOf(prompt(50), prompt(50), compaction("1"), undo).Ledger.Last().Before)
}
