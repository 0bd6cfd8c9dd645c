package policy

import (
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/summary"
)

// apply has the owners carry out a plan. It says whether the user should now hear what a compaction kept.
func (m *Machine) apply(s *plan.Situation, p *plan.Plan) (receipt bool) {
	if p.Preload.Forget {
		m.preload.Forget()
	}
	m.applySummary(s, &p.Summary, &p.Limits)
	m.applyCommit(s, p)
	m.applyRevision(&p.Revision)
	if p.Capacity.Learn != nil {
		m.capacity.Learn(p.Capacity.Learn, p.Capacity.Cause)
	}
	if p.Capacity.Drop != nil {
		m.capacity.Drop(*p.Capacity.Drop)
	}
	if p.Warm != nil {
		m.out.Add(*p.Warm)
	}
	m.host.Send(p.Host, s.Run.Now)
	if p.Preload.Send != nil { // It needs the host's new record.
		m.preload.Send(*p.Preload.Send)
	}
	m.screen.Revisions(&m.branch.Revisions, s.Setup.Host.UI, len(m.out.Stored()) > 0)
	if p.Off == plan.NotRunning {
		m.record.Close(m.host.Record())
		return false
	}
	return m.record.Update(m.host.Record())
}

func (m *Machine) applySummary(s *plan.Situation, p *plan.SummaryPlan, limits *plan.Limits) {
	if p.GiveUp {
		m.summary.GiveUp()
	}
	if p.Cancel != "" {
		m.summary.Cancel(p.Cancel)
	}
	if p.Ask != nil {
		m.summary.Ask(*p.Ask)
	}
	if p.Withdraw {
		m.summary.Withdraw()
	}
	if p.Promote != nil {
		m.out.Store(stored.Entry{Checkpoint: p.Promote})
	}
	if p.Start != nil {
		m.summary.Start(*p.Start, p.Job.Model)
	}
	if p.Send != nil {
		m.summary.Send(summary.Conditions{
			Setup: &s.Setup, Method: *p.Send, Threshold: limits.Commit, AgentWindow: s.Run.Window, PiWaits: s.Pi.Phase == compaction.Held,
		})
	}
}

func (m *Machine) applyCommit(s *plan.Situation, p *plan.Plan) {
	if p.Commit.Rearm {
		m.compaction.Rearm()
	}
	if p.Now == plan.NowAccepted {
		m.compaction.OfferAgain()
	}
	switch p.Commit.Method {
	case plan.LowerWindow:
		m.compaction.LowerWindow(p.Commit.Window, p.Commit.By, s.Run.Running)
	case plan.Draft:
		m.compaction.Draft(p.Commit.Checkpoint)
	case plan.AskPi:
		if p.Commit.PiSummarizes && s.Setup.Host.UI {
			m.screen.AskingPi(s.Run)
		}
		m.compaction.Ask(s.Run.Now)
	case plan.HandOver:
		m.compaction.HandOver(s.Run.Now)
	case plan.StepAside:
		m.compaction.StepAside()
	case plan.CallOff:
		m.compaction.CallOff()
	case plan.StandIn:
		m.compaction.CallOff()
		m.compaction.StandIn()
	case plan.NoCommit:
	}
}

func (m *Machine) applyRevision(p *plan.RevisionPlan) {
	switch {
	case p.Store != nil:
		m.out.Store(stored.Entry{Revision: p.Store})
	case p.Checkpoint != nil:
		m.out.Store(stored.Entry{Checkpoint: p.Checkpoint})
	case p.Draft:
		m.compaction.DraftRevision()
		m.screen.Drafted(m.branch.Revisions.Pending)
	}
}
