package policy

import (
	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/compaction"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/idle"
	"pi-compact-ahead/policy/outbox"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/price"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/recall"
	"pi-compact-ahead/policy/record"
	"pi-compact-ahead/policy/run"
	"pi-compact-ahead/policy/summary"
	"pi-compact-ahead/policy/tokens"
	"pi-compact-ahead/policy/view"
)

// Machine is the policy for one conversation. It only wires the owners of state to the plan.
type Machine struct {
	branch     *branch.State
	run        run.Watcher
	config     config.Store
	summary    *summary.Runner
	compaction *compaction.Tracker
	record     *record.Keeper
	recall     *recall.Offer
	meter      price.Meter
	idle       *idle.Watch
	screen     *view.Screen
	out        *outbox.Box
}

// New returns a machine that does nothing until it is configured.
func New() *Machine {
	b := branch.New()
	out := outbox.New(b)
	return &Machine{
		branch: b, out: out,
		summary:    summary.NewRunner(b, out),
		compaction: compaction.NewTracker(b, out),
		record:     record.NewKeeper(b, out),
		recall:     recall.NewOffer(b, out),
		idle:       idle.NewWatch(out),
		screen:     view.NewScreen(out),
	}
}

// Step takes in one event, and returns what the host must do about it.
func (m *Machine) Step(in protocol.Input) []protocol.Action {
	m.observe(in)
	moment, reply := m.tellOwner(in)
	situation := plan.Situation{
		Moment: moment, Setup: m.config.Setup(), Branch: m.branch, Run: m.run.Status(),
		Summary: m.summary.Status(), Pi: m.compaction.Status(), Storing: m.out.Storing(),
	}
	situation.Balance = m.meter.Balance(situation.Context(), situation.Summary)
	decided := plan.Decide(situation)
	receipt := m.apply(&situation, &decided)

	scene := view.Scene{
		Plan: &decided, Setup: &situation.Setup, Branch: m.branch, Run: situation.Run,
		Pi: m.compaction.Status(), Record: m.record.Status(), Recall: m.recall.Active(),
	}
	if reply != nil {
		m.out.Add(reply(&scene))
	}
	if decided.Off != plan.NotRunning {
		m.screen.Update(&scene, receipt)
	}
	return m.out.Drain()
}

// observe catches up with the branch, which is the only sure witness of compactions and edits, whoever made them.
func (m *Machine) observe(in protocol.Input) {
	if in.Whole {
		left := m.branch.Replace(in.Entries)
		m.summary.Moved(left, in.Entries)
		m.compaction.Moved(left.Outline.Base)
		m.meter.Moved()
		m.record.Moved(left.Outline.Base)
	} else {
		for _, entry := range in.Entries {
			m.follow(entry, in.Now)
		}
	}
	m.run.Measure(in, m.branch, tokens.Counted(m.record.Status().Stats.Tokens))
}

func (m *Machine) follow(entry protocol.Entry, now int64) {
	m.branch.Add(entry)
	switch entry.Kind {
	case protocol.EntryUser:
		m.run.Delivered(entry.Tokens)
	case protocol.EntryCompaction:
		m.summary.Compacted()
		m.compaction.Compacted(entry, now)
		m.record.Compacted()
	case protocol.EntryEdit:
		m.summary.Edited()
	case protocol.EntryDoomMarker:
		m.config.FoundRival(config.DoomPiRival)
	default:
	}
}

// apply has the owners carry out a plan. It says whether the user should now hear what a compaction kept.
func (m *Machine) apply(s *plan.Situation, p *plan.Plan) (receipt bool) {
	m.applySummary(s, &p.Summary, &p.Limits)
	m.applyCommit(s, p)
	m.idle.Apply(p.Idle, s.Run.Now)
	if p.Off == plan.NotRunning {
		m.record.Close()
		return false
	}
	receipt = m.record.Update(record.Conditions{
		Budget: p.Limits.RecordBudget, Window: s.Run.Window, Incoming: s.Run.Incoming, Recall: m.recall.Active(),
	})
	m.compaction.WatchTurns(p.WatchTurns)
	m.recall.Update()
	m.compaction.Trim(p.Trim)
	return receipt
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
		m.summary.Promote(*p.Promote)
	}
	if p.Start != nil {
		m.summary.Start(*p.Start, p.Job.Model)
	}
	if p.Send {
		m.summary.Send(summary.Conditions{
			Setup: &s.Setup, Window: s.Run.Window, Now: s.Run.Now,
			Threshold: limits.Commit, Keep: limits.Keep, PiWaits: s.Pi.Phase == compaction.Held,
		})
	}
}

func (m *Machine) applyCommit(s *plan.Situation, p *plan.Plan) {
	if p.Rearm {
		m.compaction.Rearm()
	}
	if p.Now == plan.NowAccepted {
		m.compaction.OfferAgain()
	}
	switch p.Commit.Method {
	case plan.LowerWindow:
		m.compaction.LowerWindow(p.Commit.Window, p.Commit.By, s.Run.Running)
	case plan.Draft:
		m.compaction.Draft()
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
