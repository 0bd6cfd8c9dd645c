package policy

// cycle is what we remember from one compaction to the next. A restart forgets it.
type cycle struct {
	tries tries
	// request is /auto-compact now, until it has a checkpoint.
	request *rung
	// unfinished is a fold that was cut short, which the next one continues.
	unfinished *job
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
	// ceiling is half the last piece that was too large for the summarizer, or 0.
	ceiling int

	notBeforeMs    int64
	notBeforeReply int
}

func (t *tries) abandoned(pass int) bool { return t.failures[pass] >= maxTries }

func (m *Machine) mayTry(pass int) bool {
	t := &m.cycle.tries
	return !t.abandoned(pass) && (m.now >= t.notBeforeMs || m.branch.Replies >= t.notBeforeReply)
}

// oftenInterrupted bounds the tries that fail by no fault of the summarizer: a
// process that always exits first, or a user who is always quicker.
func (m *Machine) oftenInterrupted() bool {
	b := m.branch
	return b.Interruptions >= maxTries && b.Scaled(b.Outline.Total()-b.InterruptedAt) < worthSummary
}

func (m *Machine) countFailure(pass int) {
	t := &m.cycle.tries
	t.failures[pass]++
	t.notBeforeMs = m.now + int64(t.failures[pass])*retryAfterMs
	t.notBeforeReply = m.branch.Replies + t.failures[pass]*retryAfterReplies
}
