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
