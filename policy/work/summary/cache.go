package summary

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

const (
	// maxCacheSetbacks is how many misses and failures end the attempts with a model's cache.
	maxCacheSetbacks = 2
	// CacheMarginMs is the time that a request may take to reach the cache.
	CacheMarginMs = 5000
	// cachedShare is how much of the kept request must be read from the cache to count as a hit.
	cachedShare = 0.8
)

// reuse decides whether a job is written from the provider's cache: the conversation's
// last request goes out again, with our prompt after it. Where it says no, Pi's summarizer is used.
type reuse struct {
	branch *branch.State
	// failures counts the attempts in a row that gave no summary. The branch counts those that gave one, but missed.
	failures int
}

// cacheServes says that a model has the conversation in its cache, and that we may use it.
func (u *reuse) cacheServes(setup *config.Setup, model protocol.ModelRef, now int64) bool {
	cache := &u.branch.Cache
	return setup.Settings.ReuseCache && cache.ReportsReads() && cache.Warm(now+CacheMarginMs, setup.CacheLifetimeMs) &&
		u.failures+cache.Misses(model.String()) < maxCacheSetbacks
}

// coverage is what a summary from the cache would stand for, in place of a job's entries up to cut.
// It fails if the cache is not the way to write that summary.
func (u *reuse) coverage(j *job, cut int, c Conditions) (stored.Coverage, bool) {
	kept, thinking := j.kept, c.Setup.Settings.Thinking
	if j.edit != "" { // No request holds the user's words.
		return stored.Coverage{}, false
	}
	// The reads that the branch reports may be another model's, so the kept request must show a cache too.
	if kept == nil || kept.Cached <= 0 || kept.Model != j.Model || (thinking != "" && thinking != kept.Thinking) ||
		j.By == stored.ByPieces || j.By == stored.ByRedo || !u.cacheServes(c.Setup, j.Model, c.Now) {
		return stored.Coverage{}, false
	}
	b, size := u.branch, tokens.Counted(kept.Tokens)
	held := u.held(kept.Leaf)
	if held < cut {
		// The newest exchange is in no request yet. It can stay in the context, unless it is large or Pi has chosen the cut.
		earlier := b.Outline.Whole(held)
		left := b.Weight(earlier, cut)
		if c.PiWaits || left > c.Keep*2/3 || left >= b.Weight(j.done.index, earlier) {
			return stored.Coverage{}, false
		}
		cut = earlier
	}

	prices := c.Setup.Prices
	if writer := j.writer(c.Setup); writer != nil {
		prices = writer.Prices
	}
	input := b.Scaled(j.previous(&b.Outline) + b.Outline.Input(j.done.index, cut))
	// The answer needs room for some thinking too.
	needed := size + promptTokens + b.Scaled(tokens.Of(j.instructions(c, j.AskVerdict))) + 2*lengthLimit(c.Threshold)
	if needed > j.window(c) || !cheaper(b, prices, input, size).FromCache {
		return stored.Coverage{}, false
	}
	return b.Outline.CoverSeen(cut, held), true
}

// held is the cut after the last message of the request that was sent at leaf.
// It is 0 if that request is from another branch, or has been compacted, edited or trimmed.
func (u *reuse) held(leaf string) int {
	outline := &u.branch.Outline
	held := outline.Index(leaf) + 1
	if held == 0 || u.branch.DoomMessage != "" || outline.Index(outline.Base) >= held || outline.Index(outline.Cover(held).Edit) >= held {
		return 0
	}
	for held > 0 && outline.NextMessage(held-1) != held-1 {
		held--
	}
	return held
}

// answered takes note of how an attempt has ended, and says whether it missed the cache.
func (u *reuse) answered(kept *protocol.KeptRequest, usage *protocol.Usage, failure error) (missed bool) {
	if failure != nil {
		u.failures++
		return false
	}
	u.failures = 0
	return usage == nil || usage.CacheRead < cachedShare*float64(kept.Tokens)
}

// sendFromCache asks for the whole job in one request, if the cache is the way to write it.
func (r *Runner) sendFromCache(request protocol.Summarize, c Conditions) bool {
	j, outline := r.job, &r.branch.Outline
	coverage, possible := r.reuse.coverage(j, r.cut(), c)
	if !possible {
		j.kept = nil
		return false
	}
	j.Coverage, j.ordered = coverage, j.Coverage
	cut := r.cut()
	j.chunk = chunk{
		id: request.ID, end: position{index: cut}, longest: outline.Summary + outline.Tokens(0, cut),
		window: j.window(c), fromCache: true, askedVerdict: j.AskVerdict,
	}
	request.FromCache, request.First, request.Last = j.kept.Leaf, outline.ID(0), coverage.Through
	request.Instructions = CachePrompt + "\n\n" + j.instructions(c, j.AskVerdict)
	r.out.Add(request)
	return true
}

// fallBack leaves the job to Pi's summarizer, as it was ordered.
func (r *Runner) fallBack() {
	j := r.job
	if j.kept = nil; r.branch.Outline.CutOf(j.ordered) > 0 {
		j.Coverage = j.ordered
	}
}
