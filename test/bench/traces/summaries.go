package traces

import (
	"fmt"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/fakepi"
)

// summarizerPrompt is the instructions of Pi's summarizer, and resultChars what it is shown of a tool result.
const summarizerPrompt, resultChars = 500, 2000

// pending is a summary of ours that lands after so many of the agent's requests, or at a time.
type pending struct {
	outcome protocol.Summarized
	turns   int
	landsAt int64
}

func (p *player) summarize(action protocol.Summarize) {
	paid := price.Tokens{Input: int(float64(len(action.Instructions)) / p.setup.CharsPerToken)}
	if action.FromCache != "" {
		paid.Read = min(p.readable(), p.Link.Kept.Tokens)
		paid.Input, p.CachedAt = paid.Input+p.Link.Kept.Tokens-paid.Read, p.Now
	} else {
		read := p.serialized(p.Branch[p.Find(action.First).Depth : p.Find(action.Last).Depth+1])
		if part := action.Slice; part != nil {
			read = read * (part.To - part.From) / part.Of
		}
		if paid.Input += summarizerPrompt + read; action.Previous != "" || action.Base != "" {
			paid.Input += p.setup.SummaryTokens
		}
	}
	text := fakepi.Summary("ours", p.estimate(p.setup.SummaryTokens))
	if strings.Contains(action.Instructions, "<shouldCompact>") {
		text = fmt.Sprintf("<shouldCompact>%t</shouldCompact>\n%s", p.setup.LadderReady, text)
	}
	// The real Pi sends the request of this turn before ours, so that one does not count.
	p.writing = &pending{
		outcome: protocol.Summarized{ID: action.ID, Text: text, Stop: protocol.StopDone, Usage: p.buy(paid)},
		turns:   p.setup.SummaryTurns + 1, landsAt: p.Now + replay.SummaryTime.Milliseconds(),
	}
}

// buy pays for a summary of this input.
func (p *player) buy(paid price.Tokens) *protocol.Usage {
	paid.Output = p.setup.SummaryTokens + p.setup.SummaryThinking
	dollars := p.setup.Model.Prices.Of(paid).Total()
	p.Cost.Summaries += dollars
	return &protocol.Usage{Input: float64(paid.Input), CacheRead: float64(paid.Read), Output: float64(paid.Output), Cost: protocol.Cost{Total: dollars}}
}

// serialized is what Pi's summarizer reads of some entries.
func (p *player) serialized(entries []*fakepi.Entry) (tokens int) {
	for _, e := range entries {
		if e.Kind == protocol.EntryToolResult {
			tokens += min(p.counts[e], int(resultChars/p.setup.CharsPerToken))
		} else {
			tokens += p.counts[e]
		}
	}
	return tokens
}

func (p *player) land() {
	outcome := p.writing.outcome
	p.writing = nil
	p.Summarized(outcome)
}

func (p *player) cancel() {
	outcome := p.writing.outcome
	outcome.Text, outcome.Stop = "", protocol.StopAborted
	p.writing, p.cancelled = nil, append(p.cancelled, outcome)
}

func (p *player) compactIfOver(tokens int) {
	if p.ShouldCompact(tokens) {
		p.compact(&fakepi.Compaction{Reason: protocol.ReasonThreshold})
	}
}

func (p *player) compact(c *fakepi.Compaction) {
	failure := p.BeginCompaction(c)
	if failure == "" {
		waited, over := c.Held(), false
		for c.Held() {
			p.land()
		}
		p.Weigh(c)
		p.Awaited()
		if failure, over = p.TakeAnswer(c); !over {
			p.summarizeByItself(c.Cut)
		}
		if waited || !over {
			p.Waits++
		}
	}
	p.EndCompaction(c, failure)
}

// summarizeByItself is Pi's compaction. Where the cut splits the work on a prompt, it joins two summaries.
func (p *player) summarizeByItself(cut *fakepi.Entry) {
	kept := cut.Depth
	for !p.Branch[kept].IsMessage() {
		kept++
	}
	prompt := kept
	for prompt > p.Start() && p.Branch[prompt].Kind != protocol.EntryUser {
		prompt--
	}
	if p.Branch[prompt].Kind != protocol.EntryUser {
		prompt = kept
	}
	written := 0
	for _, input := range []int{p.summary + p.serialized(p.Branch[p.Start():prompt]), p.serialized(p.Branch[prompt:kept])} {
		if input > 0 {
			p.buy(price.Tokens{Input: summarizerPrompt + input})
			written += p.setup.SummaryTokens
		}
	}
	p.summary = written
	p.AppendForeign(cut, false)
}
