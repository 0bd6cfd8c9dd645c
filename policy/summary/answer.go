package summary

import (
	"errors"
	"slices"
	"strings"

	"pi-compact-ahead/policy/tokens"
)

// AskVerdict is the instruction for the ladder's second pass.
const AskVerdict = "Before the summary, decide whether this is a good moment to replace the conversation with it: " +
	"it is when a piece of work has just been finished, and is not while details of recent steps are still needed. " +
	"Begin your answer with exactly <shouldCompact>true</shouldCompact> or <shouldCompact>false</shouldCompact>, " +
	"then give the summary in the format above."

// Why a text is not a summary.
var (
	ErrBlank    = errors.New("the summary was blank")
	ErrHeadings = errors.New("the answer lacked the headings of a summary")
	ErrTooLong  = errors.New("the summary was longer than its input")
)

// Models drop Pi's other sections when they have nothing to put there.
var requiredHeadings = []string{"goal", "progress", "next steps"}

// templateTokens is room for the headings, which can outweigh a very small input.
const templateTokens = 400

// Answer is an accepted summary.
type Answer struct {
	Text string
	// Ready is the model's verdict, if it gave one.
	Ready bool
}

// Read checks what the summarizer made of inputTokens, and takes any verdict out of it.
func Read(text string, inputTokens tokens.Estimate) (Answer, error) {
	answer := cutVerdicts(text)
	switch {
	case answer.Text == "":
		return Answer{}, ErrBlank
	case !hasHeadings(answer.Text):
		return Answer{}, ErrHeadings
	case tokens.Of(answer.Text) > inputTokens+templateTokens:
		return Answer{}, ErrTooLong
	}
	return answer, nil
}

func hasHeadings(text string) bool {
	missing := slices.Clone(requiredHeadings)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if title := strings.TrimLeft(line, "#* "); title != line {
			title = strings.ToLower(title)
			missing = slices.DeleteFunc(missing, func(heading string) bool { return strings.HasPrefix(title, heading) })
		}
	}
	return len(missing) == 0
}

// cutVerdicts removes every verdict tag. Only one that opens the answer counts.
func cutVerdicts(text string) Answer {
	const open, closing, longestVerdict = "<shouldCompact>", "</shouldCompact>", 32
	var answer Answer
	for first := true; ; first = false {
		before, rest, found := strings.Cut(text, open)
		if !found {
			break
		}
		verdict, after, closed := strings.Cut(rest, closing)
		if !closed || len(verdict) > longestVerdict {
			verdict, after = "", rest
		}
		if first && strings.TrimSpace(before) == "" {
			answer.Ready = strings.EqualFold(strings.TrimSpace(verdict), "true")
		}
		text = before + after
	}
	answer.Text = strings.TrimSpace(strings.ReplaceAll(text, closing, ""))
	return answer
}
