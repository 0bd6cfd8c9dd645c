package replay

import (
	"slices"
	"unicode/utf8"

	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/provider"
)

// How Pi counts in estimateTokens, and what its summarizer is shown of a tool result.
const (
	estimatedCharsPerToken = 4
	estimatedImageTokens   = 1200
	serializedResultChars  = 2000
)

// Hindsight is the cheapest timing for the conversation that results played, plain Pi's first.
// It takes the smallest summary and record that they show, so that only timing sets it apart.
func Hindsight(results []Result, setup Setup) hindsight.Timing {
	c := results[0].uncompacted
	c.Model, c.Warming, c.Reread, c.Summary = setup.Model, !setup.NoWarming, setup.Reread, setup.SummaryTokens
	c.Keep = setup.Keep
	c.Requests = slices.Clone(c.Requests)
	var records [][]recordSize
	for _, r := range results {
		c.Summary = slices.Min(append([]int{c.Summary}, r.summarySizes...))
		if r.Strategy != Plain && len(r.records) > 0 {
			records = append(records, r.records)
		}
	}
	for i := range c.Requests {
		for n, sizes := range records {
			if size := recordAt(sizes, i); n == 0 || size < c.Requests[i].Record {
				c.Requests[i].Record = size
			}
		}
	}
	return hindsight.Best(c)
}

// recordSize is what a compaction put beside its summary, as first seen in a request.
type recordSize struct{ request, tokens int }

// recordAt lets the record grow evenly from one compaction to the next, and not after the last.
func recordAt(sizes []recordSize, request int) int {
	var before recordSize
	for _, next := range sizes {
		if request <= next.request {
			return before.tokens + (next.tokens-before.tokens)*(request-before.request)/max(1, next.request-before.request)
		}
		before = next
	}
	return before.tokens
}

func (r *Result) measureCompactions(log provider.Log) {
	compactions, requests := log.Compactions(), 0
	for _, request := range log {
		switch request.Kind {
		case provider.Summary:
			r.summarySizes = append(r.summarySizes, request.Output)
		case provider.Agent:
			if len(compactions) > 0 && compactions[0].Index == request.Index {
				compactions = compactions[1:]
				message := request.Messages[slices.IndexFunc(request.Messages, provider.Message.IsCompaction)]
				r.records = append(r.records, recordSize{requests, max(0, message.Tokens-slices.Max(append([]int{0}, r.summarySizes...)))})
			}
			requests++
		}
	}
}

// uncompacted puts the whole conversation together again from the agent's requests.
func uncompacted(requests provider.Log, played map[int]turn, charsPerToken float64) hindsight.Conversation {
	var c hindsight.Conversation
	var previous provider.Request
	for i, r := range requests {
		if i == 0 {
			c.Head = r.Tokens
		}
		for _, m := range added(previous, r) {
			if c.Messages = append(c.Messages, counted(m, charsPerToken)); i == 0 {
				c.Head -= m.Tokens
			}
		}
		turn := played[r.Index]
		c.Requests = append(c.Requests, hindsight.Request{
			Messages: len(c.Messages), Output: billed(r).Output, Pause: turn.pause, Idle: turn.opensRun,
			Calls: len(r.Reply.Calls) > 0, Failed: r.Reply.Status != 0,
		})
		previous = r
	}
	return c
}

// added is the recorded messages that r has and previous did not.
func added(previous, r provider.Request) []provider.Message {
	start := len(previous.Messages)
	if !r.Extends(previous) {
		for start = len(r.Messages); start > 0 && r.Messages[start-1].JSON != previous.Last().JSON; {
			start--
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Messages[start:]), func(m provider.Message) bool {
		return m.Role == "system" || m.Role == "developer" || m.IsCompaction() || isReread(m.CallID)
	})
}

func counted(m provider.Message, charsPerToken float64) hindsight.Message {
	chars := utf8.RuneCountInString(m.Text)
	for _, call := range m.Calls {
		chars += utf8.RuneCountInString(call.Name + call.Arguments)
	}
	serialized := chars
	if m.Role == "tool" {
		serialized = min(chars, serializedResultChars)
	}
	chars += utf8.RuneCountInString(m.Reasoning)
	return hindsight.Message{
		Tokens:     m.Tokens,
		Estimate:   (chars+estimatedCharsPerToken-1)/estimatedCharsPerToken + m.Images*estimatedImageTokens,
		Serialized: int(float64(serialized) / charsPerToken),
		ToolResult: m.Role == "tool",
	}
}
