package coordination_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/coordination"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for a random seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

type list = []coordination.Contribution

func TestBrief(t *testing.T) {
	tests := map[string]struct {
		snapshot coordination.Snapshot
		want     string
	}{
		"contributions, in order": {
			coordination.Snapshot{Entries: list{{Source: "team", Label: "Team", Order: 2, Text: "two idle"}, {ID: "blank", Text: " "}, {ID: "tasks", Order: 1, Text: "one open"}}},
			"tasks:\n```\none open\n```\nTeam (team):\n```\ntwo idle\n```",
		},
		"a failed contribution": {coordination.Snapshot{Errors: list{{Label: "Tasks", Text: "store\nlocked"}}}, "Tasks: unavailable (store locked)"},
		"a failed service":      {coordination.Snapshot{Unavailable: "no service"}, "Task and team state: unavailable (no service)"},
		"a plan with a fence of its own": {
			coordination.Snapshot{PlanPath: "plan.md", Plan: "```\nmake\n```"},
			"Active plan: plan.md\nThe plan's content:\n````\n```\nmake\n```\n````",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			instructions, state, _ := strings.Cut(test.snapshot.Brief(), "\n\n")
			assert.Contains(t, instructions, "never infer")
			assert.Equal(t, test.want, state)
		})
	}
}

func TestNothingToCoordinate(t *testing.T) {
	assert.Empty(t, coordination.Snapshot{}.Brief())
	assert.Zero(t, coordination.Snapshot{Entries: list{}, Plan: "content"}.ForRecord())
}

func TestLongTextsGiveWayFirst(t *testing.T) {
	long := strings.Repeat("step ", 100_000)
	brief := coordination.Snapshot{Entries: list{{Text: long}, {Text: "one open"}}, PlanPath: "plan.md", Plan: long}.Brief()
	assert.Contains(t, brief, "one open")
	assert.Contains(t, brief, "plan.md")
	assert.Equal(t, 2, strings.Count(brief, "[rest left out]"))
}

func TestTooManyContributionsAreCounted(t *testing.T) {
	var snapshot coordination.Snapshot
	for range 100 {
		snapshot.Entries = append(snapshot.Entries, coordination.Contribution{Text: "open"})
	}
	assert.Contains(t, snapshot.Brief(), "77 more contributions")
	assert.Len(t, snapshot.ForRecord().Entries, 24)

	snapshot.Entries = snapshot.Entries[:24]
	assert.Equal(t, snapshot.Entries, snapshot.ForRecord().Entries)
}

func TestWhatIsStoredIsSmall(t *testing.T) {
	stored := coordination.Snapshot{Entries: list{{Label: "Open\ntasks", Text: strings.Repeat("7", 9000)}, {Text: "short"}}}.ForRecord().Entries
	assert.Equal(t, "Open tasks", stored[0].Label)
	assert.Equal(t, "short", stored[1].Text)
	assert.InDelta(t, 1995, excerpt.Measure(stored[0].Text+stored[1].Text).Tokens(), 5)
	assert.True(t, strings.HasSuffix(stored[0].Text, "7… [rest left out]"))
}

func TestWithLittleRoomThePlanComesFirst(t *testing.T) {
	snapshot := coordination.Snapshot{PlanPath: "plan.md", Entries: list{{Label: "Tasks", Text: "one open"}, {Label: "Team", Text: "two idle"}}}
	for _, want := range []string{
		"Active plan: plan.md\nTasks:\n```\none open\n```\nTeam:\n```\ntwo idle\n```",
		"Active plan: plan.md\nTasks: [left out]\nTeam: [left out]",
		"Active plan: plan.md\n[left out]",
		"[left out]",
	} {
		assert.Equal(t, want, snapshot.Describe(excerpt.Measure(want)))
	}
	assert.Empty(t, snapshot.Describe(excerpt.Token))
}

func requireBounded(t require.TestingT, snapshot coordination.Snapshot, limit excerpt.Cost) {
	brief, carried := snapshot.Brief(), snapshot.ForRecord()
	require.LessOrEqual(t, excerpt.Measure(brief).Tokens(), coordination.MaxBriefTokens)
	require.True(t, utf8.ValidString(brief))
	require.Empty(t, carried.Plan)
	require.Equal(t, carried, carried.ForRecord())
	require.LessOrEqual(t, excerpt.Measure(carried.Describe(limit)), limit)
}

func TestAnySnapshotIsBounded(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(rapid.String().Draw(t, "unit"), rapid.IntRange(0, 300).Draw(t, "times"))
	})
	contributions := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) coordination.Contribution {
		return coordination.Contribution{Label: text.Draw(t, "label"), Order: rapid.Float64().Draw(t, "order"), Text: text.Draw(t, "text")}
	}), 0, 40)
	rapid.Check(t, func(t *rapid.T) {
		requireBounded(t, coordination.Snapshot{
			Entries: contributions.Draw(t, "entries"), Errors: contributions.Draw(t, "errors"),
			Unavailable: text.Draw(t, "unavailable"), PlanPath: text.Draw(t, "path"), Plan: text.Draw(t, "plan"),
		}, excerpt.Cost(rapid.IntRange(0, 20_000).Draw(t, "limit")))
	})
}

func FuzzSnapshot(f *testing.F) {
	f.Add("Tasks\n", "```\xff語", uint16(3000), uint16(500))
	f.Fuzz(func(t *testing.T, label, unit string, times, limit uint16) {
		text := strings.Repeat(unit, int(times))
		entries := list{{Source: label, Label: text, Text: text}}
		requireBounded(t, coordination.Snapshot{Entries: entries, Errors: entries, PlanPath: label, Plan: text}, excerpt.Cost(limit))
	})
}
