// Package recording reads a Pi conversation file as something to replay.
//
// Pi's three formats are read alike, also with a BOM or CRLF. Besides:
//
//   - A damaged line is skipped, and named by its number.
//   - Of several branches, the one that ends at the last entry is played.
//   - Compactions and context edits are left out, so each strategy starts from
//     the whole history.
//   - An aborted or failed reply that ends a run becomes a request that fails.
//     Its input is paid for, and its content is dropped, as Pi drops it.
//   - A call without a result gets "No result provided", as in Pi.
//   - "!" commands, extensions' messages and branch summaries enter the context
//     before the next prompt, and are not the user's words.
//   - An image counts as 1,200 tokens.
//
// [Synthetic] makes up a conversation of reads, edits and test runs, the same
// each time. One prompt in ten follows a pause of 5 to 42 minutes.
package recording

import "time"

// Conversation is one branch of a conversation, from its first prompt on.
// Its compactions are left out: a replay makes its own.
type Conversation struct {
	Name string
	Runs []Run
	// Damaged lists the lines of the file that were skipped, counting from 1.
	Damaged []int
}

// Run is a prompt and the replies to it. Every reply but the last calls tools.
type Run struct {
	// Notes entered the context since the last prompt and are not the user's
	// words: output of ! commands, extensions' messages, summaries of branches.
	Notes   []string
	Prompt  Content
	Sent    time.Time // Zero if the file does not say.
	Replies []Reply
	// Interrupted says that one more request followed, and was aborted or failed.
	// Pi never sends such a reply to the model, so its content is not kept.
	Interrupted bool
}

// Content is what a prompt or a tool result holds.
type Content struct {
	Text   string
	Images int
}

// Reply is a message of the model's.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	// Returned is when its last call returned, and so when the next request was sent.
	Returned time.Time
}

// Call is a tool call with its result.
type Call struct {
	Name      string
	Arguments string // a JSON object
	Result    Content
	Failed    bool
}

// Requests is how many requests to the model the run takes.
func (r Run) Requests() int {
	if r.Interrupted {
		return len(r.Replies) + 1
	}
	return len(r.Replies)
}

// Requests is how many requests to the model the conversation takes.
func (c Conversation) Requests() int {
	requests := 0
	for _, run := range c.Runs {
		requests += run.Requests()
	}
	return requests
}
