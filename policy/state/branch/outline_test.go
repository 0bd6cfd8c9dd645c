package branch_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

// conversation is a random branch, which may end in the middle of a turn.
type conversation struct {
	entries []protocol.Entry
	// exchanges are the indexes of each reply and of its last result, which may be yet to come.
	exchanges [][2]int
}

func randomConversation(seed uint64) conversation {
	random := rand.New(rand.NewPCG(seed, 0))
	var c conversation
	add := func(kind protocol.EntryKind, calls int) int {
		// Hidden entries land anywhere, even between a call and its result.
		for random.IntN(4) == 0 {
			c.entries = append(c.entries, protocol.Entry{ID: fmt.Sprint(len(c.entries)), Kind: protocol.EntryOther})
		}
		c.entries = append(c.entries, protocol.Entry{ID: fmt.Sprint(len(c.entries)), Kind: kind, Calls: calls, Tokens: random.IntN(1000)})
		return len(c.entries) - 1
	}
	for range 12 {
		if random.IntN(3) == 0 {
			add([]protocol.EntryKind{protocol.EntryUser, protocol.EntryMessage}[random.IntN(2)], 0)
		}
		calls := random.IntN(4)
		reply := add(protocol.EntryAssistant, calls)
		last := reply
		for range calls {
			last = add(protocol.EntryToolResult, 0)
		}
		c.exchanges = append(c.exchanges, [2]int{reply, last})
	}
	c.entries = c.entries[:1+random.IntN(len(c.entries))]
	return c
}

func (c conversation) parts(cut int) bool {
	for _, exchange := range c.exchanges {
		if exchange[0] < cut && cut <= exchange[1] {
			return true
		}
	}
	return false
}

func outlineOf(entries ...protocol.Entry) *branch.Outline {
	state := branch.New()
	for _, entry := range entries {
		state.Add(entry)
	}
	return &state.Outline
}

func TestNoCutPartsACallFromItsResult(t *testing.T) {
	for seed := range uint64(500) {
		c := randomConversation(seed)
		outline := outlineOf(c.entries...)
		for keep := tokens.Estimate(0); keep < outline.Total()+500; keep += 500 {
			cut := outline.CutKeeping(keep)
			require.False(t, c.parts(cut), "seed %d, keeping %d", seed, keep)
			if cut > 0 {
				require.Equal(t, cut, outline.CutOf(outline.Cover(cut)), "seed %d, keeping %d", seed, keep)
			}
		}
	}
}

func TestWholeIsTheNearestSoundCut(t *testing.T) {
	for seed := range uint64(500) {
		c := randomConversation(seed)
		outline := outlineOf(c.entries...)
		for cut := range len(c.entries) + 1 {
			want := cut
			for want > 0 && (c.parts(want) || c.entries[want-1].Kind == protocol.EntryOther) {
				want--
			}
			require.Equal(t, want, outline.Whole(cut), "seed %d, cut %d", seed, cut)
		}
	}
}

var twoTurns = []protocol.Entry{
	{ID: "u1", Kind: protocol.EntryUser, Tokens: 100},
	{ID: "a1", Kind: protocol.EntryAssistant, Tokens: 10, Calls: 1},
	{ID: "r1", Kind: protocol.EntryToolResult, Tokens: 990},
	{ID: "a2", Kind: protocol.EntryAssistant, Tokens: 10, Calls: 1},
	{ID: "r2", Kind: protocol.EntryToolResult, Tokens: 990},
}

func TestCutKeeping(t *testing.T) {
	outline := outlineOf(twoTurns...)
	for keep, firstKept := range map[tokens.Estimate]string{0: "", 1: "a2", 1000: "a2", 1990: "a2", 2000: "a1", 2001: "u1", 9000: "u1"} {
		assert.Equal(t, firstKept, outline.FirstKept(outline.CutKeeping(keep)), "keeping %d", keep)
	}
}

func TestWhatVoidsACoverage(t *testing.T) {
	coverage := outlineOf(twoTurns...).Cover(3)
	for name, c := range map[string]struct {
		next protocol.Entry
		cut  int
	}{
		"a message":                {protocol.Entry{ID: "u2", Kind: protocol.EntryUser}, 3},
		"an edit of what is kept":  {protocol.Entry{ID: "e1", Kind: protocol.EntryEdit, Ref: "a2"}, 3},
		"an edit of what it holds": {protocol.Entry{ID: "e1", Kind: protocol.EntryEdit, Ref: "r1"}, 0},
		"a compaction":             {protocol.Entry{ID: "c1", Kind: protocol.EntryCompaction, Ref: "a1"}, 0},
	} {
		assert.Equal(t, c.cut, outlineOf(append(twoTurns[:5:5], c.next)...).CutOf(coverage), name)
	}
	assert.Zero(t, outlineOf(twoTurns[:2]...).CutOf(coverage), "a branch without its last message")
}

func TestSizesFollowEditsAndCompactions(t *testing.T) {
	outline := outlineOf(append(twoTurns[:5:5],
		protocol.Entry{ID: "e1", Kind: protocol.EntryEdit, Ref: "r2", Tokens: 40},
		protocol.Entry{ID: "c1", Kind: protocol.EntryCompaction, Ref: "a2", Tokens: 300, System: 2000},
	)...)
	assert.Equal(t, tokens.Estimate(2000+300+10+40), outline.Total())
}
