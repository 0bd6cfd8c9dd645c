package excerpt_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/excerpt"
)

func TestMeasureErrsHigh(t *testing.T) {
	for text, tokens := range map[string]int{"": 0, "use tabs": 3, "a[i]++": 3, "8443": 4, "9090": 4, "नमस्ते": 9, "привет": 4, "γειά": 4, "テスト": 3, "数据库表": 6, "🙂": 3} {
		assert.Equal(t, tokens, excerpt.Measure(text).Tokens(), text)
	}
}

const scotland = "🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"

func TestCutsKeepWhatReadsAsOneCharacter(t *testing.T) {
	for _, unit := range []string{
		"é", "語", "e\u0301\u0323", "👩\u200d👩\u200d👧", "👍🏽", "❤\ufe0f", "🇩🇪", "कि", "\r\n",
		"\r", "\n", "🇦🇿", "👍🏻", "👍🏿", scotland,
	} {
		text := strings.Repeat(unit, 5)
		for limit := range excerpt.Measure(text) + 1 {
			whole := strings.Repeat(unit, int(limit/excerpt.Measure(unit)))
			require.Equal(t, whole, excerpt.Head(text, limit), "head of %q at %d", unit, limit)
			require.Equal(t, whole, excerpt.Tail(text, limit), "tail of %q at %d", unit, limit)
		}
	}
}

func TestAnEndlessSequenceIsCutBetweenItsMarks(t *testing.T) {
	head := excerpt.Head("e"+strings.Repeat("\u0301", 1000), 100*excerpt.Token)
	assert.Equal(t, "e"+strings.Repeat("\u0301", 99), head)
	assert.Equal(t, 100*excerpt.Token, excerpt.Measure(excerpt.Tail("e"+strings.Repeat("\u0301", 1000), 100*excerpt.Token)))
	assert.Equal(t, 201, excerpt.CutBefore("e"+strings.Repeat("\u0301", 1000), 202), "not inside a mark")
}

func TestAFlagAfterWordsStaysWhole(t *testing.T) {
	assert.Equal(t, "in ", excerpt.Head("in 🇩🇪", 5*excerpt.Token))
	assert.Equal(t, "made in 🇩🇪", excerpt.Head("made in 🇩🇪🇫🇷", 13*excerpt.Token))
}

func TestLine(t *testing.T) {
	assert.Equal(t, "a b \uFFFD", excerpt.Line(" a\n\x1bb\t\xff ", 10*excerpt.Token))
	assert.Equal(t, "abcdefghi", excerpt.Line("abcdefghi", 3*excerpt.Token))
	assert.Equal(t, "abcd…", excerpt.Line("abcdefghijklmnop", 3*excerpt.Token))
}

func TestShare(t *testing.T) {
	assert.Equal(t, excerpt.Cost(45), excerpt.Share([]excerpt.Cost{10, 500, 900}, 100))
	assert.Equal(t, excerpt.Cost(100), excerpt.Share([]excerpt.Cost{10, 20}, 100))
}

func TestTextCannotGuessItsMark(t *testing.T) {
	quoted := ""
	for range 200 {
		text := excerpt.Marked(func(mark string) string { return mark + quoted })
		mark := strings.TrimSuffix(text, quoted)
		require.NotContains(t, quoted, mark)
		require.Equal(t, excerpt.Measure(excerpt.DraftMark), excerpt.Measure(mark))
		quoted += " " + mark
	}
}

func FuzzCut(f *testing.F) {
	f.Add("👩\u200d👧 e\u0301 🇩🇪🇫🇷 \xff\x80", uint8(20))
	f.Fuzz(func(t *testing.T, text string, n uint8) {
		limit := excerpt.Cost(n)
		head, tail := excerpt.Head(text, limit), excerpt.Tail(text, limit)
		require.True(t, strings.HasPrefix(text, head) && strings.HasSuffix(text, tail))
		require.LessOrEqual(t, max(excerpt.Measure(head), excerpt.Measure(tail)), limit)
		if utf8.ValidString(text) {
			require.True(t, utf8.ValidString(head) && utf8.ValidString(tail))
		}
	})
}
