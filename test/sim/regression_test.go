package sim

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// regressions are scenarios that once broke a promise.
var regressions = map[string]struct {
	scenario Scenario
	// shows is what the story must tell, in this order, before the faults stop.
	// Without it, a scenario that has drifted away from its situation would pass.
	shows []string
}{
	"a summary stands in although Pi has omitted the first message after it": {
		shows:    []string{"Reason:overflow", "hand Pi summary", "PiCompactionFailed", "trim requests to summary"},
		scenario: Scenario{Model: Model{Window: 64_000}, Neighbour: Neighbour{Answers: "nothing"}, Steps: []Step{Prompt{Tokens: 70_000}}},
	},
	"a draft follows a lower window that Pi has missed": {
		shows: []string{"lower the window", "TurnStarted", "draft summary"},
		scenario: Scenario{Model: Model{Window: 200_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 60_000},
			Reply{Tokens: 100, Calls: 1, Result: 25_000},
			Answer{All: true},
			Configure{Config: Config{Reserve: 4000}}, // the machine hears of this only before the next run
			Reply{Tokens: 100, Calls: 1, Result: 20_000},
			Reply{Tokens: 100, Calls: 1, Result: 100},
		}},
	},
	"a swallowed prompt leaves no lowered window for a branch's summary": {
		shows: []string{"Swallowed", "lower the window", "Tree{", "Prompted"},
		scenario: Scenario{Model: Model{Window: 200_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 60_000},
			Reply{Tokens: 100, Calls: 1, Result: 45_000},
			Reply{Tokens: 100},
			Answer{All: true},
			Swallowed{Tokens: 20},
			Tree{Back: 5, Summarize: true},
		}},
	},
	"no preload starts for a setting that is first read as Pi summarizes a branch": {
		shows: []string{"Reason:threshold", "Tree{", "Configured", "Prompted"},
		scenario: Scenario{Model: Model{Window: 32_000, Drift: 33, Caches: true}, Config: Config{Strategy: "ahead", Idle: true}, Steps: []Step{
			Reply{Tokens: 3000, Calls: 1, Result: 4986, Slow: true},
			TogglePi{},
			Reply{Tokens: 3000, Calls: 3, Result: 715},
			Configure{Config: Config{Strategy: "ladder", Idle: true, Keep: 2000}},
			Tree{Summarize: true},
		}},
	},
	"an undo that the provider refuses is dropped, although Pi has nothing to compact": {
		shows: []string{"store the undo", "store the undo", "Refused", "the end of the undo", "your undo no longer holds"},
		scenario: Scenario{Model: Model{Window: 400_000, Drift: 33}, Config: Config{Strategy: "economy", MinTokens: 25_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 283_246, Slow: true},
			Reply{Tokens: 100},
			Command{Args: "undo"},
			Command{Args: "undo"},
			Reply{Tokens: 100},
		}},
	},
	"a redo holds although a rival is installed before Pi has stored it": {
		shows: []string{"putsBack", "Closing", "trim requests", "Pi sends"},
		scenario: Scenario{Model: Model{Window: 400_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 30_000},
			Reply{Tokens: 100, Calls: 1, Result: 30_000},
			Reply{Tokens: 100},
			Compact{},
			Reply{Tokens: 100, Calls: 1, Result: 500},
			Command{Args: "undo"},
			Reply{Tokens: 100, Calls: 1, Result: 500},
			Configure{Config: Config{Rival: true}},
			Command{Args: "redo"},
			Reopen{},
			Reply{Tokens: 100},
		}},
	},
	"the record keeps its bytes when Pi compacts just before a virtual model's request": {
		shows: []string{"TurnStarted", "Reason:threshold", "build a record", `"note"`, "Pi sends"},
		scenario: Scenario{Model: Model{Window: 64_000, Virtual: true}, Config: Config{Strategy: "settle", Carry: 12_000, Keep: 8000}, Steps: []Step{
			Prompt{Tokens: 20_000},
			Reply{Tokens: 100},
			Prompt{Tokens: 30_000},
			Reply{Tokens: 100, Calls: 1, Result: 4000},
			Reply{Tokens: 100},
		}},
	},
	"the record leaves a retry room for a system prompt that Pi does not estimate": {
		shows: []string{"Reason:overflow", "in 400 tokens", "Pi sends 31"},
		scenario: Scenario{
			Pi: NoDrafts, Model: Model{Window: 400_000, Silent: true}, Config: Config{Carry: 12_000}, Cancelled: "finishes",
			Steps: []Step{
				Prompt{Tokens: 34_677},
				Reply{Tokens: 100, Calls: 1, Result: 52_822},
				Reply{Tokens: 100, Calls: 1, Result: 19_182, Slow: true},
				Switch{Model: Model{Window: 32_000, Drift: 33, Silent: true}},
				Reply{Tokens: 100, Calls: 2, Result: 9409},
				Answer{Flaw: "failed"},
			},
		},
	},
	"a trap at a turn's start does not lose the record's note": {
		shows: []string{"build a record", "the machine is lost", `"note"`, "Closing", "build a record", "Pi sends"},
		scenario: Scenario{Model: Model{Window: 64_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 3920},
			Foreign{By: "draft"},
			Trap{After: 1},
			Reply{Tokens: 100, Calls: 1, Result: 3920},
			Reply{Tokens: 100},
			Reopen{},
			Prompt{Tokens: 100},
		}},
	},
	"a replaced extension withdraws /auto-compact now": {
		shows: []string{"summarize #1", "cancel #1", "is also installed", "Pi sends"},
		scenario: Scenario{Model: Model{Window: 128_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 30_000},
			Reply{Tokens: 3000},
			Command{Args: "now"},
			Configure{Config: Config{Rival: true}},
			Prompt{Tokens: 100},
		}},
	},
	"a move forward past a commit does not announce it again": {
		shows: []string{"announce", "drop the record", "with the whole branch", "build a record"},
		scenario: Scenario{Model: Model{Window: 64_000}, Steps: []Step{
			Prompt{Tokens: 70_000},
			Tree{Back: 6},
			Tree{Back: 1},
		}},
	},
	"the record leaves room for a model that has not measured the context": {
		shows: []string{"Switch", "Reason:overflow", "in 400 tokens", "Pi sends 31"},
		scenario: Scenario{
			Pi:    NoDrafts,
			Model: Model{Window: 64_000, Drift: -15},
			Steps: []Step{
				Prompt{Tokens: 11_833},
				Switch{Model: Model{Window: 32_000, Drift: 33, Silent: true}},
				Prompt{Tokens: 2736},
				Prompt{Tokens: 10_139},
				Prompt{Tokens: 3504},
				Prompt{Tokens: 1234},
				Prompt{Tokens: 2575},
			},
		},
	},
	"the record leaves room for a model selected while Pi compacts": {
		shows: []string{"Reason:overflow", "Switch", "in 400 tokens", "Pi sends 124"},
		scenario: Scenario{
			Model:  Model{Window: 200_000},
			Config: Config{CompactAt: 22_000, Carry: 5120, Keep: 2000},
			Steps: []Step{
				Prompt{Tokens: 20_387},
				Reply{Tokens: 100, Calls: 1, Result: 93_756},
				Reply{Tokens: 20, Stop: "length"},
				Switch{Model: Model{Window: 128_000, Drift: 33}},
			},
		},
	},
	"the record's own size is scaled like the rest": {
		shows: []string{"Reason:overflow", "hand Pi summary 0", "in 7425 tokens", "Pi sends 27"},
		scenario: Scenario{
			Pi:     NoDrafts,
			Model:  Model{Window: 64_000, Silent: true},
			Config: Config{Strategy: "ladder", Carry: 12_000, Keep: 8000},
			Steps: []Step{
				Prompt{Tokens: 2348},
				Prompt{Tokens: 9970},
				Prompt{Tokens: 4431},
				Switch{Model: Model{Window: 32_000, Drift: 33}},
				Prompt{Tokens: 6329},
			},
		},
	},
	"a stuck conversation is summarized in pieces although the tries are spent": {
		shows: []string{"PiCompactionFailed{Aborted:false", "WaitAborted", "Reason:overflow", "hand Pi summary 3", " by fold"},
		scenario: Scenario{Model: Model{Window: 200_000}, Steps: []Step{
			Prompt{Tokens: 16_247},
			Prompt{Tokens: 39_999},
			Reply{Tokens: 3000},
			Reply{Tokens: 20, Stop: "error"},
			Prompt{Tokens: 86_298},
			Escape{},
			Reply{Tokens: 100, Calls: 1, Result: 58_916},
			Answer{Flaw: Blank},
			Prompt{Tokens: 86_298},
			Prompt{Tokens: 28_981},
			Escape{},
		}},
	},
	"a move to where we were off cancels the summary": {
		shows: []string{"summarize #1", "with the whole branch", "cancel #1"},
		scenario: Scenario{Model: Model{Window: 64_000, Drift: 15}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 15_561, Slow: true},
			Command{Args: "off"},
			Reply{Tokens: 100, Calls: 3, Result: 469},
			Command{Args: "on"},
			Reply{Tokens: 100, Calls: 2, Result: 5538},
			Tree{Back: 9},
		}},
	},
	"a hand-over covers all that Pi would when Pi cuts at an omitted result": {
		shows: []string{"Reason:overflow FirstKept:r1+", "summarize #1: system1 to r1+", "keeping from a2"},
		scenario: Scenario{
			Model:  Model{Window: 32_000, Drift: 33},
			Config: Config{Strategy: "ladder"},
			Steps: []Step{
				Edit{Omit: true},
				Reply{Tokens: 3000, Calls: 2, Result: 3086},
				Reply{Tokens: 100, Calls: 1, Result: 2840},
				Prompt{Tokens: 2171},
				Reply{Tokens: 100, Calls: 3, Result: 368},
				Bash{Tokens: 881},
				Reply{Tokens: 3000, Calls: 1, Result: 1383},
				Prompt{Tokens: 5470},
			},
		},
	},
	"a summary in pieces stops at a switch to one slot in mid-run": {
		shows: []string{"(part 0 ", "Switch", "Summarized", "discard (gave way)"},
		scenario: Scenario{
			Model:  Model{Window: 64_000, Drift: 33},
			Config: Config{Summarizer: 8000, Keep: 2000},
			Steps: []Step{
				Prompt{Tokens: 19_000},
				Reply{Tokens: 100, Calls: 1, Result: 2000},
				Configure{Config: Config{Idle: true}},
				Switch{Model: Model{Window: 64_000}},
				Answer{},
			},
		},
	},
	"a summary that outlives a move still counts the one it builds on": {
		shows: []string{"onto summary 1", "with the whole branch", "store summary 1"},
		scenario: Scenario{
			Pi:     NoDrafts,
			Model:  Model{Window: 64_000, Drift: -15},
			Config: Config{Summarizer: 16_000, NoRecall: true, Reserve: 24_000},
			Steps: []Step{
				Prompt{Tokens: 1840},
				Reply{Tokens: 3000, Calls: 1, Result: 12_094},
				Reply{Tokens: 3000},
				Answer{},
				Prompt{Tokens: 4635},
				Command{Args: "now the tests"},
				Answer{},
				Reply{Tokens: 3000, Calls: 1, Result: 5841},
				Tree{Back: 5},
			},
		},
	},
	"an undo that is lost together with an edit is told of": {
		shows: []string{"Saved. Your version", "your undo no longer holds"},
		scenario: Scenario{
			Model: Model{Window: 400_000, Caches: true, Tariff: "stepped", Warmed: true}, Config: Config{Strategy: "economy", Idle: true, MinTokens: 25_000},
			Neighbour: Neighbour{Answers: "veto"}, Cancelled: "finishes",
			Steps: []Step{
				Command{Args: "now"}, Answer{All: true}, Reply{Tokens: 100, Calls: 1, Result: 12_425},
				Command{Args: "now"}, Answer{All: true}, Reply{Tokens: 100, Calls: 1, Result: 12_425},
				Foreign{By: "draft"}, Reply{Tokens: 100, Calls: 1, Result: 1707},
				Command{Args: "undo"}, Command{Args: "undo"}, Reply{Tokens: 100},
				Command{Args: "now"}, Answer{All: true}, Reply{Tokens: 100, Calls: 1, Result: 12_425},
				Tree{Back: 10, Summarize: true}, Rewrite{},
				Foreign{By: "draft"}, Reply{Tokens: 100, Calls: 1, Result: 23_158},
			},
		},
	},
	"an undo just after a trap does not trust the reply that is on its way": {
		shows: []string{"the machine is lost", `"by":"undo","inRun":true`},
		scenario: Scenario{Model: Model{Window: 128_000}, Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 25_000}, Reply{Tokens: 100}, Compact{},
			Prompt{Tokens: 100}, Trap{}, Command{Args: "undo"},
		}},
	},
	"a branch gets its own record back from one that shares its compaction": {
		shows: []string{`"note"`, "drop the record", "Tree{Back: 2}", "build a record", "Tree{}", "build a record"},
		scenario: Scenario{Model: Model{Window: 64_000}, Steps: []Step{
			Prompt{Tokens: 70_000},
			Tree{Back: 6}, // before the compaction
			Tree{Back: 2}, // the compaction, without its note
			Tree{Back: 0},
		}},
	},
}

func TestRegressions(t *testing.T) {
	for name, regression := range regressions {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			// Under auto a small window keeps less, so the older stories would take another turn.
			regression.scenario.Config.Strategy = cmp.Or(regression.scenario.Config.Strategy, "ahead")
			err := Run(regression.scenario, Tally{}, &log)
			require.NoError(t, err, log.String())
			rest, _, _ := strings.Cut(log.String(), faultsStop)
			for _, moment := range regression.shows {
				var found bool
				_, rest, found = strings.Cut(rest, moment)
				require.True(t, found, "%q does not come in its turn:\n%s", moment, &log)
			}
		})
	}
}
