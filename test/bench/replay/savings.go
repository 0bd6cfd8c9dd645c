package replay

import (
	"math"
	"regexp"
	"strconv"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/test/pi"
)

var estimateRow = regexp.MustCompile(`(?m)^(?:Estimates)? +(plain Pi|\w+) +\$([\d.]+) `)

// assumedBySavings says that a replay goes as /auto-compact savings takes every conversation to go.
func (s Setup) assumedBySavings() bool {
	return s.Reread == int(price.Reread) && s.SummaryTokens == int(price.UsualSummary) && s.SummaryGrowth+s.SummaryThinking == 0 && !s.LadderReady
}

// askSavings reads the dollars that /auto-compact savings shows for each strategy.
func askSavings(agent *pi.Pi) map[Strategy]float64 {
	estimates := map[Strategy]float64{}
	for _, row := range estimateRow.FindAllStringSubmatch(agent.Slash("/auto-compact savings").Text, -1) {
		estimates[Strategy(row[1])], _ = strconv.ParseFloat(row[2], 64) // estimateRow has checked it
	}
	return estimates
}

// WorstEstimate is the estimate of r's cost that is furthest off, of those made at the end of each result's conversation.
func WorstEstimate(r Result, results []Result) (dollars float64, found bool) {
	for _, other := range results {
		if estimate, made := other.estimates[r.Strategy]; made && (!found || math.Abs(estimate-r.Shown) > math.Abs(dollars-r.Shown)) {
			dollars, found = estimate, true
		}
	}
	return dollars, found
}
