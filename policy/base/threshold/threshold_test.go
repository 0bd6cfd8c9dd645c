package threshold_test

import (
	"math/rand"
	"testing"
	"testing/quick"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/base/threshold"
)

func seeded() *quick.Config {
	return &quick.Config{MaxCount: 5000, Rand: rand.New(rand.NewSource(1))}
}

func TestTiers(t *testing.T) {
	for window, want := range map[int]threshold.Threshold{
		0:         {Tokens: 22_000, Label: "standard tier"},
		16_000:    {Tokens: 22_000, Label: "standard tier"},
		32_000:    {Tokens: 22_000, Label: "standard tier"},
		64_000:    {Tokens: 32_000, Label: "standard tier"},
		128_000:   {Tokens: 64_000, Label: "standard tier"},
		250_000:   {Tokens: 125_000, Label: "standard tier"},
		499_999:   {Tokens: 249_999, Label: "standard tier"},
		500_000:   {Tokens: 275_000, Label: "medium tier"},
		999_999:   {Tokens: 549_999, Label: "medium tier"},
		1_000_000: {Tokens: 400_000, Label: "large tier"},
		2_000_000: {Tokens: 800_000, Label: "large tier"},
	} {
		assert.Equal(t, want, threshold.For(window, threshold.CompactAt{}), "window %d", window)
	}
}

func TestCompactAt(t *testing.T) {
	tests := []struct {
		name   string
		window int
		at     threshold.CompactAt
		tokens int
		label  string
	}{
		{"a percentage replaces the tier", 1_000_000, threshold.CompactAt{Percent: 70}, 700_000, "configured"},
		{"a percentage is exact", 100_000, threshold.CompactAt{Percent: 29}, 29_000, "configured"},
		{"tokens cap the tier", 1_000_000, threshold.CompactAt{Tokens: 150_000}, 150_000, "configured"},
		{"tokens never raise the tier", 200_000, threshold.CompactAt{Tokens: 150_000}, 100_000, "standard tier"},
		{"tokens equal to the tier are the user's", 200_000, threshold.CompactAt{Tokens: 100_000}, 100_000, "configured"},
		{"tokens cap a percentage", 200_000, threshold.CompactAt{Percent: 90, Tokens: 150_000}, 150_000, "configured"},
		{"the floor holds a percentage", 200_000, threshold.CompactAt{Percent: 1}, 22_000, "configured"},
		{"the floor holds tokens", 200_000, threshold.CompactAt{Tokens: 5000}, 22_000, "configured"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			assert.Equal(t, threshold.Threshold{Tokens: test.tokens, Label: test.label}, threshold.For(test.window, test.at))
		})
	}
}

func TestThresholdLiesBetweenTheFloorAndItsCaps(t *testing.T) {
	require.NoError(t, quick.Check(func(w, c uint32, p uint8) bool {
		window, limit := int(w%3_000_000), int(c%3_000_000)+1
		got := threshold.For(window, threshold.CompactAt{Percent: float64(p % 101), Tokens: limit}).Tokens
		return got >= threshold.Floor && got <= max(min(window, limit), threshold.Floor)
	}, seeded()))
}
