package plan

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// dropUnwantedWork aborts the job and withdraws the user's request, where either has lost its purpose.
// A job whose messages have changed is gone already, since summary.Runner sees to that.
func (d *decision) dropUnwantedWork() {
	job, held := d.Summary.Job, d.Pi.Phase == compaction.Held
	switch {
	case d.Run.Closed:
		d.dropAll(stored.Closed)
	case at[TurnedOff](d), d.Setup.Rival != "":
		d.dropAll(stored.TurnedOff)
	case held && d.Pi.By == stored.ByCommand:
		d.dropAll(stored.CompactCommand)
	case held && at[Escaped](d):
		// Without giving up, Pi would soon wait for another. A fold stays possible, since nothing else can help.
		d.Plan.Summary.GiveUp = job != nil && job.By != stored.ByPieces
		d.dropAll(stored.Escaped)
	case job == nil:
	case held && job.By == stored.ByRedo:
		d.dropAll(stored.Superseded)
	case !d.wanted(job.By) && at[Moved](d):
		d.cancel(stored.LeftBranch)
	case !d.wanted(job.By):
		d.cancel(stored.TurnedOff)
	case !held && d.agentNeedsTheSlot():
		d.cancel(stored.GaveWay)
	}
}

// agentNeedsTheSlot says that the job is in the agent's way on a one-slot server.
// Between chunks, that can follow from a model switch in the middle of a run.
func (d *decision) agentNeedsTheSlot() bool {
	return d.Setup.OneSlot() && (at[Prompted](d) || at[TurnStarted](d) || (d.Run.Running && d.Summary.Job.Stage == summary.ReadyToSend))
}

func (d *decision) dropAll(reason stored.Reason) {
	d.cancel(reason)
	d.withdraw()
}

func (d *decision) cancel(reason stored.Reason) {
	if d.Summary.Job != nil {
		d.Plan.Summary.Cancel, d.Plan.Summary.Send, d.Summary.Job = reason, false, nil
	}
}

func (d *decision) withdraw() {
	if d.Summary.Asked != nil {
		d.Plan.Summary.Withdraw, d.Summary.Asked = true, nil
	}
}
