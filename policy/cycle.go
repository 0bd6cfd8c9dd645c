package policy

// cycle is what we remember from one compaction to the next. A restart forgets it.
type cycle struct {
	tries tries
	// request is /auto-compact now, until it has a checkpoint.
	request *rung
	// extended says that a commit has already been put off for an extension.
	extended bool
	// piFailed says that Pi's own summarizer has failed on this history.
	piFailed bool
}

const (
	maxTries = 3
	// After the nth failure, the next try waits for n times either of these.
	retryAfterReplies = 3
	retryAfterMs      = 20_000
)

// tries bounds and spaces the attempts at a summary.
type tries struct {
	// failures is indexed by pass; 0 is for summaries that are no pass.
	failures [lastPass + 1]int
	// overflows counts the requests that were too large, each of which halves the next.
	overflows int

	notBeforeMs    int64
	notBeforeReply int
}

func (t *tries) abandoned(pass int) bool { return t.failures[pass] >= maxTries }

func (m *Machine) mayTry(pass int) bool {
	t := &m.cycle.tries
	return !t.abandoned(pass) && (m.now >= t.notBeforeMs || m.branch.Replies >= t.notBeforeReply)
}

func (m *Machine) countFailure(pass int) {
	t := &m.cycle.tries
	t.failures[pass]++
	t.notBeforeMs = m.now + int64(t.failures[pass])*retryAfterMs
	t.notBeforeReply = m.branch.Replies + t.failures[pass]*retryAfterReplies
}
