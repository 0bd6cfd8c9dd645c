package recall_test

import (
	"flag"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/memory/recall"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for a random seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// maxAnswerTokens is the bound that the manual gives.
const maxAnswerTokens = 5500

var (
	// A small alphabet makes matches, overlaps and false starts likely.
	word = rapid.StringOfN(rapid.RuneFrom([]rune("abAяЯ語🙂_")), 1, 5, -1)
	text = rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for _, word := range rapid.SliceOfN(word, 0, 8).Draw(t, "words") {
			text.WriteString(strings.Repeat(word+" ", rapid.SampledFrom([]int{1, 1, 60, 3000}).Draw(t, "times")))
		}
		return text.String()
	})
)

func requireSound(t require.TestingT, request recall.Request, pieceSize int, parts ...part) {
	answer := ask(request, parts...)
	require.True(t, utf8.ValidString(answer.Text))
	require.LessOrEqual(t, excerpt.Measure(answer.Text).Tokens(), maxAnswerTokens)
	require.NotEmpty(t, answer.Headline)
	require.NotContains(t, answer.Headline, "\n")
	require.Equal(t, answer, askInPieces(request, pieceSize, parts...), "the size of the pieces must not matter")
}

func TestAnyAnswerIsSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		request := recall.Request{
			Query: strings.Join(rapid.SliceOfN(word, 0, 4).Draw(t, "query"), " "),
			ID:    rapid.SampledFrom([]string{"", "0"}).Draw(t, "id"), Offset: rapid.IntRange(0, 3).Draw(t, "offset"),
		}
		requireSound(t, request, rapid.IntRange(1, 20_000).Draw(t, "piece"), outputs(rapid.SliceOfN(text, 0, 6).Draw(t, "texts")...)...)
	})
}

func TestAnyAnswerAboutCallsIsSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		subject := rapid.SampledFrom([]string{"a", "a b", strings.Repeat("🙂", 500)})
		texts := rapid.SliceOfN(text, 1, 3).Draw(t, "texts")
		var parts []part
		for i := range rapid.SampledFrom([]int{1, 3, 70}).Draw(t, "calls") {
			arguments := []string{"path", subject.Draw(t, "subject")}
			for _, key := range rapid.SampledFrom([][]string{nil, {"oldText", "newText"}, strings.Split(strings.Repeat("k", 40), "")}).Draw(t, "keys") {
				text := texts[len(arguments)/2%len(texts)]
				arguments = append(arguments, key, text[:excerpt.CutBefore(text, 100_000/len(arguments)/(i+1))])
			}
			parts = append(parts, ran(i, "tool", strconv.Itoa(i)+texts[0][:excerpt.CutBefore(texts[0], 40_000/(i+1))], arguments...)...)
		}
		request := rapid.SampledFrom([]recall.Request{{Query: subject.Draw(t, "query")}, {Query: "я A 語"}, {ID: "r0", Around: 99}}).Draw(t, "request")
		requireSound(t, request, rapid.IntRange(1, 20_000).Draw(t, "piece"), parts...)
	})
}

func TestFindsWhatANaiveSearchFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("abAяЯ")), 1, 4, -1), 1, 3).Draw(t, "query")
		texts := rapid.SliceOfN(text, 1, 6).Draw(t, "texts")
		anyWord := regexp.MustCompile(strings.ToLower(strings.Join(words, "|")))
		var want []string
		for i, text := range texts {
			if anyWord.MatchString(strings.ToLower(text)) {
				want = append(want, strconv.Itoa(i))
			}
		}
		var got []string
		for _, answer := range follow(recall.Request{Query: strings.Join(words, " ")}, outputs(texts...)...) {
			got = append(got, ranking(answer)...)
		}
		require.ElementsMatch(t, want, got)
	})
}

func TestPagesAddUpToTheEntry(t *testing.T) {
	ownLines := regexp.MustCompile(`(?m)^\[.*$|\n`)
	rapid.Check(t, func(t *rapid.T) {
		var parts []part
		texts := append(rapid.SliceOfN(text, 1, 3).Draw(t, "texts"), rapid.SliceOfN(rapid.SampledFrom([]string{"", "a"}), 0, 80).Draw(t, "tiny")...)
		for _, text := range texts {
			parts = append(parts, output("e", text))
		}
		var read strings.Builder
		for _, answer := range follow(recall.Request{ID: "e"}, parts...) {
			read.WriteString(ownLines.ReplaceAllString(answer.Text, ""))
		}
		require.Equal(t, strings.Join(texts, ""), read.String())
	})
}

func FuzzRecall(f *testing.F) {
	f.Add("K語 \"x\"", "", "k語\n\xf0\x9f x ", 0, uint16(3000), uint8(0))
	f.Add("", "0", "\x80e\u0301", 7, uint16(9000), uint8(6))
	f.Add(strings.Repeat("🙂", 500), "", "🙂", 0, uint16(9000), uint8(6))
	f.Fuzz(func(t *testing.T, query, id, unit string, offset int, times uint16, piece uint8) {
		text := strings.Repeat(unit, min(int(times), 50_000/(len(unit)+1)))
		requireSound(t, recall.Request{Query: query, ID: id, Offset: offset}, int(piece)+1, output("0", text), output("0", unit), output("1", text))
	})
}
