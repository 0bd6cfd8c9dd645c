// Package summary writes checkpoints: it runs the one summary job, in as many
// requests as the summarizer's window needs, and judges what comes back.
// Package plan decides when.
package summary

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// Request says what kind of summary is wanted, and what becomes of it.
type Request struct {
	By stored.Origin
	// Pass is the ladder's, or 0.
	Pass int
	// CommitWhenReady makes the checkpoint wait for no threshold.
	CommitWhenReady bool
	// AskVerdict lets the summarizer decide CommitWhenReady.
	AskVerdict bool
	Focus      string
	// KeepOnLanding, if set, is the most that is left verbatim when the summary lands, however much has come meanwhile.
	KeepOnLanding tokens.Count
}

// Job is a summary in the making.
type Job struct {
	Request
	Coverage stored.Coverage
	Model    protocol.ModelRef
	Stage    Stage
	Survey
	// Summary covers all that comes before Done.
	Summary string
	Done    Position
	// Edit is the checkpoint that it builds on, if that holds the user's words.
	Edit        string
	CacheFailed bool
}

// Stage is what a job waits for.
type Stage int

// The stages. A job of several chunks goes back and forth between the last two.
const (
	Surveying   Stage = iota // for the host's [protocol.Surveyed]
	ReadyToSend              // for [Runner.Send]
	InFlight                 // for the summarizer
)

// Status is what a Runner is doing, and has been through since the last compaction.
type Status struct {
	Job *Job
	// Asked is the user's /auto-compact now, until it has a checkpoint.
	Asked *Request
	Tries Tries
	// Refreshed says that a commit has already been put off to bring its checkpoint up to date.
	Refreshed bool
	// CacheFailures counts the attempts in a row to summarize from the cache that gave no summary.
	CacheFailures int
	// LastReason is why the newest request was not written from the cache.
	LastReason Reason
}

// Runner owns the summary job. A restart forgets all that it knows.
type Runner struct {
	branch *branch.State
	out    *outbox.Box

	job           *job
	cycle         cycle
	cacheFailures int
	lastReason    Reason
	// surveys numbers the surveys, since an answer may outlast its job.
	surveys int
	// cancelled holds the jobs whose requests have yet to end, by request id.
	cancelled map[int]*job
	// committed holds the checkpoints that became compactions on branches that have been left.
	committed map[branch.Identity]bool
	// unbilled is usage that no checkpoint carries yet, on a Pi that cannot be told of it directly.
	unbilled *stored.Usage
}

// cycle is what is remembered from one compaction to the next.
type cycle struct {
	tries     Tries
	asked     *Request
	refreshed bool
	// unfinished is a job of several chunks that was cut short, which the next one continues.
	unfinished *job
}

type job struct {
	Job
	// advanced says that a chunk has been added to Summary since the job began.
	advanced bool
	// cost is estimated if a request was cut off before it had reported its usage.
	cost      float64
	estimated bool
	chunk     chunk
	// endedBy is why it was cancelled.
	endedBy stored.Reason
	// ordered is the Coverage from before an attempt from the cache.
	ordered stored.Coverage
}

// NewRunner returns a runner without a job.
func NewRunner(b *branch.State, out *outbox.Box) *Runner {
	return &Runner{branch: b, out: out, cancelled: map[int]*job{}, committed: map[branch.Identity]bool{}}
}

// Status returns a copy of the runner's state.
func (r *Runner) Status() Status {
	status := Status{Tries: r.cycle.tries, Refreshed: r.cycle.refreshed, CacheFailures: r.cacheFailures, LastReason: r.lastReason}
	if r.job != nil {
		status.Job = new(r.job.Job)
	}
	if r.cycle.asked != nil {
		status.Asked = new(*r.cycle.asked)
	}
	return status
}

// Ask queues the user's request, which gets a fresh set of tries.
func (r *Runner) Ask(request Request) {
	r.cycle.asked, r.cycle.tries = &request, r.cycle.tries.Renewed()
}

// Withdraw drops the user's request.
func (r *Runner) Withdraw() { r.cycle.asked = nil }

// ForgetTries starts afresh, for another summarizer.
func (r *Runner) ForgetTries() { r.cycle.tries, r.cacheFailures = Tries{}, 0 }

// GiveUp uses up the tries of the job's pass, and of those below it.
func (r *Runner) GiveUp() {
	for pass := min(r.job.Pass, 1); pass <= r.job.Pass; pass++ {
		r.cycle.tries.failures[pass] = MaxTries
	}
	r.cycle.tries.gaveUp(r.branch.Outline.Total())
}

// Resume grants another try, also from the cache, if the context has grown enough since the last was used up.
func (r *Runner) Resume(keep tokens.Count) {
	if tries := &r.cycle.tries; tries.resting && r.branch.Outline.Total() >= tries.ResumeAt(keep) {
		tries.resume()
		r.cacheFailures = 0
	}
}

// Order is a job to start: a summary of the entries From up to Cut.
type Order struct {
	Request
	// From is 0, or the cut of the checkpoint to build on.
	From, Cut int
	// Refresh says that a commit is put off for this job.
	Refresh bool
}

// Start begins a job for a model.
func (r *Runner) Start(order Order, model protocol.ModelRef) {
	outline := r.branch.OutlineFor(order.By)
	j := &job{Job: Job{Request: order.Request, Model: model, Done: Position{Index: order.From}}}
	seen := 0 // A summary knows all that the one it builds on has seen.
	if order.From > 0 {
		j.Summary, seen = r.branch.Checkpoint.Summary, outline.Seen(r.branch.Checkpoint.Coverage)
		if r.branch.CheckpointEdited() {
			j.Edit = j.Summary
		}
	}
	if before := r.cycle.unfinished; before != nil && (before.By == stored.ByRedo) == (order.By == stored.ByRedo) &&
		before.Focus == order.Focus && before.Edit == j.Edit && outline.CutOf(before.Coverage) > 0 &&
		before.Done.Index >= order.From && outline.Input(before.Done.Index, order.Cut) > 0 {
		j.Summary, j.Done, seen = before.Summary, before.Done, outline.Seen(before.Coverage)
	}
	j.Coverage = outline.CoverSeen(order.Cut, seen)
	r.job, r.cycle.refreshed = j, r.cycle.refreshed || order.Refresh
	r.surveys++
	r.out.Add(protocol.Survey{ID: r.surveys, Model: model})
}

// Cancel ends the job, if there is one. Its cost is stored once its request has ended.
func (r *Runner) Cancel(reason stored.Reason) {
	if r.job == nil {
		return
	}
	j := r.shelve()
	if j.Stage != InFlight {
		r.discardJob(j, reason, "")
		return
	}
	r.out.Add(protocol.Cancel{ID: j.chunk.id})
	r.cancelled[j.chunk.id], j.endedBy = j, reason
}

// Compacted opens a new cycle, after a compaction or the user's change to one.
func (r *Runner) Compacted() {
	r.Cancel(stored.Superseded)
	r.cycle = cycle{}
}

// Edited ends a job whose messages an edit has changed.
func (r *Runner) Edited() { r.cancelIfVoid(stored.ContextEdited) }

// Moved keeps the work that still holds after a move in the tree, from left to these entries.
func (r *Runner) Moved(left *branch.State, entries []protocol.Entry) {
	r.Withdraw()
	if r.branch.Outline.Base != left.Outline.Base {
		r.cycle = cycle{}
	}
	r.cancelIfVoid(stored.LeftBranch)
	covered := r.branch.Cut()
	if r.dropTakenBack(left) {
		covered = 0
	}

	checkpoint := left.Checkpoint
	// After a move forward, the branch itself says what became of the checkpoint.
	isOldLeaf := func(entry protocol.Entry) bool { return entry.ID == left.Outline.ID(left.Outline.Len()-1) }
	if checkpoint == nil || left.DoomMessage != "" || slices.ContainsFunc(entries, isOldLeaf) {
		return
	}
	switch cut := r.branch.Outline.CutOf(checkpoint.Coverage); {
	case cut == 0:
		r.discard(stored.LeftBranch, checkpoint.Cost)
	// A job may build on the checkpoint, and then takes over its cost.
	case cut > covered, r.job != nil && checkpoint.Summary != r.branch.Checkpoint.Summary:
		r.out.Store(stored.Entry{Checkpoint: checkpoint})
	}
}

// dropTakenBack keeps a summary that the user has left behind from being committed again.
func (r *Runner) dropTakenBack(left *branch.State) (dropped bool) {
	for _, identity := range left.Committed() {
		r.committed[identity] = true
	}
	if checkpoint := r.branch.Checkpoint; checkpoint != nil && r.branch.DoomMessage == "" && r.committed[branch.Identify(checkpoint)] {
		r.Cancel(stored.LeftBranch) // It may build on that summary.
		r.discard(stored.TakenBack, checkpoint.Cost)
		return true
	}
	return false
}

// cancelIfVoid needs to check only the job's coverage: its earlier chunks and its checkpoint lie inside that.
func (r *Runner) cancelIfVoid(reason stored.Reason) {
	if r.job != nil && r.cut() == 0 {
		r.Cancel(reason)
	}
}

func (r *Runner) cut() int { return r.branch.OutlineFor(r.job.By).CutOf(r.job.Coverage) }

// shelve ends the job, and keeps the chunks that have been paid for.
func (r *Runner) shelve() *job {
	j := r.job
	if r.job = nil; j.advanced {
		r.cycle.unfinished = j
	}
	return j
}

func (r *Runner) discard(reason stored.Reason, cost float64) {
	r.out.Store(stored.Entry{Discarded: &stored.Discarded{Reason: reason, Cost: cost}})
}
