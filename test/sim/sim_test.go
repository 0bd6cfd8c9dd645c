package sim

import (
	"flag"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

const defaultChecks = "3000"

// TestMain sets defaults, which the command line can still overrule.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": defaultChecks, "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	debug.SetGCPercent(800) // the live heap is tiny, and the collector would otherwise run without pause
	os.Exit(m.Run())
}

func TestPromises(t *testing.T) {
	tally := Tally{}
	rapid.Check(t, func(t *rapid.T) {
		scenario := scenarios.Draw(t, "scenario")
		if err := Run(scenario, tally, nil); err != nil {
			t.Log(story{scenario})
			t.Fatal(err)
		}
	})
	for _, situation := range slices.Sorted(maps.Keys(tally)) {
		t.Logf("%9d  %s", tally[situation], situation)
	}
	if flag.Lookup("rapid.checks").Value.String() == defaultChecks && !testing.Short() {
		assert.Subset(t, slices.Collect(maps.Keys(tally)), situations())
	}
}

// Random scenarios compact too soon to use up a cycle's tries more than now and then.
func TestTriesRunOut(t *testing.T) {
	scenario := Scenario{Model: Model{Window: 200_000}, Steps: []Step{Reply{Tokens: 100, Calls: 1, Result: 85_000}}}
	for range 5 {
		scenario.Steps = append(scenario.Steps, Answer{Flaw: Failed}, Wait{Seconds: 100}, Reply{Tokens: 100, Calls: 1, Result: 100})
	}
	tally := Tally{}
	require.NoError(t, Run(scenario, tally, nil), story{scenario})
	assert.Equal(t, 3, tally["a summary fails: failed"])
}

// The provider refuses every prompt, and every summary fails, Pi's and ours.
func TestEachRefusedPromptEarnsOneTry(t *testing.T) {
	tries := func(prompts int) int {
		scenario := Scenario{Model: Model{Window: 200_000}, Steps: []Step{
			Prompt{Tokens: 150_000}, Reply{Tokens: 100}, Answer{Flaw: Failed}, Switch{Model: Model{Window: 64_000}},
		}}
		for range prompts {
			scenario.Steps = append(scenario.Steps, Prompt{Tokens: 25_000})
			scenario.Steps = append(scenario.Steps, slices.Repeat([]Step{Answer{Flaw: Failed}}, 3)...)
		}
		tally := Tally{}
		require.NoError(t, Run(scenario, tally, nil), story{scenario})
		return tally["a summary fails: failed"]
	}
	assert.Equal(t, 2, tries(7)-tries(5))
}

// Random scenarios seldom wait again once an idle summary is ready.
func TestTheWarmingStops(t *testing.T) {
	scenario := Scenario{
		Model:  Model{Window: 400_000, Caches: true, Tariff: CheapReads, Warmed: true},
		Config: Config{Strategy: "economy"},
		Steps: []Step{
			Reply{Tokens: 100, Calls: 1, Result: 130_000}, Reply{Tokens: 100, Calls: 1, Result: 20_000}, Reply{Tokens: 100},
			Wait{Seconds: 300}, Answer{}, Wait{Seconds: 1000},
		},
	}
	tally := Tally{}
	require.NoError(t, Run(scenario, tally, nil), story{scenario})
	assert.Equal(t, 1, tally["we stop the warming"], story{scenario})
}

// Random scenarios seldom exit twice during a summary, or fail so often.
func TestAnExitWaitsAndTriesResume(t *testing.T) {
	grow := []Step{Reply{Tokens: 100, Calls: 1, Result: 40_000}, Reply{Tokens: 100, Calls: 1, Result: 45_000}}
	fail := []Step{Answer{Flaw: Failed}, Wait{Seconds: 100}, Reply{Tokens: 100, Calls: 1, Result: 7000}}
	for situation, steps := range map[string][]Step{
		"an exit waits for a summary": {Reply{Tokens: 100}, Reopen{}, Prompt{Tokens: 100}, Reply{Tokens: 100}, Reopen{}},
		"growth earns another try":    slices.Repeat(fail, 7),
	} {
		scenario, tally := Scenario{NoUI: true, Model: Model{Window: 200_000}, Steps: slices.Concat(grow, steps)}, Tally{}
		require.NoError(t, Run(scenario, tally, nil), story{scenario})
		assert.Positive(t, tally[situation], story{scenario})
	}
}

// situations must all be reached, or the checkers that need them have tested nothing.
func situations() []string {
	all := []string{
		"a draft after stop", "a draft after toolUse", "Pi compacts at our call",
		"a hand-over for manual", "a hand-over for threshold", "a hand-over for overflow",
		"Pi waits for our summary", "Escape while Pi is held",
		"an overflow is recovered from", "we summarize in pieces what Pi could not summarize",
		"a summary builds on another", "a message is sliced", "a commit covers an edited message",
		"a failed summary is tried again", "a summary from the cache is committed", "a summary from the cache falls back",
		"a request is cancelled", "a repeated outcome", "restart during a summary", "restart while Pi is held",
		"the record follows a later edit", "a record follows a compaction", "a record is built again, to the same spec", "a commit carries its usage",
		"our compaction is vetoed", "we cancel a compaction", "a summary stands in for a compaction",
		"our summary is replaced: override", "our summary is replaced: nothing", "another extension's summary is stored at our moment",
		"a draft, since the model is virtual", "a draft, since Pi's settings rule a lower window out",
		"a draft, since Pi finds nothing to compact", "a draft, since another extension drops our summaries",
		"Pi takes a lower window between turns, drafts true", "Pi takes a lower window between turns, drafts false",
		"Pi takes a lower window after a run, drafts true", "Pi takes a lower window after a run, drafts false", "Pi takes a lower window before a run, drafts true",
		"the timer starts a summary", "Pi's warming starts a summary", "a timer fires late", "we keep a small context warm",
		"a conversation is opened near Pi's limit", "economy acts before ahead would",
		"auto acts before ahead would", "a summary catches up as it lands",
		"a prepared summary is preloaded", "a compaction is preloaded", "a preload is cancelled",
		"once calm, our compaction follows", "once calm, Pi's compaction follows",
		"an undo follows another", "a redo takes back an undo", "an undo is refused for lack of room", "old Pi refuses an undo",
		"a change holds after a restart", "a change is dropped for lack of room", "a change is dropped for Pi's compaction",
		"a change is dropped for a compaction that we did not hear of", "the user is told of a dropped change",
		"an edit of a prepared summary is used", "an edit of a prepared summary is dropped",
		"a summary is shown", "/tree leaves a summary of ours", "the model is told of a pin",
	}
	for _, command := range []string{"undo", "redo", "edit"} {
		all = append(all, "a change: "+command+", in a run true", "a change: "+command+", in a run false",
			"a request carries a change: "+command, "Pi stores a change: "+command)
	}
	for _, mode := range []string{"true, drafts true", "true, drafts false", "false, drafts true", "false, drafts false"} {
		all = append(all, "a prepared summary is edited, in a run "+mode)
	}
	for _, exit := range []Exit{Cancelled, Emptied, Untouched} {
		all = append(all, "an editor is left "+string(exit), "an editor is left "+string(exit)+", on a prepared summary")
	}
	for _, flaw := range []Flaw{Failed, Blank, Refusal, CutOff, TooLong, Overflow, TimedOut} {
		all = append(all, "a summary fails: "+string(flaw))
	}
	for _, strategy := range []string{"auto", "ahead", "settle", "ladder", "economy"} {
		for _, mode := range []string{"true, idle true", "true, idle false", "false, idle true", "false, idle false"} {
			all = append(all, "we compact: "+strategy+", drafts "+mode)
		}
	}
	return all
}

// story replays a scenario only if it is printed, which rapid does once it has shrunk it.
type story struct{ scenario Scenario }

func (s story) String() string {
	var log strings.Builder
	_ = Run(s.scenario, Tally{}, &log)
	return "what happened:\n" + log.String()
}
