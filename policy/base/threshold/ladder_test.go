package threshold_test

import (
	"math/rand"
	"reflect"
	"slices"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/threshold"
)

const piReserve = 16_384

func TestPasses(t *testing.T) {
	tests := []struct {
		name             string
		window, baseline int
		tokens, want     [3]int
	}{
		{"all held to Pi's trigger", 32_000, 0, [3]int{}, [3]int{15_616, 15_616, 15_616}},
		{"the last held to Pi's trigger", 128_000, 0, [3]int{}, [3]int{64_000, 96_000, 111_616}},
		{"a count cannot raise a pass", 200_000, 0, [3]int{500_000}, [3]int{100_000, 150_000, 183_616}},
		{"shares of the room above the baseline", 200_000, 30_000, [3]int{}, [3]int{115_000, 157_500, 183_616}},
		{"capped", 1_000_000, 0, [3]int{}, [3]int{200_000, 500_000, 800_000}},
		{"counts lower passes", 1_000_000, 0, [3]int{75_000, 150_000, 200_000}, [3]int{75_000, 150_000, 200_000}},
		{"counts are put in order", 1_000_000, 0, [3]int{200_000, 75_000}, [3]int{200_000, 200_000, 800_000}},
		{"a count under the baseline is ignored", 1_000_000, 90_000, [3]int{75_000, 150_000}, [3]int{290_000, 290_000, 890_000}},
		{"a count at the baseline is ignored", 1_000_000, 90_000, [3]int{90_000}, [3]int{290_000, 590_000, 890_000}},
		{"a baseline at Pi's trigger", 200_000, 183_616, [3]int{}, [3]int{191_808, 195_904, 199_180}},
		{"a baseline past Pi's trigger", 200_000, 190_000, [3]int{}, [3]int{195_000, 197_500, 199_500}},
		{"a baseline past the window", 200_000, 250_000, [3]int{}, [3]int{200_000, 200_000, 200_000}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			ladder := threshold.Ladder{Window: test.window, Baseline: test.baseline, Reserve: piReserve, Tokens: test.tokens}
			assert.Equal(t, test.want, ladder.Passes())
		})
	}
}

func TestPassesFollowTheUsersReserve(t *testing.T) {
	assert.Equal(t, [3]int{100_000, 140_000, 140_000}, threshold.Ladder{Window: 200_000, Reserve: 60_000}.Passes())
}

func TestPassTokens(t *testing.T) {
	assert.Equal(t, 157_500, threshold.PassTokens(2, 200_000, 30_000, [3]float64{}))
	assert.Equal(t, 183_616, threshold.PassTokens(3, 200_000, 0, [3]float64{}))
	assert.Equal(t, 160_000, threshold.PassTokens(2, 200_000, 0, [3]float64{0.8}), "raised to the ratio before")
	assert.Equal(t, 200_000, threshold.PassTokens(1, 1_000_000, 0, [3]float64{1e300}), "no overflow")
}

type anyLadder struct{ threshold.Ladder }

func (anyLadder) Generate(random *rand.Rand, _ int) reflect.Value {
	window := 1 + random.Intn(3_000_000)
	ladder := threshold.Ladder{Window: window, Baseline: random.Intn(window), Reserve: random.Intn(100_000)}
	for i := range 3 {
		ladder.Ratios[i] = float64(random.Intn(2)) * random.Float64()
		ladder.Tokens[i] = random.Intn(2) * random.Intn(window)
	}
	return reflect.ValueOf(anyLadder{ladder})
}

func TestPassesAscendFromTheBaselineToPisTrigger(t *testing.T) {
	require.NoError(t, quick.Check(func(l anyLadder) bool {
		ceiling := l.Window - l.Reserve
		if ceiling <= l.Baseline {
			ceiling = l.Window
		}
		passes := l.Passes()
		return slices.IsSorted([]int{l.Baseline, passes[0], passes[1], passes[2], ceiling})
	}, seeded()))
}

func TestCountsNeverDelayAPass(t *testing.T) {
	require.NoError(t, quick.Check(func(l anyLadder) bool {
		with := l.Passes()
		l.Tokens = [3]int{}
		without := l.Passes()
		return with[0] <= without[0] && with[1] <= without[1] && with[2] <= without[2]
	}, seeded()))
}
