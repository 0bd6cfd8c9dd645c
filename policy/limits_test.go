package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
)

// The machine is specified in test/scenario. These cases have lines too long for a scenario's file.

func TestPinsAreLimitedInCharacters(t *testing.T) {
	pi := scenario.NewPi(t, host.Native)
	pin := func(letter string, length int) string {
		return strings.Join(pi.Do("/auto-compact pin "+strings.Repeat(letter, length)), "\n")
	}

	assert.Contains(t, pin("ż", 2001), "Not pinned: it has 2001 characters, and the limit is 2000. Shorten it.")
	for _, letter := range []string{"ż", "ó", "ł", "w"} {
		assert.Contains(t, pin(letter, 2000), "Pinned as")
	}
	assert.Contains(t, pin("x", 1), "Not pinned: the pins would have 8001 characters together, and the limit is 8000.")
	pi.Do("/auto-compact unpin 1")
	assert.Contains(t, pin("x", 1), "Pinned as 4.")
}

func TestAFocusIsLimitedInCharacters(t *testing.T) {
	pi := scenario.NewPi(t, host.Native)
	pi.Do("past 10 5000")

	assert.Contains(t, pi.Do("/auto-compact now "+strings.Repeat("ż", 2001)), "| That focus has 2001 characters; the limit is 2000. Shorten it.")
	assert.Contains(t, strings.Join(pi.Do("/auto-compact now "+strings.Repeat("ż", 2000)), "\n"), "summarize #1")
}

func TestUndoGoesBackFifteenCompactions(t *testing.T) {
	pi := scenario.NewPi(t, host.Native)
	pi.Do("prompt 100")
	for i := range 20 {
		pi.Do("turns 2 1000", fmt.Sprintf("other-compacts a%d", 2*i+2))
	}
	pi.Do("reply 100")
	for compaction := 19; compaction > 4; compaction-- {
		assert.Contains(t, strings.Join(pi.Do("/auto-compact undo"), "\n"),
			fmt.Sprintf("put the summary of c%d in requests, and a%d until a40", compaction, 2*compaction))
	}
	assert.Contains(t, pi.Do("/auto-compact undo"), "| Only the last 15 compactions can be undone. /tree goes further back.")
}
