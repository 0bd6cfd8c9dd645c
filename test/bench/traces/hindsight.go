package traces

import (
	"math"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/bench/replay"
)

// Hindsight is the cheapest timing that compacts no context under floor.
func Hindsight(trace Trace, floor int, setup replay.Setup) hindsight.Timing {
	var bill []branch.Request
	size, at := 0, int64(1)
	for i, r := range trace.Requests {
		added, summarized := r.Added, r.Added
		if !r.OpensRun {
			summarized -= max(trace.input(i)-int(resultChars/setup.CharsPerToken), 0)
		}
		next := branch.Request{
			OpensRun: r.OpensRun, Calls: trace.calls(i), Fixed: tokens.Count(trace.System),
			Added: tokens.Count(added), Summarized: tokens.Count(summarized), Density: 4 / setup.CharsPerToken,
		}
		if r.OpensRun {
			next.Said = tokens.Count(trace.input(i))
		}
		read := size
		if setup.Pauses {
			if at += r.Pause.Milliseconds(); r.Pause > setup.Model.CacheLifetime {
				read = 0
			}
		}
		size = max(size, trace.System) + added
		next.Billed = protocol.Billed{At: at, CacheRead: read, CacheWrite: size - read, Output: r.Output}
		bill = append(bill, next)
	}
	terms, rules := setup.Terms(), hindsight.Rules{Floor: tokens.Count(floor), LeftOpen: setup.Pauses}
	best := hindsight.Best(bill, terms, rules)
	if math.IsInf(best.Dollars, 1) { // No timing fits the window, and Play bills such requests too.
		terms.Window = tokens.Count(size)
		return hindsight.Best(bill, terms, rules)
	}
	return best
}
