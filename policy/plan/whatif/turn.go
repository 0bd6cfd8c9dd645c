package whatif

import (
	"math"
	"sort"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/state/branch"
)

// Turn is one of the agent's requests, with the conversation's own compactions taken out. It holds under any timing.
type Turn struct {
	// Its Added, Said and Summarized are sums over all turns so far.
	branch.Request
	// growth is how much larger it is than the one before, and fresh how much of it was new to the cache.
	growth, fresh tokens.Count
	// pauseMs is the time since the one before, or 0 where time is not what decided the cache's fate.
	pauseMs int64
	// mostRefreshes is how often Pi was there to warm the cache in that time.
	mostRefreshes int64
	// shared is what the cache still had when it had lost the one before: a system prompt that other conversations use too.
	shared tokens.Count
	// missed says that the cache had lost the one before for no visible reason, and noCache that the provider has none.
	missed, noCache bool
	// exchanges are what each turn so far has added, and grown is their sum. A cut falls between two of them.
	exchanges []exchange
	grown     tokens.Count
}

type exchange struct {
	start  tokens.Count
	prompt bool
}

// kept is what a cut leaves of a retained window. Like Pi, it drops the exchange that reaches across, unless that is a prompt or the last.
func (t *Turn) kept(window tokens.Count) tokens.Count {
	if window == 0 {
		return 0
	}
	cut := sort.Search(len(t.exchanges), func(i int) bool { return t.exchanges[i].start > t.grown-window })
	if across := t.exchanges[max(cut-1, 0)]; across.prompt || across.start == t.grown-window || cut == len(t.exchanges) {
		return t.grown - across.start
	}
	return t.grown - t.exchanges[cut].start
}

// Turns makes turns of a bill's requests.
type Turns struct {
	// Recorded says that the requests have all of Pi's warming among them. Where some is missing, Pi was closed or told to stop.
	Recorded bool

	last   Turn
	caches bool
	warmed int64
	// reread is growth that is put down to a recorded compaction, and so is not the conversation's own.
	reread tokens.Count
}

// Warmed is how often the cache has been warmed since the last turn.
func (t *Turns) Warmed() int64 { return t.warmed }

// Next is nil for a request that only warmed the cache.
func (t *Turns) Next(r branch.Request, terms *Terms) *Turn {
	if r.Warming {
		t.warmed++
		return nil
	}
	last, lifetime := &t.last, terms.Setup.CacheLifetimeMs
	next := &Turn{Request: r, growth: r.Size() - last.Size(), fresh: r.Size() - tokens.Counted(r.CacheRead), exchanges: last.exchanges}
	next.mostRefreshes = math.MaxInt64
	next.Added, next.Said, next.Summarized = last.Added+r.Added, last.Said+r.Said, last.Summarized+r.Summarized
	if last.Size() > 0 && last.At > 0 {
		next.pauseMs = max(r.At-last.At, 0)
	}
	hit := r.CacheRead > 0 && tokens.Counted(r.CacheRead) >= last.Size()/2
	if r.Compacted && last.Size() > 0 {
		next.growth, next.fresh, t.reread = r.Added, r.Added, terms.Reread
		if hit = next.pauseMs <= lifetime; r.Revised {
			t.reread = 0
		}
	} else if last.Calls { // Only a tool reads anything again.
		again := min(max(next.growth, 0), t.reread)
		next.growth, next.fresh, t.reread = next.growth-again, max(next.fresh-again, 0), t.reread-again
	}
	if !hit && !r.Compacted {
		next.shared = tokens.Counted(r.CacheRead)
	}
	// Before a compaction, it may be we who stopped it.
	if t.Recorded && !r.Compacted && t.warmed < terms.refreshes(last.Size(), next.pauseMs, r.OpensRun, false) {
		next.mostRefreshes = t.warmed
	}

	switch t.caches = t.caches || r.CacheRead > 0; {
	case !t.caches && r.CacheWrite == 0:
		next.noCache, next.pauseMs = true, 0
	case next.pauseMs > lifetime && (t.warmed > 0 || !hit):
		next.fresh = max(next.growth, 0)
	case !hit || next.pauseMs > lifetime: // It was lost early, or has outlived its term.
		next.missed, next.pauseMs = !hit, 0
	}
	next.exchanges, next.grown = append(next.exchanges, exchange{last.grown, r.OpensRun}), last.grown+max(next.growth, 0)
	t.last, t.warmed = *next, 0
	return next
}
