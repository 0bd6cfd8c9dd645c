package display_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/base/display"
)

// The expected figures are those of JavaScript's toFixed. It rounds the binary
// value, so 22.25 is a tie and goes up, while 1.15 lies just under its tie.
func TestTokens(t *testing.T) {
	for n, want := range map[int]string{
		0: "0", 999: "999", 1000: "1.0K", 1150: "1.1K", 1250: "1.3K", 1350: "1.4K", 22_250: "22.3K", 22_750: "22.8K",
		64_000: "64.0K", 999_999: "1000.0K", 1_000_000: "1.00M", 1_005_000: "1.00M", 1_125_000: "1.13M", 1_250_000: "1.25M",
	} {
		assert.Equal(t, want, display.Tokens(n), n)
	}
}

func TestPercent(t *testing.T) {
	assert.Equal(t, "31.3%", display.Percent(40_000, 128_000, 1))
	assert.Equal(t, "52.5%", display.Percent(105_100, 200_000, 1), "52.55 is just under its tie")
	assert.Equal(t, "63%", display.Percent(5, 8, 0))
	assert.Equal(t, "114.1%", display.Percent(25_100, 22_000, 1))
	assert.Equal(t, "0.0%", display.Percent(0, 0, 1))
}

func TestRound(t *testing.T) {
	for n, want := range map[int]string{512: "512", 999: "999", 1000: "1K", 22_499: "22K", 22_500: "23K", 999_499: "999K", 999_500: "1.0M", 1_250_000: "1.3M"} {
		assert.Equal(t, want, display.Round(n), n)
	}
}

func TestDuration(t *testing.T) {
	for ms, want := range map[int64]string{1: "0.1s", 440: "0.4s", 949: "0.9s", 950: "1s", 59_499: "59s", 59_500: "1m00s", 125_000: "2m05s"} {
		assert.Equal(t, want, display.Duration(ms), ms)
	}
}

func TestDollars(t *testing.T) {
	for cost, want := range map[float64]string{0: "$0.00", 0.004: "<$0.01", 0.006: "$0.01", 12.3: "$12.30"} {
		assert.Equal(t, want, display.Dollars(cost), cost)
	}
}

func TestPlainLetsNoControlCharacterReachTheTerminal(t *testing.T) {
	assert.Equal(t, "a\n\tb �[2J �31m �", display.Plain("a\r\n\tb \x1b[2J \u009b31m \xff"))
}

func TestLine(t *testing.T) {
	assert.Equal(t, "one two", display.Line(" one\n\ttwo ", 7))
	assert.Equal(t, "żółw…", display.Line("żółwie", 5))
}
