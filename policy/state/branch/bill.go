package branch

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

// Bill lists the requests of a branch that the provider has counted.
type Bill struct {
	// Requests is only ever appended to, so a reader can go on where it stopped.
	Requests []Request
	// Since is the first of them after the last compaction, or the user's change to one.
	Since int
	// Compactions does not count those changes.
	Compactions int
	// Recorded is the dollars that Pi has noted for them.
	Recorded float64

	// next gathers what comes between two requests.
	next Request
}

// Request is one of the agent's requests, or one with which Pi kept the cache warm.
type Request struct {
	protocol.Billed
	Warming bool
	// OpensRun says that Pi was idle before it, and Calls that its reply calls tools.
	OpensRun, Calls bool
	// Compacted says that a compaction has come since the request before, and Revised that this was the user's change to one.
	Compacted, Revised bool
	// WritesAsInput is the [Cache]'s, as of this request.
	WritesAsInput bool
	// Fixed is the part that a compaction cannot remove: tools, system prompt, summary and record.
	Fixed tokens.Count
	// Added is the messages since the request before. Said is the user's part, and Summarized what Pi's summarizer reads of them.
	Added, Said, Summarized tokens.Count
	// Density is the provider's count of the messages for each token that Pi estimates.
	Density float64
}

// Size is the request's input, cached or not.
func (r Request) Size() tokens.Count {
	return tokens.Counted(r.Input) + tokens.Counted(r.CacheRead) + tokens.Counted(r.CacheWrite)
}

// addToBill comes after the rest of the state has taken the entry in. Rebased says that it has given the model
// another context, and stale that a reply may be to the one before.
func (s *State) addToBill(entry protocol.Entry, rebased, stale bool) {
	b := &s.Bill
	switch {
	case rebased:
		b.Since, b.next.Compacted, b.next.Revised = len(b.Requests), true, entry.Kind != protocol.EntryCompaction
		if !b.next.Revised {
			b.Compactions++
		}
	case entry.Billed == nil:
	case entry.Kind == protocol.EntryWarming:
		b.add(Request{Billed: *entry.Billed, Warming: true}, entry.Cost)
	default:
		r := b.next
		r.Billed, r.Calls, r.Density = *entry.Billed, entry.Stop == protocol.StopToolUse, s.density
		r.WritesAsInput = s.Cache.WritesAsInput
		messages := s.dense(s.Outline.messages - tokens.Estimated(entry.Tokens))
		r.Fixed = min(max(r.Size()-messages, (s.Outline.System+s.Outline.Summary).AsCount()), r.Size())
		b.add(r, entry.Cost)
		b.next = Request{Compacted: stale, Revised: stale}
	}

	if n := s.Outline.nodes[s.Outline.Len()-1]; n.isMessage() {
		b.next.Added += s.dense(n.tokens)
		b.next.Summarized += s.dense(n.input())
		if n.kind == protocol.EntryUser {
			b.next.Said += s.dense(n.tokens)
			b.next.OpensRun = s.LastStop != protocol.StopToolUse
		}
	}
}

func (b *Bill) add(r Request, recorded float64) {
	for _, count := range []*int{&r.Input, &r.Output, &r.CacheRead, &r.CacheWrite} {
		*count = int(tokens.Counted(*count))
	}
	b.Requests, b.Recorded = append(b.Requests, r), b.Recorded+recorded
}

func (g *Gauge) dense(estimate tokens.Estimate) tokens.Count {
	return tokens.Count(float64(estimate) * g.density)
}
