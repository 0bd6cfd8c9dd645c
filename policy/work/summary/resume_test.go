package summary

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
)

func TestGrowthForgivesTheCachesFailuresOnce(t *testing.T) {
	b := branch.New()
	r := NewRunner(b.State, nil)
	r.cycle.tries.gaveUp(0)
	b.Add(protocol.Entry{Kind: protocol.EntryUser, Tokens: 4000})
	for _, want := range []int{0, 2} {
		r.cacheFailures = 2
		r.Resume(4000)
		assert.Equal(t, want, r.Status().CacheFailures)
	}
}
