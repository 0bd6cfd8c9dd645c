package summary

import (
	"errors"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
)

var errCutInput = errors.New("the model read only a part of what it was sent")

const (
	// answerMargin is what Pi leaves of the window when it limits an answer's length.
	answerMargin = 4096
	// No server has a window under smallestWindow, so a smaller count is no sign of one.
	smallestWindow = 1000
)

// readOf is how much of a request the model says that it has read.
func readOf(outcome protocol.Summarized) tokens.Count {
	if u := outcome.Usage; u != nil {
		return tokens.Counted(int(u.Input + u.CacheRead + u.CacheWrite))
	}
	return 0
}

// cutShort says that a server has dropped part of the input without an error. It
// then reports a full window, or far less than it was sent if its window is smaller than Pi was told.
func (c chunk) cutShort(outcome protocol.Summarized) bool {
	read := readOf(outcome)
	return (read > 0 && read >= c.window-c.window/100) || (read >= smallestWindow && read < tokens.Counted(outcome.Sent)/2)
}

// tooLarge says that a smaller chunk would have fared better.
func (c chunk) tooLarge(outcome protocol.Summarized) bool {
	leftNoRoom := outcome.Stop == protocol.StopLength && outcome.Usage != nil &&
		readOf(outcome)+tokens.Counted(int(outcome.Usage.Output)) >= c.window-max(c.window/10, min(answerMargin, c.window/2))
	return outcome.Overflow || leftNoRoom || c.cutShort(outcome)
}

// smaller is the size to try after a chunk that was too large.
func (c chunk) smaller(outcome protocol.Summarized) tokens.Estimate {
	if c.cutShort(outcome) {
		return max(min(c.size, tokens.Estimated(int(readOf(outcome))))/2, 1)
	}
	return max(c.size/2, 1)
}
