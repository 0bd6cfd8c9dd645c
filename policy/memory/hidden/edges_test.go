package hidden_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/hidden"
)

func TestWhatCountsAsAWordInEachScript(t *testing.T) {
	unheard := func(text, heard string) string { return quoted(text, hidden.Unheard(text, heard)) }
	for _, letter := range "_7Àéبब५ि〡ༀꀀ한𐐀" {
		assert.Equal(t, "[hidden]", unheard("ab"+string(letter)+"cd", "cd ab"), "%c is part of a word", letter)
	}
	for _, word := range "\u0e00กໟ\u3040あ語鿿" {
		text := "ab" + string(word) + "cd"
		assert.Equal(t, "ab[hidden]cd", unheard(text, "cd ab"), "%c is a word by itself", word)
		assert.Equal(t, text, unheard(text, "cd ab "+string(word)))
	}
	for _, gap := range "\u0080\u0600¿—、😀\u3000" {
		text := "ab" + string(gap) + "cd"
		assert.Equal(t, text, unheard(text, "cd ab"), "%c parts two words", gap)
	}
}

func TestAPartOfALongerWordWasNotSent(t *testing.T) {
	for _, heard := range []string{"x1234", "1234x", "é1234", "1234é"} {
		assert.Equal(t, "[hidden]", quoted("1234", hidden.Unheard("1234", heard)), heard)
	}
}

// numbered are words that all differ.
func numbered(prefix string, count int) (text string) {
	for i := range count {
		text += fmt.Sprint(prefix, i, " ")
	}
	return text
}

func TestAWordIsFoundOnlyNearWhatIsSurelyTheSame(t *testing.T) {
	const start, end = "one two three four ", "five six seven eight"
	secrets := func(count int) string { return numbered("s", count) }
	far := numbered("f", 30)
	for name, c := range map[string]struct{ stored, sent, want string }{
		"15 words after a passage":     {start + secrets(15) + "word " + far + end, start + "x word x " + end, start + "[hidden] word [hidden] " + end},
		"16 words after":               {start + secrets(16) + "word " + far + end, start + "x word x " + end, start + "[hidden] " + end},
		"15 words before one":          {start + far + "word " + secrets(15) + end, start + "x word x " + end, start + "[hidden] word [hidden] " + end},
		"16 words before":              {start + far + "word " + secrets(16) + end, start + "x word x " + end, start + "[hidden] " + end},
		"after a mask of four words":   {start + "key word key2", start + "a b c d word " + far, start + "[hidden] word [hidden]"},
		"not after five, among notes":  {start + "key word key2", start + "a b c d e word " + far, start + "[hidden]"},
		"nor at the end of the notes":  {start + "key word key2", start + far + "word x", start + "[hidden]"},
		"nor at their start":           {"key word key2 " + end, "x word " + far + end, "[hidden] " + end},
		"before a mask, after notes":   {"key word key2 " + end, far + "word x " + end, "[hidden] word [hidden] " + end},
		"each word from the one found": {secrets(10) + "alpha " + numbered("t", 10) + "beta " + far, "x alpha x beta x", "[hidden] alpha [hidden] beta [hidden] "},
	} {
		assert.Equal(t, c.want, unsent(c.stored, c.sent), name)
	}
}

func TestAMessageThatWasBuiltAnewMustBeMostlyThere(t *testing.T) {
	assert.Equal(t, "go on [hidden]", unsent("go on 12345", "", "go on *"))
	assert.Equal(t, leftOut, unsent("go on 123456", "", "go on *"))
	assert.Equal(t, "one two three four [hidden]", unsent("one two three four "+strings.Repeat("7", 99), "", "one two three four *"))
}

func TestKeysThatOverlapAreHiddenAsOne(t *testing.T) {
	const summary = "Use ab12cd34-x.ef56gh78 or ij90kl12."
	assert.Equal(t, "Use [hidden] or [hidden].", quoted(summary, hidden.Keys(summary, summary, "")))
}

func TestOnlySignsThatWereSentInTheSamePartStay(t *testing.T) {
	for name, c := range map[string]struct{ stored, sent, want string }{
		"each sign counts once":      {"go k1,k2,k3 on", "go x,y on", "go [hidden],[hidden] on"},
		"a sign that comes first":    {"go k1-k2 on", "go -x on", "go [hidden]-[hidden] on"},
		"a wide sign":                {"go k1—k2 on", "go x—y on", "go [hidden]—[hidden] on"},
		"a wide word":                {"go ключ on", "go x on", "go [hidden] on"},
		"none within a long passage": {"go " + strings.Repeat("k1, ", 1100) + "k2 on", "go x, y on", "go [hidden] on"},
		"a word between two masks":   {"k1 and k2", "x and y", "[hidden] and [hidden]"},
	} {
		assert.Equal(t, c.want, unsent(c.stored, c.sent), name)
	}
}

func TestAWordThatOnlyEndsAlikeIsHiddenWhole(t *testing.T) {
	assert.Equal(t, "[hidden]", unsent("secret99", "*99"))
	assert.Equal(t, "[hidden]", unsent("*99", "other99"))
}

func TestFourWordsInARowShowWhereAPassageWent(t *testing.T) {
	const kept = "Read the plan first. "
	assert.Equal(t, kept+"a b c d", unsent(kept+"a b c d", kept, "a b c d thanks"))
	assert.Equal(t, kept+"[hidden]", unsent(kept+"a b c", kept, "a b c thanks"))

	secret := strings.Repeat("7", 99)
	assert.Equal(t, "[hidden] a b c d", unsent(secret+" a b c d", "", "* a b c d"))
	assert.Equal(t, leftOut, unsent("a b c "+secret, "", "a b c *"))
}

func TestAMessageThatAnotherHoldsWholeIsNotHidden(t *testing.T) {
	assert.Equal(t, "Go on.", unsent("Go on.", "See above.", "Notes. Go on."))
}
