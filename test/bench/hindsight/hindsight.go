// Package hindsight finds the least that a conversation could have cost, had
// each compaction been timed by someone who knew all that was to come.
package hindsight

import (
	"cmp"
	"math"
	"slices"
	"time"

	"pi-compact-ahead/test/bench/price"
)

// Conversation is a conversation without compactions, and the terms on which it may have some.
type Conversation struct {
	// Head is the tokens of the tools and the system prompt.
	Head     int
	Messages []Message
	Requests []Request

	Model   price.Model
	Warming bool // Pi's cache warming is on.
	Summary int  // the tokens of any summary
	Reread  int  // the tokens read again after each compaction
	Keep    int  // Pi's keepRecentTokens, or 0 for its default
}

// Message is one message, as three parties count it.
type Message struct {
	Tokens     int // by the provider
	Estimate   int // by Pi
	Serialized int // in the input of Pi's summarizer
	// ToolResult says that the retained window cannot begin here.
	ToolResult bool
}

// Request is one of the agent's requests.
type Request struct {
	Messages int // how many it holds
	Output   int
	// Pause is the time since the request before. Idle says that no run was active meanwhile.
	Pause time.Duration
	Idle  bool
	// Calls says that the reply calls tools, and so can read again. Failed says that there is none.
	Calls, Failed bool
	// Record is the tokens that a compaction just before this request adds to its summary.
	Record int
}

// Timing is a choice of compactions, and its cost.
type Timing struct {
	Dollars float64
	// Before lists the requests that are the first after a compaction.
	Before []int
}

// retainedWindow is the default of Pi's keepRecentTokens.
const retainedWindow = 20_000

// Best is the cheapest timing. It costs +Inf if none fits the window.
//
// What follows a compaction does not depend on how it was reached, so the
// cheapest way to each is the cheapest way to an earlier one plus the stretch between.
func Best(c Conversation) Timing {
	p := newPlanner(c)
	// The last place stands for the end of the conversation.
	best := slices.Repeat([]Timing{{Dollars: math.Inf(1)}}, len(c.Requests)+1)
	best[0].Dollars = 0
	for from := range c.Requests {
		p.stretches(from, func(to int, dollars float64) {
			if dollars += best[from].Dollars; dollars < best[to].Dollars {
				best[to] = Timing{Dollars: dollars, Before: best[from].Before}
				if to < len(c.Requests) {
					best[to].Before = append(slices.Clip(best[from].Before), to)
				}
			}
		})
	}
	return best[len(c.Requests)]
}

type planner struct {
	Conversation
	// tokens and serialized are sums over the messages before each index.
	tokens, serialized []int
	// cuts has the first message that a compaction before each request keeps.
	cuts []int
}

func newPlanner(c Conversation) planner {
	p := planner{Conversation: c, tokens: []int{0}, serialized: []int{0}}
	for i, m := range c.Messages {
		p.tokens, p.serialized = append(p.tokens, p.tokens[i]+m.Tokens), append(p.serialized, p.serialized[i]+m.Serialized)
	}
	for _, r := range c.Requests {
		p.cuts = append(p.cuts, cut(c.Messages[:r.Messages], cmp.Or(c.Keep, retainedWindow)))
	}
	return p
}

// cut follows Pi's findCutPoint. Pi fills the retained window by its estimate and the
// extension by the provider's count, so the count that keeps less is taken.
func cut(messages []Message, keep int) int {
	first, kept := 0, 0
	for i, m := range slices.Backward(messages) {
		if !m.ToolResult {
			first = i
		}
		if kept += max(m.Estimate, m.Tokens); kept >= keep && first > 0 {
			return first
		}
	}
	return 0
}

// stretches prices the requests from a compaction, or from the start, up to each
// later compaction, with its summary, and up to the end.
func (p planner) stretches(from int, offer func(to int, dollars float64)) {
	// shift turns the tokens of a request's messages into the size of its context.
	shift, cached, unread, previous, kept := p.Head, 0, 0, 0, 0
	if from > 0 {
		kept, previous = p.cuts[from], p.Summary
		shift += p.Summary + p.Requests[from].Record - p.tokens[kept]
		cached, unread = p.Head, p.Reread
	}
	var sizes []int
	dollars, asked := 0.0, from
	for i := from; i < len(p.Requests); i++ {
		r := p.Requests[i]
		size := shift + p.tokens[r.Messages]
		if size > p.Model.Window {
			return
		}
		sizes = append(sizes, size)
		if i == from {
			dollars += p.send(size, cached, r.Output)
		} else {
			dollars += p.sendAfterPause(i, size, cached, from > 0)
		}
		if cached = size; r.Calls {
			shift, unread = shift+unread, 0
		}

		if i+1 == len(p.Requests) {
			offer(i+1, dollars)
		} else if cut := p.cuts[i+1]; cut > kept {
			// The first request that holds all before the cut is the cheapest to send again.
			for asked < i && p.Requests[asked].Messages < cut {
				asked++
			}
			uncached := max(0, p.tokens[cut]-p.tokens[p.Requests[asked].Messages])
			fromCache := price.Tokens{Read: sizes[asked-from], Input: uncached, Output: p.Summary}
			byPi := price.Tokens{Input: previous + p.serialized[cut] - p.serialized[kept], Output: p.Summary}
			offer(i+1, dollars+min(p.Model.Prices.Of(fromCache).Total(), p.Model.Prices.Of(byPi).Total()))
		}
	}
}

func (p planner) send(size, cached, output int) float64 {
	return p.Model.Prices.Of(p.Model.Prices.Request(size, cached, output)).Total()
}

// sendAfterPause prices a request, with the warming before it where Pi would do that and it pays.
func (p planner) sendAfterPause(i, size, cached int, compacted bool) float64 {
	r := p.Requests[i]
	warm := p.send(size, cached, r.Output)
	if r.Pause <= p.Model.CacheLifetime {
		return warm
	}
	cold := p.send(size, 0, r.Output)
	if !p.Warming || p.Requests[i-1].Failed {
		return cold
	}
	return min(cold, warm+keepWarm(p.Model, cached, r, compacted))
}
