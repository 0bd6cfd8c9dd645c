package threshold

import "cmp"

// defaultReserve is Pi's default for compaction.reserveTokens.
const defaultReserve = 16_384

var (
	defaultRatios = [3]float64{0.5, 0.75, 0.95}
	// growthCaps bound how far above the baseline each pass lies, however large the window.
	growthCaps = [3]float64{200_000, 500_000, 800_000}
)

// Ladder places the three passes of one cycle of the ladder strategy.
type Ladder struct {
	Window   int        // the model's context window
	Baseline int        // the usage at which the cycle began
	Reserve  int        // Pi's reserveTokens: Pi compacts by itself at Window - Reserve
	Ratios   [3]float64 // each pass's share of the room above Baseline; 0 is the default
	Tokens   [3]int     // a total usage that brings the pass forward; 0 is unset
}

// Passes returns the usage at which each pass is due. No pass comes before an earlier one.
func (l Ladder) Passes() [3]int {
	window := max(l.Window, 0)
	baseline := min(max(l.Baseline, 0), window)
	piTrigger := window - l.Reserve

	var passes [3]int
	ratio, previous := 0.0, 0
	for i := range passes {
		ratio = max(ratio, cmp.Or(l.Ratios[i], defaultRatios[i]))
		due := baseline + int(min(float64(window-baseline)*ratio, growthCaps[i]))
		if piTrigger > baseline {
			due = min(due, piTrigger)
		}
		// A count that the cycle began above would be due at once, in every cycle.
		if l.Tokens[i] > baseline {
			due = min(due, l.Tokens[i])
		}
		passes[i] = max(due, previous)
		previous = passes[i]
	}
	return passes
}

// PassTokens returns the usage at which a pass is due, with Pi's default reserve and no token counts.
// It answers the library's thresholdTokens. The caller ensures that pass is 1, 2 or 3.
func PassTokens(pass, window, baseline int, ratios [3]float64) int {
	return Ladder{Window: window, Baseline: baseline, Reserve: defaultReserve, Ratios: ratios}.Passes()[pass-1]
}
