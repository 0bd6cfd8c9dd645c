package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/test/provider"
)

func TestSummariesGrowUnlessGivenALength(t *testing.T) {
	t.Parallel()
	growing := Setup{CharsPerToken: 3, SummaryTokens: 1500, SummaryGrowth: 900}
	filler := provider.Start(t, provider.Config{CharsPerToken: 3}).Filler
	for instructions, want := range map[string][]int{
		"Summarize.":                     {1500, 2400, 3300},
		"Use at most 2,500 tokens.":      {1500, 2400, 2500},
		"Keep it under 1000 words.":      {1500, 2000, 2000},
		"Write a 1.2K-token summary.":    {1200, 1200, 1200},
		"Of 90K tokens, keep 600 words.": {1200, 1200, 1200},
	} {
		previous := ""
		for _, tokens := range want {
			text := "<conversation>\nin 5 words\n</conversation>\n\n" + previous + instructions
			summary := growing.summarize(provider.Request{Messages: []provider.Message{{Role: "user", Text: text}}}, filler).Text
			assert.InDelta(t, tokens, len(summary)/3, 80, instructions)
			previous = "<previous-summary>\n" + summary + "\n</previous-summary>\n\n"
		}
	}
}
