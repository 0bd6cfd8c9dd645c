package summary

import (
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// charge adds a request's cost to its job's. Unless the host bills it, its usage waits for the next checkpoint.
func (r *Runner) charge(j *job, outcome protocol.Summarized, hostBills bool) {
	var usage *stored.Usage
	for i := range outcome.Retried {
		usage = usage.Plus(&outcome.Retried[i])
	}
	if usage = usage.Plus(outcome.Usage); usage != nil {
		j.cost += usage.Cost.Total
	}
	if !hostBills {
		r.unbilled = r.unbilled.Plus(usage)
	}
	// Most providers report usage last. They have read the input all the same, unless they refused it.
	cutOff := outcome.Stop == protocol.StopAborted || (outcome.Stop == protocol.StopError && outcome.Begun)
	if cutOff && j.chunk.readCost > 0 && (outcome.Usage == nil || outcome.Usage.Cost.Total == 0) {
		j.cost, j.estimated = j.cost+j.chunk.readCost, true
	}
}

// discardJob stores what a job that came to nothing has cost.
func (r *Runner) discardJob(j *job, reason stored.Reason, cause string) {
	r.out.Store(stored.Entry{Discarded: &stored.Discarded{Reason: reason, Cause: cause, Cost: j.cost, Estimated: j.estimated}})
}
