package report

import (
	"fmt"
	"strings"

	"pi-compact-ahead/test/bench/price"
	"pi-compact-ahead/test/bench/replay"
	"pi-compact-ahead/test/console"
)

// Assumptions says what the figures of a replay rest on.
func Assumptions(s replay.Setup) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Scripted model in place of %s: %s window, %g characters a token\n", s.Model.Name, console.Thousands(s.Model.Window), s.CharsPerToken)
	fmt.Fprintf(&text, "A million tokens: %s\n", rates(s.Model.Prices.Rates))
	for _, tier := range s.Model.Prices.Tiers {
		fmt.Fprintf(&text, "  above %s: %s\n", console.Thousands(tier.Above), rates(tier.Rates))
	}
	fmt.Fprintf(&text, "A summary: %s, %s and %d of thinking, %d more at each update\n",
		Count(s.SummaryTurns, "turn"), Count(s.SummaryTokens, "token"), s.SummaryThinking, s.SummaryGrowth)
	fmt.Fprintf(&text, "Read again after a compaction: %s\n", Count(s.Reread, "token"))
	if s.Keep > 0 {
		fmt.Fprintf(&text, "Pi's keepRecentTokens: %s\n", console.Thousands(s.Keep))
	}
	fmt.Fprintf(&text, "Pauses: %s\n", pauses(s))
	return text.String()
}

func rates(r price.Rates) string {
	return fmt.Sprintf("$%g in, $%g out, $%g read, $%g write", r.Input, r.Output, r.CacheRead, r.CacheWrite)
}

func pauses(s replay.Setup) string {
	if !s.Pauses {
		return "none"
	}
	warming := "Pi's warming is on"
	if s.NoWarming {
		warming = "Pi's warming is off"
	} else if !s.Model.StatesLifetime {
		warming = "Pi does not warm this model's"
	}
	return fmt.Sprintf("as recorded. The cache lasts %g min, and %s.", s.Model.CacheLifetime.Minutes(), warming)
}
