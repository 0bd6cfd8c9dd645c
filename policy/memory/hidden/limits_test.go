package hidden_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAShortMessageIsLookedForByPairsOfWords(t *testing.T) {
	far := numbered("f", 30)
	for size, found := range map[int]bool{400: true, 401: false} {
		long := strings.Repeat("x", size-len("go  k9921"))
		want := map[bool]string{true: "go " + long + " [hidden]", false: "[hidden]"}[found]
		assert.Equal(t, want, unsent("go "+long+" k9921", far+"go "+long+" *** "+far), size)
	}
}

func TestAPairOfWordsInNotesIsNoSignOfTheMessage(t *testing.T) {
	far := numbered("f", 30)
	assert.Equal(t, "[hidden]", unsent("my pin k123456789", far+"my pin is safe "+far), "less than half was found")
	assert.Equal(t, "a b c d [hidden]", unsent("a b c d secret password", "a b c d "+far+"secret password "+far), "a sure passage was found")
}

func TestSixteenWordsMoreAreStillAMask(t *testing.T) {
	const start, end = "one two three four ", " five six seven eight"
	for added, want := range map[int]string{16: "[hidden] word [hidden]", 17: "[hidden]"} {
		sent := start + numbered("x", 9) + "word " + numbered("y", added-8) + "z" + end
		assert.Equal(t, start+want+end, unsent(start+"k1 word k2"+end, sent), added)
	}
}

func TestSignsAreLookedForInAGapOfUpTo4096Bytes(t *testing.T) {
	for size, want := range map[int]string{4096: "go [hidden], [hidden] on", 4097: "go [hidden] on"} {
		assert.Equal(t, want, unsent("go k1, "+strings.Repeat("k", size-4)+" on", "go x, y on"), size)
	}
}

func TestSignsBesideTheSentWordsStay(t *testing.T) {
	for _, c := range []struct{ stored, sent, want string }{
		{"go (k1) on", "go (x) on", "go ([hidden]) on"},
		{"go k1 (on", "go " + strings.Repeat("x", 70) + " (on", "go [hidden] (on"},
		{"go k1) on", "go " + strings.Repeat("x", 70) + ") on", "go [hidden]) on"},
		{"go -k1-k2 on", "go -x on", "go -[hidden] on"},
		{"go k1-k2- on", "go x- on", "go [hidden]- on"},
		{"go k1\u0080k2 on", "go x\u0080y on", "go [hidden]\u0080[hidden] on"},
	} {
		assert.Equal(t, c.want, unsent(c.stored, c.sent))
	}
}

func TestAWordIsNotLookedForAcrossAnotherTextOfTheMessage(t *testing.T) {
	far := numbered("f", 30)
	assert.Equal(t, "a b c d\x00[hidden] word [hidden]", unsent("a b c d\x00k1 word k2", "a b c d\x00"+far+"word x"))
	assert.Equal(t, "[hidden] word [hidden]", unsent("k1 word k2", far+"word x"))
	assert.Equal(t, "[hidden] word [hidden]", unsent("k1 word k2", "x word "+far))
}

func TestAMaskedWordBeforeALongPassage(t *testing.T) {
	const passage, another = " and then the work goes on", " until all of it has been done"
	for name, c := range map[string]struct{ stored, sent, want string }{
		"twice":                  {"k1" + passage + " k2" + another, "***" + passage + " ***" + another, "[hidden]" + passage + " [hidden]" + another},
		"after other space":      {"go\nk1" + passage, "go x" + passage, "go\n[hidden]" + passage},
		"a separator is no word": {"go \x00" + passage, "go x" + passage, "go \x00" + passage},
		"a very long word":       {strings.Repeat("k", 410) + passage, "*" + strings.Repeat("k", 10) + passage, "[hidden]" + passage},
		"a word that is wrapped": {"k1" + passage, "(k1)" + passage, "k1" + passage},
	} {
		assert.Equal(t, c.want, unsent(c.stored, c.sent), name)
	}
}

func TestFourWordsAfterAMaskShowWhereAMessageWent(t *testing.T) {
	const four, three = " aaaaa bbbbb ccccc ddddd", " aaaaaaa bbbbbbb ccccccc"
	secret := strings.Repeat("7", 99)
	assert.Equal(t, "x [hidden]"+four, unsent("x "+secret+four, "", "x ***"+four))
	assert.Equal(t, leftOut, unsent("x "+secret+three, "", "x ***"+three))
	assert.Equal(t, "Go on.", unsent("Go on.", "See above.", "Go on. Notes."), "as does all of it")
}

func TestWordsArePairedInOrder(t *testing.T) {
	assert.Equal(t, "[hidden] b [hidden]", unsent("k1 a b k2", "x b a y"))
	assert.Equal(t, "[hidden] a", unsent("k1 a", "a x"))
}

func TestMaskedWordsAreNotLookedForInOtherMessages(t *testing.T) {
	const start = "one two three four "
	assert.Equal(t, start+"[hidden] m [hidden] end", unsent(start+"k1 m k2 end", start+"x m y end", "k1 m k2 end"))
}

func TestSignsBesideAWordBetweenMasks(t *testing.T) {
	assert.Equal(t, "[hidden] go ([hidden]", unsent("k0 go (k1", "x go ( y"))
	assert.Equal(t, "[hidden]) on [hidden]", unsent("k1) on k2", strings.Repeat("x", 70)+") on y"))
	assert.Equal(t, "go [hidden] on", unsent("go k1—k2 on", "go x–y on"), "another dash")
}
