package savings

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
)

// tail is the sizes of a context's newest exchanges. A cut falls between two of them.
type tail []tokens.Count

// longestTail bounds memory. So many exchanges are larger than a retained window, or else too small to matter to a cut.
const longestTail = 256

func (t *tail) add(exchange tokens.Count) {
	if len(*t) == 2*longestTail {
		*t = slices.Delete(*t, 0, longestTail)
	}
	*t = append(*t, max(exchange, 0))
}

// kept is what a cut leaves of a retained window. Like Pi, it drops the exchange that reaches across, unless that is the last.
func (t tail) kept(window tokens.Count) tokens.Count {
	var total tokens.Count
	for _, exchange := range slices.Backward(t) {
		if total+exchange > window && (total > 0 || window == 0) {
			return total
		}
		total += exchange
	}
	return max(total, window)
}
