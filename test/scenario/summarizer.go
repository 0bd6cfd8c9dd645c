package scenario

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

func (p *Pi) route(args arguments) {
	p.provider.route = &protocol.ModelFound{Model: args.model(0), Known: true, Authorized: true, Window: args.number(1)}
}

func (p *Pi) setPrices(args arguments) {
	input := float64(args.number(0)) / 100
	p.setup.Prices.Base = protocol.Rates{Input: input, Output: 5 * input, CacheRead: float64(args.number(1)) / 100}
}

func (p *Pi) survey(action protocol.Survey) protocol.Surveyed {
	return protocol.Surveyed{ID: action.ID, Coordination: p.coordination, Route: p.provider.route, Kept: p.link.kept}
}

// keepRequest comes just before a reply is added to the branch.
func (p *Pi) keepRequest(tokens int) {
	leaf := p.session.branch[len(p.session.branch)-1].ID
	p.link.kept = &protocol.KeptRequest{Leaf: leaf, Model: p.setup.Model, Thinking: p.setup.Wire.Thinking, Tokens: tokens}
	if p.provider.caches {
		p.link.kept.Cached = tokens
	}
}

func (p *Pi) beginSummary(action protocol.Summarize) {
	require.False(p.tb, p.link.open, "a second summary began beside the first")
	p.link.request, p.link.open = action.ID, true
	p.link.resent, p.link.unprepared = nil, p.link.kept == nil && !p.running
	if action.FromCache != "" {
		require.Equal(p.tb, p.link.kept.Leaf, action.FromCache, "only the last request is kept")
		p.link.resent = p.link.kept
	}
}

// summary ends a request, well unless an outcome is given: blank, refusal,
// hollow, length, timeout, overflow, error or unauthorized. Its flags are id=N for
// an earlier request, tokens=N, verdict=WORD, read=N and sent=N for the input's size
// as the provider and as Pi count it, and miss for a request that the cache did not hold.
func (p *Pi) summary(args arguments) {
	require.True(p.tb, p.link.open || args.value("id") != "", "no summary request is open")
	id := args.numberOr("id", p.link.request)
	p.link.open = p.link.open && id != p.link.request
	outcome := protocol.Summarized{
		ID: id, Text: summaryText(fmt.Sprintf("#%d", id), args.numberOr("tokens", summaryTokens)),
		Stop: protocol.StopDone, Usage: &protocol.Usage{Cost: protocol.Cost{Total: summaryCost}},
	}
	outcome.Usage.Input, outcome.Sent = float64(args.numberOr("read", 0)), args.numberOr("sent", 0)
	if kept := p.link.resent; kept != nil && !args.has("miss") {
		outcome.Usage.CacheRead = float64(kept.Tokens)
	}
	if verdict := args.value("verdict"); verdict != "" {
		outcome.Text = "<shouldCompact>" + verdict + "</shouldCompact>\n" + outcome.Text
	}
	switch {
	case args.has("blank"):
		outcome.Text = " \n"
	case args.has("refusal"):
		outcome.Text = "I cannot help with that."
	case args.has("hollow"):
		outcome.Text = "## Goal\n## Progress\n## Next Steps"
	case args.has("unauthorized"):
		outcome = protocol.Summarized{ID: id, Error: "401 Unauthorized", Unprepared: p.link.unprepared}
	case args.has("length"):
		outcome.Stop = protocol.StopLength
	case args.has("timeout"):
		outcome = protocol.Summarized{ID: id, Stop: protocol.StopAborted, TimedOut: true}
	case args.has("overflow"):
		outcome = protocol.Summarized{ID: id, Error: "prompt is too long", Overflow: true}
	case args.has("error"):
		outcome = protocol.Summarized{ID: id, Error: "500 Internal Server Error"}
	}
	if outcome.Usage != nil && p.setup.Host.Bills {
		p.appendOther()
	}
	p.send(outcome)
}

// summaryText has Pi's headings, and a name by which the output tells summaries apart.
func summaryText(name string, tokens int) string {
	text := "## Goal\n" + name + "\n## Progress\nok\n## Next Steps\nGo"
	return text + strings.Repeat(".", max(tokens*4-len(text), 1))
}

// nameOf is a summary's name, or all of a text that summaryText did not write.
func nameOf(summary string) string {
	rest, ours := strings.CutPrefix(summary, "## Goal\n")
	if !ours {
		return strconv.Quote(summary)
	}
	name, _, _ := strings.Cut(rest, "\n")
	return name
}

// bill is how the provider counts a request that has just been answered.
func (p *Pi) bill(input, output int) *protocol.Billed {
	billed := &protocol.Billed{At: p.now.UnixMilli(), Input: input, Output: output}
	if p.provider.caches {
		billed.CacheWrite = min(input, callTokens)
		billed.Input, billed.CacheRead = 0, input-billed.CacheWrite
	}
	return billed
}
