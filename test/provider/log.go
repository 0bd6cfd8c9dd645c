package provider

import (
	"fmt"
	"slices"
	"strings"
)

// Log is a list of requests, in order of arrival.
type Log []Request

// Where keeps the requests that match.
func (l Log) Where(match func(Request) bool) Log {
	return slices.DeleteFunc(slices.Clone(l), func(r Request) bool { return !match(r) })
}

// Agent keeps the agent's requests.
func (l Log) Agent() Log { return l.Where(func(r Request) bool { return r.Kind == Agent }) }

// Summaries keeps the requests for summaries.
func (l Log) Summaries() Log { return l.Where(func(r Request) bool { return r.Kind == Summary }) }

// With keeps the requests with that outcome.
func (l Log) With(outcome Outcome) Log {
	return l.Where(func(r Request) bool { return r.Outcome == outcome })
}

// Last is the newest request, or the zero Request.
func (l Log) Last() Request {
	if len(l) == 0 {
		return Request{}
	}
	return l[len(l)-1]
}

// Sizes lists the tokens of each request.
func (l Log) Sizes() []int {
	sizes := make([]int, len(l))
	for i, r := range l {
		sizes[i] = r.Tokens
	}
	return sizes
}

// Usage adds up what was reported.
func (l Log) Usage() (sum Usage) {
	for _, r := range l {
		u := r.Usage
		sum = Usage{sum.Input + u.Input, sum.Output + u.Output, sum.CacheRead + u.CacheRead, sum.CacheWrite + u.CacheWrite}
	}
	return sum
}

// Peak is the size of the largest of the agent's requests that was answered.
func (l Log) Peak() int { return slices.Max(append(l.Agent().With(Answered).Sizes(), 0)) }

// Waits counts the times Pi stood still for summaries. Several in a row are one
// wait. It is exact for summaries that are [Slow]; an instant one can end unnoticed.
func (l Log) Waits() int {
	turns := map[int]bool{}
	for _, r := range l {
		if r.Waited {
			turns[r.Turn] = true
		}
	}
	return len(turns)
}

// Compactions keeps the agent's requests that are the first after a compaction.
func (l Log) Compactions() Log { return l.steps(compactedSince) }

// Rewrites keeps the agent's requests that do not extend the one before,
// although no compaction came between. Each would miss a prompt cache.
func (l Log) Rewrites() Log {
	return l.steps(func(before, r Request) bool { return !r.Extends(before) && !compactedSince(before, r) })
}

func (l Log) steps(match func(before, r Request) bool) Log {
	var matched Log
	agent := l.Agent()
	for i := 1; i < len(agent); i++ {
		if match(agent[i-1], agent[i]) {
			matched = append(matched, agent[i])
		}
	}
	return matched
}

// compactedSince looks for messages that left the context. The summary's text
// cannot tell: two summaries may be equal, and a changed one may be a fault.
func compactedSince(before, r Request) bool {
	if r.Compaction() == "" {
		return false
	}
	was, is := before.retained(), r.retained()
	return len(was) > 0 && (len(is) < len(was) || was[0].JSON != is[0].JSON)
}

func (r Request) retained() []Message {
	return slices.DeleteFunc(slices.Clone(r.Messages), func(m Message) bool { return m.isSystem() || m.IsCompaction() })
}

// String gives one line a request, for failure messages.
func (l Log) String() string {
	var text strings.Builder
	for _, r := range l {
		fmt.Fprintln(&text, r)
	}
	return text.String()
}

// String describes r in one line, for failure messages.
func (r Request) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %d on %s: %d messages, %d tokens, %s %s",
		r.Kind, r.Number, r.Model.ID, len(r.Messages), r.Tokens, r.Outcome, r.Problem))
}

// GoString keeps whole conversations out of testify's output.
func (r Request) GoString() string { return r.String() }
