// Package threshold computes the context sizes at which a conversation is summarized and compacted.
package threshold

// Floor is the lowest threshold. Under it there is too little besides the retained messages to summarize.
const Floor = 22_000

// CompactAt is the user's say in the threshold. A zero field is unset.
type CompactAt struct {
	Percent float64 // replaces the tier's share of the window
	Tokens  int     // caps the result
}

// Threshold is the context size above which a conversation is compacted.
type Threshold struct {
	Tokens int
	Label  string // what decided it: "standard tier", "medium tier", "large tier" or "configured"
}

const configured = "configured"

// For returns the threshold for a context window. It is never under [Floor], so it may reach or pass a small
// window, or one that is unknown (0).
func For(window int, at CompactAt) Threshold {
	percent, label := tier(window)
	if at.Percent > 0 {
		percent, label = at.Percent, configured
	}
	// Dividing last keeps whole percentages exact: 0.29 × 100,000 is 28,999.99… in floating point.
	tokens := int(float64(window) * percent / 100)
	if at.Tokens > 0 && at.Tokens <= tokens {
		tokens, label = at.Tokens, configured
	}
	return Threshold{Tokens: max(tokens, Floor), Label: label}
}

func tier(window int) (percent float64, label string) {
	switch {
	case window >= 1_000_000:
		return 40, "large tier"
	case window >= 500_000:
		return 55, "medium tier"
	default:
		return 50, "standard tier"
	}
}
