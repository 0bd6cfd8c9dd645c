package savings

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/state/branch"
)

// turn is one of the agent's requests, with the conversation's own compactions taken out.
type turn struct {
	branch.Request
	// growth is how much larger it is than the one before, and fresh how much of it was new to the cache.
	growth, fresh tokens.Count
	// gapMs is the time since the one before.
	gapMs int64
	cache cacheState
}

// cacheState is what a request shows of the cache, whatever the size of the context.
type cacheState int

const (
	held    cacheState = iota // it had the request before
	lost                      // it had not, and no pause explains that
	paused                    // it would have had it only with warming
	noCache                   // the provider has never reported a read
)

// turns makes turns of a bill's requests.
type turns struct {
	last           branch.Request
	warmed, caches bool
	// reread is growth that is put down to a recorded compaction, and so is not the conversation's own.
	reread tokens.Count
}

// next fails for a request that only warmed the cache.
func (t *turns) next(r branch.Request, lifetimeMs int64) (turn, bool) {
	if r.Warming {
		t.warmed = true
		return turn{}, false
	}
	next := turn{Request: r, growth: r.Size() - t.last.Size(), fresh: r.Size() - tokens.Counted(r.CacheRead)}
	if t.last.Size() > 0 && t.last.At > 0 {
		next.gapMs = max(r.At-t.last.At, 0)
	}
	hit := r.CacheRead > 0 && tokens.Counted(r.CacheRead) >= t.last.Size()/2
	if r.Compacted && t.last.Size() > 0 {
		next.growth, next.fresh, t.reread = r.Added, r.Added, price.Reread
		hit = next.gapMs <= lifetimeMs
	} else {
		again := min(max(next.growth, 0), t.reread)
		next.growth, next.fresh, t.reread = next.growth-again, max(next.fresh-again, 0), t.reread-again
	}

	switch t.caches = t.caches || r.CacheRead > 0; {
	case !t.caches && r.CacheWrite == 0:
		next.cache = noCache
	case next.gapMs > lifetimeMs && (t.warmed || !hit):
		next.cache, next.fresh = paused, max(next.growth, 0)
	case !hit:
		next.cache = lost
	}
	t.last, t.warmed = r, false
	return next, true
}
