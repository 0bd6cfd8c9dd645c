package view

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

func reply(state branch.Writer, sizes ...int) {
	for _, size := range sizes {
		state.Add(protocol.Entry{Kind: protocol.EntryAssistant, Stop: protocol.StopDone, Reported: size})
	}
}

func compact(state branch.Writer, before int) {
	state.Add(protocol.Entry{ID: fmt.Sprint("c", state.Replies), Kind: protocol.EntryCompaction, Before: before, Cost: 0.05})
}

func TestTheChartHasAStepForEachTwentyFourthOfThePeak(t *testing.T) {
	state := branch.New()
	reply(state, 1, 8000, 8001, 16_000, 20_000, 24_000)
	compact(state, 24_000)
	reply(state, 4000, 12_000)

	assert.Equal(t, strings.Join([]string{
		"24K ┤    ▄█",
		"    │  ▁███ ▄",
		"    │▁█████▄█",
		"  0 └──────1──",
		"#  when   by        before   after  waited   cost",
		"1  00:00  other      24.0K    4.0K       ?  $0.05",
	}, "\n"), historyOf(&state.Ledger, summaryCost))
}

func TestALongHistoryFitsTheScreenAndKeepsItsPeakAndItsCost(t *testing.T) {
	state := branch.New()
	reply(state, 1_900_000)
	for range 150 {
		for turn := range 30 {
			reply(state, 30_000*(turn+1))
		}
		compact(state, 1_000_000)
	}

	history := historyOf(&state.Ledger, summaryCost)
	for line := range strings.SplitSeq(history, "\n") {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 78, line)
	}
	assert.True(t, strings.HasPrefix(history, "1.9M ┤█\n"), history)
	assert.Regexp(t, `110 earlier rows +\$5\.50\n111 `, history)
}

func TestAHistoryWithoutCompactions(t *testing.T) {
	state := branch.New()
	reply(state, 500)
	assert.Equal(t, "500 ┤█\n    │█\n    │█\n  0 └──\nNo compactions yet.", historyOf(&state.Ledger, summaryCost))
}

func TestTheHistoryPutsStoredValuesInAUsersWords(t *testing.T) {
	ledger := &branch.Ledger{Rows: []*branch.Row{
		{Number: 1, By: stored.ByPieces},
		{Number: 2, By: stored.ByThreshold},
		{Reason: stored.GaveWay},
		{Reason: "from a newer version"},
	}}
	assert.Regexp(t, `\n1  00:00  in pieces .*
2  00:00  Pi .*
-  00:00  discarded \(a prompt came first\) .*
-  00:00  discarded \(from a newer version\) `, historyOf(ledger, summaryCost))
}

func summaryCost(row *branch.Row) float64 { return row.Cost }
