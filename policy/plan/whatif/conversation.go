// Package whatif plays a conversation again from its sizes alone, to see what it would have cost
// with compactions at other times. A [Conversation] stands for Pi and the provider.
// [Conversation.Play] asks the plan for the times, and the benchmark's hindsight tries them all.
package whatif

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/work/summary"
)

// Terms are the model and the settings that a conversation is played with.
type Terms struct {
	Setup  config.Setup
	Window tokens.Count
	// Summary is the length of each summary, and Reread what the model reads again after each compaction.
	Summary, Reread tokens.Count
	// Thinking is the output that a summary costs besides.
	Thinking tokens.Count
}

// Usual are the terms that economy expects too.
func Usual(setup config.Setup, window tokens.Count) Terms {
	return Terms{Setup: setup, Window: window, Summary: price.UsualSummary, Reread: price.Reread}
}

// Priced says that the model has prices.
func (t *Terms) Priced() bool { return price.List(t.Setup.Prices).Known() }

// Estimate is how a conversation goes under a strategy.
type Estimate struct {
	Strategy    config.Strategy
	Dollars     float64
	Compactions int
	// Input is the tokens of the agent's requests, and Uncached those of them that the cache lacked.
	Input, Uncached tokens.Count
}

// Count adds one of the agent's requests to the tokens.
func (e *Estimate) Count(b protocol.Billed) {
	e.Input, e.Uncached = e.Input+tokens.Count(b.Input+b.CacheWrite+b.CacheRead), e.Uncached+tokens.Count(b.Input+b.CacheWrite)
}

// Conversation is a context, and what it has cost. A copy goes its own way, but only one may Play.
// Each turn begins with Grow and ends with Send. Between them comes its Pause, and any summary or compaction.
type Conversation struct {
	Estimate
	terms *Terms
	// situation is for asking the plan. Its branch shows only that there is a cache and something to cut, and its clock starts at the last request.
	situation    *plan.Situation
	recordBudget tokens.Count
	// byPrice says that the strategy goes by prices, and keptWarm that it has made the last compaction.
	byPrice, keptWarm bool

	turn *Turn
	// The context is system, carried and messages. Carried is the summary and the record.
	system, carried, messages tokens.Count
	// covered is the messages that the newest summary stands for.
	covered tokens.Count
	// sent is the last request's size, or 0 if a compaction has followed. unread has yet to be read again.
	sent, unread tokens.Count
	// expired says that the cache has not outlasted this turn's pause.
	expired bool
	waste   float64
}

// Size is the context's.
func (c *Conversation) Size() tokens.Count { return c.system + c.carried + c.messages }

// Grow adds a turn's messages.
func (c *Conversation) Grow(t *Turn) {
	if c.turn == nil {
		c.system, c.messages = t.Fixed, -t.Fixed
		c.situation.Branch.Outline.System = tokens.Estimate(float64(t.Fixed) / t.Density)
	}
	c.turn, c.messages, c.expired = t, max(c.messages+t.growth, 0), false
}

// Older is how much a summary that keeps a retained window would newly cover.
func (c *Conversation) Older(keep tokens.Count) tokens.Count {
	return max(c.messages-c.covered-c.turn.kept(keep), 0)
}

// input is what Pi's summarizer reads to cover so much more.
func (c *Conversation) input(older tokens.Count) tokens.Count {
	return min(c.carried, c.terms.Summary) + tokens.Count(float64(older)*float64(c.turn.Summarized)/float64(max(c.turn.Added, 1)))
}

// quote is the price of one of our summaries that would cover so much more.
func (c *Conversation) quote(older tokens.Count) float64 {
	cached := c.sent
	if c.turn.noCache || c.expired {
		cached = 0
	}
	_, dollars := c.situation.Context().Forecast(cached, c.input(older), c.terms.Summary+c.terms.Thinking)
	return dollars
}

// Summarize buys one of our summaries. It takes no time.
func (c *Conversation) Summarize(keep tokens.Count) {
	older := c.Older(keep)
	c.Dollars, c.covered = c.Dollars+c.quote(older), c.covered+older
}

// Compact puts the newest summary and the record in the place of what the summary covers.
func (c *Conversation) Compact() {
	c.Compactions++
	c.carried, c.messages = min(c.turn.Said, c.recordBudget)+c.terms.Summary, max(c.messages-c.covered, 0)
	c.sent, c.unread, c.covered, c.waste, c.keptWarm = 0, c.terms.Reread, 0, 0, c.byPrice
	b := c.situation.Branch
	b.Checkpoint, b.Baseline, b.Outline.Base = nil, c.Size(), "compacted"
}

// compactByPi buys two summaries and joins them, since Pi's cut usually falls inside the work on a prompt.
func (c *Conversation) compactByPi() {
	// Pi fills its retained window by its own estimate.
	older := c.Older(tokens.Count(float64(c.terms.Setup.Pi.Keep) * c.turn.Density))
	c.pay(1, protocol.Billed{Input: int(c.input(older)) + summary.PromptTokens, Output: 2 * int(c.terms.Summary+c.terms.Thinking)}, 0)
	c.covered += older
	c.Compact()
	c.carried, c.keptWarm = c.carried+c.terms.Summary, false
}

// Pause lets the time before the turn pass, in which Pi warms the cache so many times.
func (c *Conversation) Pause(refreshes int64) {
	c.pay(refreshes, refresh(c.sent), c.sent)
	c.expired = c.turn.pauseMs-refreshes*c.terms.warmingIntervalMs() > c.terms.Setup.CacheLifetimeMs
}

// Send pays for the turn's request.
func (c *Conversation) Send() {
	t, size := c.turn, c.Size()
	var billed protocol.Billed
	switch {
	case t.noCache:
		billed.Input = int(size)
	case t.missed, c.expired:
		billed = price.Request(size, t.shared)
	case c.sent == 0 && c.Compactions > 0:
		billed = price.Request(size, c.system)
	default:
		billed = price.Request(size, size-t.fresh-max(size-c.sent-t.growth, 0))
	}
	if billed.Output = t.Output; t.WritesAsInput {
		billed = price.Unwritten(billed)
	}
	c.Count(billed)
	c.pay(1, billed, min(size, c.sent))
	if c.sent = size; t.Calls {
		c.messages, c.unread = c.messages+c.unread, 0
	}
}

func (c *Conversation) prices() price.List { return price.List(c.terms.Setup.Prices) }

// pay adds some times a request that carries this many old tokens.
func (c *Conversation) pay(times int64, billed protocol.Billed, old tokens.Count) {
	c.Dollars += float64(times) * c.prices().Of(billed)
	c.waste += float64(times) * c.prices().Waste(billed, old-price.Base(c.system+c.carried, c.terms.Setup.Pi.Keep))
}
