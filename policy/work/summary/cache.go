package summary

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

// cachedShare is how much of the kept request must be read from the cache to count as a hit.
const cachedShare = 0.8

// Reason is why a summary is not written from the provider's cache, or empty if it is. Package price has the reasons.
type Reason string

// Method is how a job's next request is written.
type Method struct {
	Reason Reason
	// Window is the writer's.
	Window tokens.Count
	// A summary from the cache stands for the entries up to Cut, and its writer reads on up to Seen.
	Cut, Seen int
	// CachedCost is the price of reading all that from the cache, and InputRate that of a token for Pi's summarizer.
	CachedCost, InputRate float64
}

// sendFromCache asks for the whole job in one request.
func (r *Runner) sendFromCache(request protocol.Summarize, c Conditions) {
	j, outline, cut := r.job, &r.branch.Outline, c.Cut
	j.Coverage, j.ordered = outline.CoverSeen(cut, c.Seen), j.Coverage
	j.chunk = chunk{
		id: request.ID, end: Position{Index: cut}, longest: outline.Summary + outline.Tokens(0, cut),
		window: c.Window, fromCache: true, askedVerdict: j.AskVerdict, readCost: c.CachedCost,
	}
	request.FromCache, request.First, request.Last = j.Kept.Leaf, outline.ID(0), j.Coverage.Through
	request.Instructions = CachePrompt + "\n\n" + j.instructions(c, j.AskVerdict)
	r.out.Add(request)
}

// cacheAnswered takes note of how an attempt has ended, and says whether it is known to have missed the cache.
func (r *Runner) cacheAnswered(usage *protocol.Usage, failure error) (missed bool) {
	if failure != nil {
		r.cacheFailures++
		return false
	}
	r.cacheFailures = 0
	kept := r.job.Kept
	return kept.Cached > 0 && (usage == nil || usage.CacheRead < cachedShare*float64(kept.Tokens))
}

// fallBack leaves the job to Pi's summarizer, as it was ordered.
func (r *Runner) fallBack() {
	j := r.job
	if j.CacheFailed = true; r.branch.Outline.CutOf(j.ordered) > 0 {
		j.Coverage = j.ordered
	}
}

// catchUp moves a finished job's cut on by what has come since it began. A summary from the cache stands for all that its writer has read.
func (r *Runner) catchUp(cut int) {
	j, outline := r.job, &r.branch.Outline
	if j.KeepOnLanding == 0 || !j.chunk.fromCache {
		return
	}
	seen := outline.Seen(j.Coverage)
	j.Coverage = outline.CoverSeen(max(cut, min(r.branch.CutKeeping(j.KeepOnLanding), outline.Whole(seen))), seen)
}
