package summary

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"pi-compact-ahead/policy/base/tokens"
)

// Why a text is not a summary.
var (
	ErrBlank    = errors.New("the summary was blank")
	ErrHeadings = errors.New("the answer lacked the headings of a summary")
	ErrHollow   = errors.New("the summary had headings, but next to nothing under them")
	ErrTooLong  = errors.New("the summary was longer than its input")
)

const (
	// Models drop sections that they have nothing for, but keep the goal, the progress and the next steps.
	minHeadings       = 3
	minFilledSections = 2
	// templateTokens is room for the headings, which can outweigh a very small input.
	templateTokens = 400
)

// Check says why a text is not a summary of inputTokens. It goes by the text's shape, so any language will do.
func Check(text string, inputTokens tokens.Estimate) error {
	switch headings, filled := countSections(text); {
	case strings.TrimSpace(text) == "":
		return ErrBlank
	case headings < minHeadings:
		return ErrHeadings
	case filled < minFilledSections:
		return ErrHollow
	case tokens.Of(text) > inputTokens+templateTokens:
		return ErrTooLong
	}
	return nil
}

// WithoutThinking is an answer without the reasoning that some servers leave at its start.
func WithoutThinking(answer string) string {
	answer = strings.TrimSpace(answer)
	for _, tag := range []string{"think", "thinking", "thought", "reasoning"} {
		opening, closing := "<"+tag+">", "</"+tag+">"
		if strings.HasPrefix(answer, opening) {
			_, after, _ := strings.Cut(answer, closing)
			return WithoutThinking(after)
		}
		// Some chat templates have opened the tag themselves.
		if before, after, _ := strings.Cut(answer, closing+"\n"); !strings.Contains(before, opening) {
			if headings, _ := countSections(after); headings >= minHeadings && strings.HasPrefix(strings.TrimSpace(after), "#") {
				return strings.TrimSpace(after)
			}
		}
	}
	return answer
}

// countSections counts the headings, and those that have something to say under them.
func countSections(text string) (headings, filled int) {
	const fence = "```"
	inCode, awaitsText := false, false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, fence) {
			// Some models put the whole summary in a fence. Other fences hold code, whose comments look like headings.
			inCode = !inCode && (headings > 0 || !slices.Contains([]string{"", "markdown", "md", "text"}, line[len(fence):]))
			continue
		}
		if rest, isHeading := cutHeading(line); isHeading && !inCode {
			headings, awaitsText, line = headings+1, true, rest
		}
		if awaitsText && saysSomething(line) {
			filled, awaitsText = filled+1, false
		}
	}
	return headings, filled
}

// cutHeading returns what follows a heading on its line, as in "**Goal:** Ship it" or "## Goal: Ship it".
func cutHeading(line string) (rest string, found bool) {
	if bold, ok := strings.CutPrefix(line, "**"); ok {
		_, rest, found = strings.Cut(bold, "**")
		return rest, found
	}
	if colon := strings.IndexAny(line, ":："); colon >= 0 {
		rest = line[colon:]
	}
	return rest, strings.HasPrefix(line, "#")
}

// saysSomething is false for a bare bullet, and for the template's "(none)" and "[Current work]".
func saysSomething(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(line, "-*+:： "), "[x]"), "[ ]")
	words := strings.TrimLeft(line, "0123456789.) ")
	for _, pair := range [][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}} {
		if _, after, closed := strings.Cut(words, pair[1]); closed && after == "" && strings.HasPrefix(words, pair[0]) {
			return false
		}
	}
	return strings.ContainsFunc(words, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
