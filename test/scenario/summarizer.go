package scenario

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// summaryTokens is the size of a summary, unless a scenario says otherwise.
const summaryTokens = 1000

// request is the newest summary request.
type request struct {
	id int
	// open says that it has been neither answered nor cancelled, and unprepared that it came before any of the conversation's.
	open, unprepared bool
	// resent is the conversation's request that it repeats.
	resent *fakepi.Request
}

func (p *Pi) beginSummary(action protocol.Summarize) {
	require.False(p.tb, p.request.open, "a second summary began beside the first")
	p.request = request{id: action.ID, open: true, unprepared: !p.requested && !p.Running}
	if action.FromCache != "" {
		require.Equal(p.tb, p.Link.Kept.Leaf, action.FromCache, "only the last request is kept")
		p.request.resent = p.Link.Kept
	}
}

// summary ends a request, well unless an outcome is given: blank, refusal,
// hollow, length, timeout, overflow, error or unauthorized. Its flags are id=N for
// an earlier request, tokens=N, verdict=WORD, read=N and sent=N for the input's size
// as the provider and as Pi count it, and miss for a request that the cache did not hold.
func (p *Pi) summary(args arguments) {
	require.True(p.tb, p.request.open || args.value("id") != "", "no summary request is open")
	id := args.numberOr("id", p.request.id)
	p.request.open = p.request.open && id != p.request.id
	outcome := protocol.Summarized{
		ID: id, Text: fakepi.Summary(fmt.Sprintf("#%d", id), args.numberOr("tokens", summaryTokens)),
		Stop: protocol.StopDone, Usage: &protocol.Usage{Cost: protocol.Cost{Total: fakepi.SummaryCost}},
	}
	outcome.Usage.Input, outcome.Sent = float64(args.numberOr("read", 0)), args.numberOr("sent", 0)
	if kept := p.request.resent; kept != nil && !args.has("miss") {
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
		outcome = protocol.Summarized{ID: id, Error: "401 Unauthorized", Unprepared: p.request.unprepared}
	case args.has("length"):
		outcome.Stop = protocol.StopLength
	case args.has("timeout"):
		outcome = protocol.Summarized{ID: id, Stop: protocol.StopAborted, TimedOut: true}
	case args.has("overflow"):
		outcome = protocol.Summarized{ID: id, Error: "prompt is too long", Overflow: true}
	case args.has("error"):
		outcome = protocol.Summarized{ID: id, Error: "500 Internal Server Error"}
	}
	p.Summarized(outcome)
}
