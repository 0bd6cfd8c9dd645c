package summary

import "strings"

// AskVerdict is the instruction for the ladder's second pass.
const AskVerdict = "Before the summary, decide whether this is a good moment to replace the conversation with it: " +
	"it is when a piece of work has just been finished, and is not while details of recent steps are still needed. " +
	"Begin your answer with exactly <shouldCompact>true</shouldCompact> or <shouldCompact>false</shouldCompact>, " +
	"then give the summary in the format above."

const (
	verdictOpening, verdictClosing = "<shouldCompact>", "</shouldCompact>"
	longestVerdict                 = 32
)

// CutVerdict takes the verdict out of an answer to [AskVerdict]. Only one that
// opens the answer counts. Any other tag may be a quotation, and stays.
func CutVerdict(answer string) (text string, ready bool) {
	text = strings.TrimSpace(answer)
	rest, opens := strings.CutPrefix(text, verdictOpening)
	if !opens {
		return withoutStrayVerdict(text), false
	}
	verdict, after, closed := strings.Cut(rest, verdictClosing)
	if !closed || len(verdict) > longestVerdict {
		// The model has put the summary itself in the tags.
		return strings.TrimSpace(strings.TrimSuffix(rest, verdictClosing)), false
	}
	return strings.TrimSpace(after), strings.EqualFold(strings.TrimSpace(verdict), "true")
}

// withoutStrayVerdict drops the first line that is a verdict and nothing else.
func withoutStrayVerdict(text string) string {
	offset := 0
	for line := range strings.Lines(text) {
		switch strings.TrimSpace(line) {
		case verdictOpening + "true" + verdictClosing, verdictOpening + "false" + verdictClosing:
			return strings.TrimSpace(text[:offset] + text[offset+len(line):])
		}
		offset += len(line)
	}
	return text
}
