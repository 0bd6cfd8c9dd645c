package wasmtime_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
	"pi-compact-ahead/test/wasmtime"
)

// The fuel that an ordinary turn may burn. Each is about a quarter above what the test logs.
const (
	turnBudget           = 350_000
	checkpointTurnBudget = 1_100_000
)

// The subtests share one compilation.
func TestWasmtime(t *testing.T) {
	engine, err := wasmtime.Compile(host.Wasm(t))
	require.NoError(t, err)

	t.Run("scenarios", func(t *testing.T) { scenario.Check(t, engine.Start) })

	t.Run("fuel is exact", func(t *testing.T) {
		first, second := turnFuel(t, engine, 500, withCheckpoint), turnFuel(t, engine, 500, withCheckpoint)
		assert.Equal(t, first, second)
	})

	t.Run("ten times the edits take ten times the fuel", func(t *testing.T) {
		few, many := editsFuel(t, engine, 200), editsFuel(t, engine, 2000)
		t.Logf("%d fuel for 200 edits, %d for 2,000", few, many)
		assert.Less(t, many, 11*few)
	})

	for name, c := range map[string]struct {
		begin  func(*scenario.Pi, int)
		budget uint64
	}{
		"an ordinary turn":               {ordinary, turnBudget},
		"a turn under economy":           {underEconomy, turnBudget},
		"a turn with a checkpoint ready": {withCheckpoint, checkpointTurnBudget},
	} {
		t.Run(name, func(t *testing.T) {
			short, long := median(turnFuel(t, engine, 500, c.begin)), median(turnFuel(t, engine, 10_000, c.begin))
			t.Logf("%d fuel after 500 entries, %d after 10,000", short, long)
			assert.LessOrEqual(t, short, c.budget)
			// The numbers in a longer conversation have more digits.
			assert.InEpsilon(t, short, long, 0.05, "a turn's cost must not grow with the conversation")
		})
	}
}

const turnTokens = 200

func ordinary(pi *scenario.Pi, turns int) {
	pi.Do(fmt.Sprintf("past %d %d", turns, turnTokens), "prompt 100")
}

func withCheckpoint(pi *scenario.Pi, turns int) {
	pi.Do(fmt.Sprintf(`config {"compactAt": {"tokens": %d}}`, turns*turnTokens+20_000))
	ordinary(pi, turns)
	pi.Do("summary")
}

// underEconomy has free cache reads, so that neither conversation wastes enough for a summary.
func underEconomy(pi *scenario.Pi, turns int) {
	pi.Do("prices 400 0", "set caches=true", `config {"strategy": "economy"}`)
	ordinary(pi, turns)
}

// turnFuel is what each of a run's turns burns, in a conversation that has this many entries in its context.
func turnFuel(t *testing.T, engine *wasmtime.Engine, entries int, begin func(*scenario.Pi, int)) []uint64 {
	instance := engine.StartUncollected(t)
	pi := scenario.NewPi(t, func(testing.TB) host.Module { return instance })
	pi.Do("model acme/huge 10000000")
	begin(pi, entries/2)

	fuel := make([]uint64, 25)
	for i := range fuel {
		before := instance.Burned(t)
		require.Empty(t, pi.Do(fmt.Sprintf("turns 1 %d", turnTokens)), "in an ordinary turn nothing happens")
		fuel[i] = instance.Burned(t) - before
	}
	return fuel
}

// editsFuel is what it takes to read a conversation in which each of so many tool results has been edited, after the last.
func editsFuel(t *testing.T, engine *wasmtime.Engine, edits int) uint64 {
	instance := engine.StartUncollected(t)
	pi := scenario.NewPi(t, func(testing.TB) host.Module { return instance })
	pi.Do("model acme/huge 10000000", "status", fmt.Sprintf("past %d %d", edits, turnTokens),
		`stored {"v": 1, "checkpoint": {"through": "r1", "summary": "s", "by": "ahead"}}`)
	for i := range edits - 1 {
		pi.Do(fmt.Sprintf("edit r%d 10", i+2))
	}
	before := instance.Burned(t)
	pi.Do("status")
	return instance.Burned(t) - before
}

// median passes over the few turns in which a slice doubles.
func median(fuel []uint64) uint64 { return slices.Sorted(slices.Values(fuel))[len(fuel)/2] }
