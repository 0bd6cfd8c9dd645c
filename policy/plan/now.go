package plan

import (
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/summary"
)

// worthAsking is the least that /auto-compact now must cover.
const worthAsking = 1000

// NowAnswer is what becomes of /auto-compact now.
type NowAnswer int

// The answers.
const (
	NotAsked    NowAnswer = iota
	NowAccepted           // Plan.Summary says how it goes on
	NowOff                // see Plan.Off
	NowNoModel
	NowPiCompacts
	NowLeftToNeighbour
	NowNothingOld // all is inside the retained window
)

func (d *decision) answerNow() {
	asked, is := d.Moment.(AskedNow)
	if !is {
		return
	}
	request := summary.Request{By: stored.ByNow, CommitWhenReady: true, Focus: asked.Focus}
	switch {
	case !d.wanted(stored.ByNow):
		d.Plan.Now = NowOff
	case d.Run.Window == 0:
		d.Plan.Now = NowNoModel
	case d.Pi.Busy:
		d.Plan.Now = NowPiCompacts
	case d.Pi.Neighbour == stored.ReplacesSummary:
		d.Plan.Now = NowLeftToNeighbour
	case d.orderFor(d.nowProposal(request)).Cut == 0 && (d.checkpoint == nil || asked.Focus != ""):
		d.Plan.Now = NowNothingOld
	default:
		d.Plan.Now, d.Pi.VetoedAt = NowAccepted, 0
		d.ask(request)
	}
}

// ask queues a summary that the user wants, in place of any other.
func (d *decision) ask(request summary.Request) {
	d.cancel(stored.Replaced)
	d.Plan.Summary.Ask, d.Summary.Asked, d.Summary.Tries = &request, &request, d.Summary.Tries.Renewed()
}

func (d *decision) nowProposal(request summary.Request) proposal {
	return proposal{Request: request, keep: d.limits.Keep, least: worthAsking}
}
