package replay

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"pi-compact-ahead/test/provider"
)

// charsPerWord includes the space.
const charsPerWord = 6

var (
	// A summary says how often it was updated, so that the next can be longer.
	updatesNote  = regexp.MustCompile(`\(updated (\d+) times\)`)
	statedLength = regexp.MustCompile(`(?i)(\d[\d,]*(?:\.\d+)?)(k?)[ -](word|token)s?\b`)
)

// summarize keeps nothing, so whatever survives a compaction does so by construction.
func (s Setup) summarize(r provider.Request, filler func(tokens int) string) provider.Reply {
	prompt := r.SummaryPrompt()
	updates := 0
	if note := updatesNote.FindStringSubmatch(prompt.Previous); note != nil {
		updates, _ = strconv.Atoi(note[1]) // digits only
		updates++
	}
	frame := provider.KeepNothing(r).Text + fmt.Sprintf("(updated %d times)", updates)
	if strings.Contains(prompt.Instructions, "<shouldCompact>") {
		frame = fmt.Sprintf("<shouldCompact>%t</shouldCompact>\n%s", s.LadderReady, frame)
	}
	padding := s.SummaryTokens + updates*s.SummaryGrowth
	for _, length := range statedLength.FindAllStringSubmatch(prompt.Instructions, -1) {
		padding = min(padding, int(s.tokensOf(length[1], length[2], length[3])-float64(len(frame)+1)/s.CharsPerToken))
	}
	return provider.Reply{Text: frame + "\n" + filler(padding), Reasoning: filler(s.SummaryThinking)}
}

func (s Setup) tokensOf(number, thousands, unit string) float64 {
	count, _ := strconv.ParseFloat(strings.ReplaceAll(number, ",", ""), 64) // statedLength has checked it
	if thousands != "" {
		count *= 1000
	}
	if strings.EqualFold(unit, "word") {
		return count * charsPerWord / s.CharsPerToken
	}
	return count
}
