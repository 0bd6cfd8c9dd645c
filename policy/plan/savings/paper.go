package savings

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
)

const (
	// SummaryTokens is the length that each summary is taken to have.
	SummaryTokens tokens.Count = 1500
	// promptTokens asks for a summary.
	promptTokens = 400
	// piRequests is how many summaries Pi joins, since its cut usually falls inside the work on a prompt.
	piRequests = 2
)

// paper plays a conversation's turns as they would have gone under one strategy.
// It has only sizes, and takes the strategy's limits from package plan.
type paper struct {
	Estimate
	situation plan.Situation
	prices    price.List

	// The context is system, carried and messages. Carried is the summary and the record.
	system, carried, messages tokens.Count
	tail                      tail
	// sent is the last request's size, or 0 if a compaction has followed. unread has yet to be read again.
	sent, unread tokens.Count
	// prepared counts the summaries since the last compaction, and covered is the messages that the newest stands for.
	prepared int
	covered  tokens.Count
	waste    float64
	// said, added and summarized are sums over all turns.
	said, added, summarized tokens.Count
}

// newPaper takes [PlainPi] too.
func newPaper(terms Terms, strategy config.Strategy) *paper {
	terms.Setup.Settings.Strategy = strategy
	return &paper{
		Estimate: Estimate{Strategy: strategy}, prices: price.List(terms.Setup.Prices),
		situation: plan.Situation{Setup: terms.Setup, Branch: branch.New().State, Run: run.Status{Window: terms.Window, SizeKnown: true}},
	}
}

func (p *paper) size() tokens.Count { return p.system + p.carried + p.messages }

func (p *paper) play(t turn) {
	if p.size() == 0 {
		p.system, t.growth = t.Fixed, t.growth-t.Fixed
	}
	if t.cache == noCache {
		t.gapMs = 0
	}
	p.messages = max(p.messages+t.growth, 0)
	p.tail.add(p.size() - max(p.sent, p.system))
	p.said, p.added, p.summarized = p.said+t.Said, p.added+t.Added, p.summarized+t.Summarized

	limits := p.limits(t)
	due := p.isDue(&limits, t)
	warm := t.cache == held || t.cache == paused
	if !due {
		due, warm = p.pause(&limits, t)
	}
	switch {
	case due:
		p.compact(&limits, t, warm)
	case p.Strategy != PlainPi:
		p.prepare(&limits, t, warm)
	}
	p.send(t, warm)
}

func (p *paper) limits(t turn) plan.Limits {
	s := &p.situation
	base := price.Base(p.system+p.carried, s.Setup.Pi.Keep)
	s.Run.Size = p.size()
	s.Balance = price.Balance{
		Base: base, Waste: p.waste, Rewrite: p.prices.Rewrite(base, p.system, t.cache != noCache),
		Summary: p.quote(s.Setup.Pi.Keep, t.cache != noCache),
	}
	return plan.LimitsOf(s)
}

func (p *paper) isDue(l *plan.Limits, t turn) bool {
	switch size := p.size(); {
	case p.messages < l.Keep+plan.WorthSummary:
		return false
	case size > l.Trigger:
		return true
	case p.Strategy == PlainPi || l.OutOfReach:
		return false
	case l.PiSummarizes:
		return t.OpensRun && size > l.Threshold
	default:
		return size > l.Commit
	}
}

// prepare pays for the summaries that the context has become large enough for.
func (p *paper) prepare(l *plan.Limits, t turn, warm bool) {
	switch size := p.size(); {
	case l.PiSummarizes || l.OutOfReach || p.messages < plan.WorthSummary:
	case l.Passes != nil:
		if p.prepared < len(l.Passes)-1 && size >= l.Passes[p.prepared] {
			p.summarize(l.Keep, t.cache != noCache)
		}
	case p.prepared == 0 && size >= l.Start:
		soonest := l.Commit
		if l.Economy != nil && l.Economy.Priced {
			soonest = l.Economy.Soonest()
		}
		p.summarize(max(l.Keep-max(soonest-size, 0), 0), warm)
	}
}

func (p *paper) summarize(keep tokens.Count, warm bool) {
	keep = p.tail.kept(keep)
	p.Dollars += p.quote(keep, warm)
	p.prepared, p.covered = p.prepared+1, max(p.messages-keep, 0)
}

// quote is the price of a summary by the cheaper of the two ways.
func (p *paper) quote(keep tokens.Count, warm bool) float64 {
	setup := &p.situation.Setup
	byPi := protocol.Billed{Input: p.summarizerInput(keep), Output: int(SummaryTokens)}
	if setup.SummaryModel() != setup.Model {
		return setup.Summarizer.Prices.Dollars(byPi)
	}
	if !warm || !setup.Settings.ReuseCache {
		return p.prices.Of(byPi)
	}
	return min(p.prices.Of(byPi), p.prices.Of(protocol.Billed{CacheRead: int(p.sent), Input: promptTokens, Output: int(SummaryTokens)}))
}

func (p *paper) summarizerInput(keep tokens.Count) int {
	read := float64(p.summarized) / float64(max(p.added, 1))
	return promptTokens + int(min(p.carried, SummaryTokens)) + int(float64(max(p.messages-p.covered-keep, 0))*read)
}

func (p *paper) compact(l *plan.Limits, t turn, warm bool) {
	p.carried = min(p.said, l.RecordBudget) + SummaryTokens
	switch {
	case p.Strategy == PlainPi || l.PiSummarizes || l.OutOfReach:
		// Pi fills its retained window by its own estimate.
		keep := p.tail.kept(tokens.Count(float64(l.Keep) * t.Density))
		p.Dollars += p.prices.Of(protocol.Billed{Input: p.summarizerInput(keep), Output: piRequests * int(SummaryTokens)})
		p.covered, p.carried = max(p.messages-keep, 0), p.carried+(piRequests-1)*SummaryTokens
		if p.Strategy == PlainPi {
			p.carried = piRequests * SummaryTokens
		}
	case p.prepared == 0 || l.Passes != nil:
		p.summarize(l.Keep, warm)
	}
	p.Compactions++
	p.messages = max(p.messages-p.covered, 0)
	p.sent, p.unread, p.prepared, p.covered, p.waste = 0, price.Reread, 0, 0, 0
	p.situation.Branch.Baseline, p.situation.Branch.Outline.Base = p.size(), "paper"
}

func (p *paper) send(t turn, warm bool) {
	size := p.size()
	var cached tokens.Count
	switch {
	case t.cache == lost || t.cache == noCache:
		cached = tokens.Counted(t.CacheRead)
	case !warm:
	case p.sent == 0 && p.Compactions > 0:
		cached = p.system
	default:
		cached = size - t.fresh - max(size-p.sent-t.growth, 0)
	}
	billed := price.Request(size, cached)
	if t.cache == noCache {
		billed = protocol.Billed{Input: int(size)}
	}
	billed.Output = t.Output
	p.pay(1, billed, min(size, p.sent))
	if p.sent = size; t.Calls {
		p.messages, p.unread = p.messages+p.unread, 0
	}
}

// pay adds some times a request that carries this many old tokens.
func (p *paper) pay(times float64, billed protocol.Billed, old tokens.Count) {
	p.Dollars += times * p.prices.Of(billed)
	p.waste += times * p.prices.Waste(billed, old-price.Base(p.system+p.carried, p.situation.Setup.Pi.Keep))
}
