package summary

import (
	"cmp"
	"errors"
	"fmt"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/base/refusal"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/run"
)

// Result is what an outcome did to the job. The zero Result means that the job goes on, or was over already.
type Result struct {
	// Finished says that a checkpoint has been stored.
	Finished bool
	// Redone says that it has replaced the summary in force instead.
	Redone bool
	// Failure says why the job has ended without one.
	Failure error
	// Asked says that the job was the user's request.
	Asked bool
	// TooLarge says that the request overflowed the summarizer's window, which smaller chunks usually cure.
	TooLarge bool
	// LastTry says that the job's tries are used up.
	LastTry bool
	// InPieces says that the job stood in for a summary that Pi could not write.
	InPieces bool
}

// WorthRetryingAtOnce says that a failure is no reason to let a waiting Pi go.
func (r Result) WorthRetryingAtOnce() bool { return r.TooLarge && (!r.InPieces || !r.LastTry) }

// Receive takes in a request's outcome, even a late or repeated one.
func (r *Runner) Receive(outcome protocol.Summarized, setup *config.Setup, agent run.Status) Result {
	if cancelled, found := r.cancelled[outcome.ID]; found {
		delete(r.cancelled, outcome.ID)
		r.charge(cancelled, outcome, setup.Host.Bills)
		r.discardJob(cancelled, cancelled.endedBy, "")
		return Result{}
	}
	j := r.job
	if j == nil || j.Stage != InFlight || j.chunk.id != outcome.ID {
		return Result{}
	}
	r.charge(j, outcome, setup.Host.Bills)
	j.Stage = ReadyToSend
	text, ready, err := j.chunk.read(outcome, setup)
	missedCache := j.chunk.fromCache && r.cacheAnswered(outcome.Usage, err)
	switch {
	case err == nil:
	// After a timeout, a second request would double the wait that the user has allowed.
	case j.chunk.fromCache && !outcome.TimedOut:
		r.fallBack()
		return Result{}
	case j.mayLackHeaders(outcome):
		r.discardJob(r.shelve(), stored.Failed, "")
		r.cycle.tries = r.cycle.tries.Postponed(r.branch.Replies)
		return Result{}
	default:
		return r.fail(err, outcome, agent.Now)
	}
	j.Summary, j.Done, j.advanced = text, j.chunk.end, true
	if cut := r.cut(); cut > 0 && r.isLastChunk(cut) {
		j.Summary += outcome.Files
	}
	switch cut := r.cut(); {
	case cut == 0:
		r.job = nil
		r.discardJob(j, stored.Stale, "")
	case r.isLastChunk(cut) && j.By == stored.ByRedo:
		r.job, r.cycle = nil, cycle{}
		r.out.Store(stored.Entry{Revision: &stored.Revision{By: j.By, Summary: j.Summary, Cost: j.cost, InRun: agent.Running}})
		return Result{Finished: true, Redone: true}
	case r.isLastChunk(cut):
		r.catchUp(cut)
		r.finish(ready, missedCache)
		return Result{Finished: true}
	}
	return Result{}
}

// read returns the summary, and the verdict if one was asked for.
func (c chunk) read(outcome protocol.Summarized, setup *config.Setup) (text string, ready bool, err error) {
	switch {
	case outcome.TimedOut:
		return "", false, fmt.Errorf("no answer within %s", display.Count(timeoutMs(setup)/1000, "second"))
	case outcome.Error != "":
		return "", false, errors.New(display.Line(outcome.Error, 200))
	case outcome.Stop != protocol.StopDone:
		// Pi's summarizer returns the partial text of an aborted request as if it were whole.
		return "", false, fmt.Errorf("the answer was cut off: %s", display.Line(cmp.Or(outcome.Stop, "no stop reason"), 40))
	case c.cutShort(outcome):
		return "", false, errCutInput
	}
	if text = record.WithoutFiles(WithoutThinking(outcome.Text)); c.askedVerdict {
		text, ready = CutVerdict(text)
	}
	return text, ready, Check(text, c.longest)
}

// mayLackHeaders says that a gateway may have refused the request only because it came first.
// A summary that someone waits for cannot be put off for that.
func (j *job) mayLackHeaders(outcome protocol.Summarized) bool {
	return outcome.Unprepared && !j.By.Asked() && !j.chunk.piWaits && refusal.Of(outcome.Error, outcome.Overflow) == refusal.Credentials
}

func (r *Runner) finish(verdict, missedCache bool) {
	j := r.job
	checkpoint := stored.Checkpoint{
		Coverage: j.Coverage, Summary: j.Summary, By: j.By, Model: j.Model.String(), Pass: j.Pass,
		CommitWhenReady: j.CommitWhenReady || verdict, MissedCache: missedCache, Cost: j.cost, Unbilled: r.unbilled,
	}
	if j.Edit != "" {
		checkpoint.Model = branch.UsersEdit
	}
	if replaced := r.branch.Checkpoint; replaced != nil {
		checkpoint.Cost += replaced.Cost
		checkpoint.Unbilled = checkpoint.Unbilled.Plus(replaced.Unbilled)
	}
	if j.By.Asked() {
		r.Withdraw()
	}
	r.job, r.cycle.unfinished, r.unbilled = nil, nil, nil
	r.out.Store(stored.Entry{Checkpoint: &checkpoint})
}

func (r *Runner) fail(cause error, outcome protocol.Summarized, now int64) Result {
	j := r.shelve()
	tooLarge := j.chunk.tooLarge(outcome)
	r.discardJob(j, stored.Failed, cause.Error())
	r.cycle.tries = r.cycle.tries.Failed(j.Pass, now, r.branch.Replies)
	if r.cycle.tries.UsedUp(j.Pass) {
		r.cycle.tries.gaveUp(r.branch.Outline.Total())
	}
	if tooLarge {
		r.cycle.tries.largestChunk = j.chunk.smaller(outcome)
	}
	if j.By.Asked() {
		r.Withdraw()
	}
	return Result{
		Failure: cause, TooLarge: tooLarge, LastTry: r.cycle.tries.UsedUp(j.Pass),
		Asked: j.By.Asked(), InPieces: j.By == stored.ByPieces,
	}
}
