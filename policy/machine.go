package policy

import (
	"fmt"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/plan/savings"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
	"pi-compact-ahead/policy/state/run"
	"pi-compact-ahead/policy/ui/view"
	"pi-compact-ahead/policy/work/capacity"
	"pi-compact-ahead/policy/work/compaction"
	"pi-compact-ahead/policy/work/host"
	"pi-compact-ahead/policy/work/preload"
	"pi-compact-ahead/policy/work/summary"
)

// Machine is the policy for one conversation. It only wires the owners of state to the plan.
type Machine struct {
	branch     branch.Writer
	run        run.Watcher
	config     config.Store
	editor     *edit.Editor
	consent    *edit.Consent
	summary    *summary.Runner
	compaction *compaction.Tracker
	capacity   *capacity.Keeper
	preload    *preload.Sender
	record     *record.Keeper
	host       *host.Link
	meter      price.Meter
	project    *savings.Project
	screen     *view.Screen
	out        *outbox.Box
}

// New returns a machine that does nothing until it is configured.
func New() *Machine {
	writer, out := branch.New(), new(outbox.Box)
	b := writer.State
	consent := edit.NewConsent(out)
	return &Machine{
		branch: writer, out: out,
		editor:     edit.NewEditor(out, consent),
		consent:    consent,
		summary:    summary.NewRunner(b, out),
		compaction: compaction.NewTracker(b, out),
		capacity:   capacity.NewKeeper(out),
		preload:    preload.NewSender(out),
		record:     record.NewKeeper(b, out),
		host:       host.NewLink(b, out),
		project:    savings.NewProject(out),
		screen:     view.NewScreen(out),
	}
}

// Step takes in one event, and returns what the host must do about it.
func (m *Machine) Step(in protocol.Input) []protocol.Action {
	m.observe(in)
	m.respond(in)
	m.branch.Expect(m.out.Stored()) // Even a host that fails to append an entry is not asked again and again.
	return m.out.Drain()
}

func (m *Machine) respond(in protocol.Input) {
	// A panic would end the machine, and with it the summary under way. The next step decides afresh what is left to do.
	if protocol.FailsAlone(in.Event) != "" {
		defer func() {
			if cause := recover(); cause != nil {
				m.out.Add(protocol.Failed{Cause: fmt.Sprint(cause)})
			}
		}()
	}
	command, reply := m.tellOwner(in)
	m.branch.Expect(m.out.Stored()) // From here to the step's end, the branch stands still.
	situation := plan.Situation{
		Event: in.Event, Command: command, Moved: in.Whole, Storing: len(m.out.Stored()) > 0,
		Setup: m.config.Setup(), Branch: m.branch.State, Run: m.run.Status(),
		Summary: m.summary.Status(), Pi: m.compaction.Status(), Host: m.host.Status(), Capacity: m.capacity.Status(),
		Preload: m.preload.Status(),
	}
	situation.Run.Window = m.branch.Window(situation.Setup.Model, situation.Run.Window)
	situation.Balance = m.meter.Balance(situation.Context())
	decided := plan.Decide(&situation)
	receipt := m.apply(&situation, &decided)

	_, opened := in.Event.(protocol.Opened)
	scene := view.Scene{
		Drawn: opened || situation.Run.Running,
		Plan:  &decided, Prices: situation.Context(), Setup: &situation.Setup, Branch: m.branch.State, Run: situation.Run, NotCached: situation.Summary.LastReason,
		Pi: m.compaction.Status(), Record: m.host.Record(), Witnessed: m.record.Witnessed(), Recall: m.host.HasRecall(),
	}
	if reply != nil {
		m.out.Add(reply(&scene))
	}
	if decided.Off != plan.NotRunning {
		m.screen.Update(&scene, receipt)
		m.screen.Capacity(&scene, m.capacity.TakeNews())
	}
}

// observe catches up with the branch, which is the only sure witness of compactions and edits, whoever made them.
func (m *Machine) observe(in protocol.Input) {
	if in.Whole {
		left := m.branch.Replace(in.Entries)
		m.summary.Moved(left, in.Entries)
		m.compaction.Moved(left.Outline.Base)
		m.meter.Moved()
		m.record.Moved(left.Outline.Base)
		m.screen.Moved(m.branch.State)
	} else {
		for _, entry := range in.Entries {
			m.follow(entry, in.Now)
		}
	}
	m.summary.Resume(m.config.Setup().Pi.Keep)
	m.run.Measure(in, m.branch.State, tokens.Counted(m.host.Record().Stats.Tokens))
}

func (m *Machine) follow(entry protocol.Entry, now int64) {
	base := m.branch.Outline.Base
	m.branch.Add(entry)
	rebased := m.branch.Outline.Base != base
	switch kind := entry.Kind; {
	case kind == protocol.EntryUser:
		m.run.Delivered(entry.Tokens)
	case kind == protocol.EntryStored && rebased: // The user has changed a compaction.
		m.summary.Compacted()
		m.compaction.Revised()
	case kind == protocol.EntryCompaction && rebased:
		m.summary.Compacted()
		m.witness(now)
		m.compaction.Compacted(entry)
		m.record.Compacted()
	case kind == protocol.EntryEdit:
		m.summary.Edited()
	case kind == protocol.EntryDoomMarker:
		m.config.FoundRival(config.DoomPiRival)
	}
}

// witness notes how long the user has waited for the compaction that has just ended.
func (m *Machine) witness(now int64) {
	by, waitedMs := m.compaction.Witness(now)
	if waitedMs == 0 && m.config.Setup().Server == config.Local && m.preload.Status().Phase != preload.Read {
		m.branch.Witness(by, nil) // The wait is still to come.
	} else {
		m.branch.Witness(by, &waitedMs)
	}
}
