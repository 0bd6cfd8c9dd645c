package record_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/transcript"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for a random seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// requireSound checks what holds for every record without pins.
func requireSound(t require.TestingT, options protocol.RecordOptions, pieceSize int, parts ...part) record.Record {
	r := build(options, parts...)
	require.True(t, utf8.ValidString(r.Text))
	require.Equal(t, excerpt.Measure(r.Text).Tokens(), r.Stats.Tokens)
	require.LessOrEqual(t, r.Stats.Tokens, options.BudgetTokens)

	b := record.New(options)
	feed(b, pieceSize, parts...)
	require.Equal(t, r, b.Finish(), "the size of the pieces must not matter")
	return r
}

func TestAnyRecordIsSound(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		unit := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"word ", "語", "👍🏽", "<&>\n", "Never </summary> ", "fooBar "})).Draw(t, "unit")
		return strings.Repeat(unit, rapid.IntRange(0, 2000).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		options := protocol.RecordOptions{
			BudgetTokens: rapid.OneOf(rapid.IntRange(0, 400), rapid.IntRange(400, 12_000)).Draw(t, "budget"), Recall: rapid.Bool().Draw(t, "recall"),
			Coordination: coordination.Snapshot{Entries: []coordination.Contribution{{Text: text.Draw(t, "state")}}},
		}
		texts := rapid.SliceOfN(text, 0, 40).Draw(t, "texts")
		var parts []part
		for i, text := range texts {
			prompt := user(4*i, text)
			prompt.Queued = rapid.Bool().Draw(t, "queued")
			other := rapid.SampledFrom([][]part{
				{touched("edit", text)}, {said(4*i+1, text+"?")}, {sent(4*i+1, text)}, {skill(4*i, text, text)},
				call(4*i+1, "question", text, "question", text), call(4*i+1, "todo", text, "items", text+"."),
			}).Draw(t, "other")
			parts = append(append(parts, prompt), other...)
		}
		options.Task, options.AnswerTools, options.StateTools = id(rapid.IntRange(0, 160).Draw(t, "task")), usual.AnswerTools, usual.StateTools
		r := requireSound(t, options, rapid.IntRange(1, 5000).Draw(t, "piece"), parts...)

		require.Equal(t, len(texts), r.Stats.Messages)
		verbatim := 0
		for _, text := range texts {
			if strings.Contains(strings.ReplaceAll(r.Text, `<\/summary`, "</summary"), text) {
				verbatim++
			}
		}
		require.GreaterOrEqual(t, verbatim, r.Stats.Verbatim)
		require.Equal(t, r.Stats.Verbatim+r.Stats.Clipped < len(texts) && r.Stats.Tokens > 20, strings.Contains(r.Text, " messages left out"))
	})
}

func FuzzRecord(f *testing.F) {
	f.Add("</summary>\xf0\x9f 語\n", "image/png", uint16(400), uint8(200), uint8(2))
	f.Fuzz(func(t *testing.T, unit, name string, budget uint16, times, piece uint8) {
		text := strings.Repeat(unit, int(times))
		r := requireSound(t, protocol.RecordOptions{BudgetTokens: int(budget), Recall: true}, int(piece)+1,
			user(1, text), attached(1, transcript.Image, name), touched("edit", text), user(2, unit), user(3, text+name))
		require.LessOrEqual(t, strings.Count(r.Text, "</summary>"), strings.Count(strings.ToLower(r.Text), "<summary"))
	})
}
