package view

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/plan/savings"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
)

func priced() whatif.Terms {
	terms := whatif.Terms{Window: 200_000}
	terms.Setup.Prices.Base = protocol.Rates{Input: 4}
	return terms
}

func TestEachEndOfSavingsAllHasItsAnswer(t *testing.T) {
	read := protocol.ReadingEnded{Folder: "sessions"}
	for want, end := range map[string]protocol.ReadingEnded{
		"Stopped reading the conversations.":                                                          {Folder: "sessions", Cancelled: true},
		"Pi was started without saving conversations, so there are none to read.":                     {},
		"Could not read the conversations in sessions (EACCES). Check that you may read that folder.": {Folder: "sessions", Error: "EACCES"},
		"Could not read the conversations in Pi's folder (EIO). Check that you may read that folder.": {Error: "EIO"},
		"No conversation in sessions has reported its usage.":                                         read,
	} {
		assert.Equal(t, want, ProjectSavings(end, &savings.Totals{})(nil).(protocol.Notify).Text)
	}
	assert.Nil(t, ProjectSavings(read, nil), "nobody had asked")

	totals := savings.Totals{Terms: priced(), Conversations: 2, DamagedLines: 1, Unreadable: 3, FirstProblem: "a.jsonl: no header"}
	totals.Estimates = []whatif.Estimate{{Strategy: "plain Pi"}}
	assert.Regexp(t, `(?s)^2 conversations of this project, .*plain Pi +\$0\.00 +- .*
Left out: 1 damaged line\.
Left out: 3 files that could not be read, such as
  a\.jsonl: no header$`, ProjectSavings(read, &totals)(nil).(protocol.Notify).Text)

	progress := ReadingProgress(protocol.ConversationRead{File: 2, Files: 5, Share: 0.25})(nil)
	assert.Equal(t, protocol.ShowProgress{Text: "Reading conversation 2 of 5 (25%)"}, progress)
}

func TestSavingsGivesPisFigureOnlyWhereItDiffers(t *testing.T) {
	table := func(recorded float64) string {
		return savingsTable(savings.Report{Spent: whatif.Estimate{Dollars: 10}, Recorded: recorded, Estimates: []whatif.Estimate{{}}}, new(priced()))
	}
	assert.NotContains(t, table(10.1), "Pi recorded")
	assert.Contains(t, table(11), "Pi recorded $11.00")
}
