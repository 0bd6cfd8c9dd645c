package summary

import (
	"cmp"
	"errors"
	"fmt"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// Result is what an outcome did to the job. The zero Result means that the job goes on, or was over already.
type Result struct {
	// Finished says that a checkpoint has been stored.
	Finished bool
	// Failure says why the job has ended without one.
	Failure error
	// Asked says that the job was the user's request.
	Asked bool
	// TooLarge says that the request overflowed the summarizer's window, which smaller chunks usually cure.
	TooLarge bool
	// LastTry says that the job's tries are used up.
	LastTry bool
	// Fold says that the job stood in for a summary that Pi could not write.
	Fold bool
}

// WorthRetryingAtOnce says that a failure is no reason to let a waiting Pi go.
func (r Result) WorthRetryingAtOnce() bool { return r.TooLarge && (!r.Fold || !r.LastTry) }

// Receive takes in a request's outcome, even a late or repeated one.
func (r *Runner) Receive(outcome protocol.Summarized, setup *config.Setup, now int64) Result {
	discarded, wasCancelled := r.cancelled[outcome.ID]
	j := r.job
	if !wasCancelled && (j == nil || j.Stage != InFlight || j.chunk.id != outcome.ID) {
		return Result{}
	}
	cost := 0.0
	if outcome.Usage != nil {
		cost = outcome.Usage.Cost.Total
		if !setup.Host.Bills {
			r.addUnbilledUsage(outcome.Usage)
		}
	}
	if wasCancelled {
		delete(r.cancelled, outcome.ID)
		r.discard(discarded.Reason, discarded.Cost+cost)
		return Result{}
	}

	j.cost, j.Stage = j.cost+cost, ReadyToSend
	answer, err := j.read(outcome, setup.Settings.TimeoutSeconds)
	if err != nil {
		return r.fail(err, outcome.Overflow, now)
	}
	j.summary, j.done, j.advanced = answer.Text, j.chunk.end, true
	switch cut := r.cut(); {
	case cut == 0:
		r.job = nil
		r.discard(stored.Stale, j.cost)
	case r.isLastChunk(cut):
		r.finish(answer.Ready)
		return Result{Finished: true}
	}
	return Result{}
}

func (j *job) read(outcome protocol.Summarized, timeoutSeconds int) (Answer, error) {
	switch {
	case outcome.TimedOut:
		return Answer{}, fmt.Errorf("no answer within %d seconds", timeoutSeconds)
	case outcome.Error != "":
		return Answer{}, errors.New(display.Line(outcome.Error, 200))
	case outcome.Stop != protocol.StopDone:
		// Pi's summarizer returns the partial text of an aborted request as if it were whole.
		return Answer{}, fmt.Errorf("the answer was cut off: %s", display.Line(cmp.Or(outcome.Stop, "no stop reason"), 40))
	default:
		return Read(outcome.Text, j.chunk.longest)
	}
}

func (r *Runner) finish(verdict bool) {
	j := r.job
	checkpoint := stored.Checkpoint{
		Coverage: j.Coverage, Summary: j.summary, By: j.By, Model: j.Model.String(), Pass: j.Pass,
		CommitWhenReady: j.CommitWhenReady || (j.AskVerdict && verdict), Cost: j.cost, Unbilled: r.unbilled,
	}
	if replaced := r.branch.Checkpoint; replaced != nil {
		checkpoint.Cost += replaced.Cost
		checkpoint.Unbilled = checkpoint.Unbilled.Plus(replaced.Unbilled)
	}
	if j.By == stored.ByNow {
		r.Withdraw()
	}
	r.job, r.cycle.unfinished, r.unbilled = nil, nil, nil
	r.out.Store(stored.Entry{Checkpoint: &checkpoint})
}

func (r *Runner) fail(cause error, tooLarge bool, now int64) Result {
	j := r.shelve()
	r.discard(stored.Failed, j.cost)
	r.cycle.tries = r.cycle.tries.Failed(j.Pass, now, r.branch.Replies)
	if tooLarge {
		r.cycle.tries.largestChunk = max(j.chunk.size/2, 1)
	}
	if j.By == stored.ByNow {
		r.Withdraw()
	}
	return Result{
		Failure: cause, TooLarge: tooLarge, LastTry: r.cycle.tries.UsedUp(j.Pass),
		Asked: j.By == stored.ByNow, Fold: j.By == stored.ByFold,
	}
}

func (r *Runner) addUnbilledUsage(u *protocol.Usage) {
	r.unbilled = r.unbilled.Plus(&stored.Usage{
		Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite,
		TotalTokens: u.TotalTokens, Cost: stored.Cost(u.Cost),
	})
}
