package price

import (
	"cmp"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/work/summary"
)

// Why a summary is left to Pi's summarizer, as the status says it. Without a reason it is
// written from the cache: the conversation's last request goes out again, with our prompt after it.
const (
	FromCache     summary.Reason = ""
	TurnedOff     summary.Reason = "reuseCache is off"
	OtherModel    summary.Reason = "another model writes the summaries"
	NeverSent     summary.Reason = "after a redo, an edit or an overflow, no request holds what it summarizes"
	NoResend      summary.Reason = "a request cannot be sent again through this provider's API"
	Failed        summary.Reason = "the attempt from the cache gave no summary"
	Unreliable    summary.Reason = "this model's cache has missed or failed twice"
	NoReads       summary.Reason = "the provider reports no cache reads"
	NoRequest     summary.Reason = "no request to this model holds the context as it is now"
	OtherThinking summary.Reason = "its thinking level differs from the conversation's"
	Expired       summary.Reason = "the cache has expired"
	Forgotten     summary.Reason = "the cached request holds a text that you have had forgotten"
	Behind        summary.Reason = "the newest messages are not in the cache yet"
	Rethinks      summary.Reason = "this model drops its thinking at a new message, so the cache would miss"
	NoRoom        summary.Reason = "the model's window has no room for the answer"
	Dearer        summary.Reason = "Pi's summarizer costs less"
)

const (
	// CacheMarginMs is the time that a request may take to reach the cache.
	CacheMarginMs = 5000
	// maxSetbacks is how many misses and failures end the attempts with a model's cache.
	maxSetbacks = 2
)

// Context is a conversation that might be summarized.
type Context struct {
	Setup     *config.Setup
	Branch    *branch.State
	Run       *run.Status
	Summaries *summary.Status
}

// quote chooses between the cache and Pi's summarizer, which would read input. Unfit is what is wrong with the kept request's messages, if anything.
func (c *Context) quote(job *summary.Job, input, output tokens.Count, unfit summary.Reason) (reason summary.Reason, dollars float64) {
	setup, cache, kept := c.Setup, &c.Branch.Cache, cmp.Or(job.Kept, &protocol.KeptRequest{})
	model, prices, window := c.writer(job)
	byPi := prices.Summary(0, input, output)
	cached := prices.Summary(tokens.Counted(kept.Tokens), 0, output)

	// Many local servers report nothing of their cache. All that spoils it is a template that drops earlier thinking at a
	// message of the user's. Between runs that costs nothing, since the next prompt would do the same.
	free := setup.FreeCache()
	sure := free && (!c.Run.Running || kept.Thinking == "off")

	switch sameModel := kept.Model == model; {
	case !setup.Settings.ReuseCache:
		return TurnedOff, byPi
	case !sameModel && setup.SummaryModel() != setup.Model:
		return OtherModel, byPi
	case job.By == stored.ByRedo, job.By == stored.ByPieces, job.Edit != "":
		return NeverSent, byPi
	case setup.Wire.NoResend:
		return NoResend, byPi
	case job.CacheFailed:
		return Failed, byPi
	case c.Summaries.CacheFailures >= maxSetbacks, c.Summaries.CacheFailures+cache.Misses(model) >= maxSetbacks && (!free || c.Run.Running):
		return Unreliable, byPi
	// The reads that the branch reports may be another model's, so the kept request must show a cache too.
	case !sure && (!cache.ReportsReads() || (sameModel && kept.Cached <= 0)):
		return NoReads, byPi
	case !sameModel:
		return NoRequest, byPi
	case kept.HoldsForgotten:
		return Forgotten, byPi
	case setup.Settings.Thinking != "" && setup.Settings.Thinking != kept.Thinking:
		return OtherThinking, byPi
	case !free && !cache.Warm(c.Run.Now+CacheMarginMs, setup.CacheLifetimeMs):
		return Expired, byPi
	case unfit != "":
		return unfit, byPi
	// The answer needs room for some thinking too.
	case tokens.Counted(kept.Tokens)+summary.PromptTokens+2*summary.LengthLimit(window)+
		c.Branch.Scaled(tokens.Of(job.Focus)+tokens.Of(job.Brief)+tokens.Of(setup.Settings.Instructions)) > window:
		return NoRoom, byPi
	case cached > byPi:
		return Dearer, byPi
	default:
		return FromCache, cached
	}
}

func (c *Context) writer(job *summary.Job) (model protocol.ModelRef, prices List, window tokens.Count) {
	if other := job.Writer(c.Setup); other != nil && other.Model != c.Setup.Model {
		return other.Model, List(other.Prices), cmp.Or(tokens.Counted(other.Window), c.Run.Window)
	}
	return c.Setup.Model, List(c.Setup.Prices), c.Run.Window
}

// Forecast quotes a summary that has not been ordered. If the host has kept a request, so much of that is cached.
func (c *Context) Forecast(cached, input, output tokens.Count) (reason summary.Reason, dollars float64) {
	var job summary.Job
	if c.Run.Kept {
		job.Kept = &protocol.KeptRequest{Model: c.Setup.Model, Thinking: c.Setup.Wire.Thinking, Tokens: int(cached), Cached: int(cached)}
	}
	if c.Branch.CheckpointEdited() {
		job.Edit = c.Branch.Checkpoint.Summary
	}
	if c.Setup.ForgetsThinking {
		return c.quote(&job, input, output, Rethinks)
	}
	return c.quote(&job, input, output, "")
}

// Method says how a job's next request is written.
func (c *Context) Method(job summary.Job, piWaits bool) summary.Method {
	b, from, unfit := c.Branch, job.Done.Index, FromCache
	_, prices, window := c.writer(&job)
	m := summary.Method{Window: window, Cut: b.Outline.CutOf(job.Coverage), Seen: held(b, job.Kept)}
	input := b.Scaled(job.Previous(&b.Outline) + b.Outline.Input(from, m.Cut))
	if m.Seen == 0 {
		job.Kept = nil
	} else if m.Seen < m.Cut {
		// The newest exchange is in no request yet. It can stay in the context, unless it is large or Pi has chosen the cut.
		earlier := b.Outline.Whole(m.Seen)
		left := b.Weight(earlier, m.Cut)
		if m.Cut = earlier; piWaits || left > c.Setup.Keep(c.Run.Window)*2/3 || left >= b.Weight(from, earlier) {
			unfit = Behind
		}
	}
	// While the user reads, a local server has the time, and its cache stays fit for their next prompt.
	if c.Setup.ForgetsThinking && longRun(&b.Outline, m.Seen) && (c.Run.Running || !c.Setup.FreeCache()) {
		unfit = Rethinks
	}
	m.Reason, _ = c.quote(&job, input, expectedOutput(b), unfit)
	if m.InputRate = prices.at(int(min(input, window))).Input / 1e6; job.Kept != nil {
		m.CachedCost = prices.Summary(tokens.Counted(job.Kept.Tokens), 0, 0)
	}
	return m
}

// longRun says that a request up to seen misses the cache once the thinking since its prompt is dropped. The provider
// looks for the prompt's entry only 20 blocks back, and all that follows is charged in full.
func longRun(outline *branch.Outline, seen int) bool {
	const reach = 10 // entries
	prompt := outline.TurnStart(max(seen-1, 0)) + 1
	return seen-prompt > reach || outline.Tokens(prompt, seen)*5 > outline.System+outline.Summary+outline.Tokens(0, seen)
}

// held is the cut after a kept request's last message. It is 0 if that is from another branch, or has been compacted, edited or trimmed.
func held(b *branch.State, kept *protocol.KeptRequest) int {
	if kept == nil || b.DoomMessage != "" {
		return 0
	}
	outline := &b.Outline
	cut := outline.Index(kept.Leaf) + 1
	if cut == 0 || outline.Index(outline.Base) >= cut || outline.Index(outline.Cover(cut).Edit) >= cut {
		return 0
	}
	for cut > 0 && outline.NextMessage(cut-1) != cut-1 {
		cut--
	}
	return cut
}
