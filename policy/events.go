package policy

import (
	"pi-compact-ahead/policy/config/edit"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/ui/command"
	"pi-compact-ahead/policy/ui/view"
)

// tellOwner passes an event to the owners of the state that it concerns.
// It returns what the user has asked the plan for, and how to answer them.
func (m *Machine) tellOwner(in protocol.Input) (asked plan.Command, reply view.Reply) {
	switch event := in.Event.(type) {
	case protocol.Configured:
		m.compaction.WindowRestored()
		m.configure(event)
	case protocol.ConfigRead:
		m.configure(event.Setup)
		m.screen.ConsentUnsaved(m.consent.Continue(event, &m.config))
		reply = m.screen.Settings(m.editor.Continue(event, &m.config))
	case protocol.SettingChosen:
		m.editor.Choose(event)
	case protocol.ConsentGiven:
		m.consent.Give(event, &m.config)
		m.summary.ForgetTries()
		reply = view.Consented
	case protocol.ModelFound:
		m.screen.Problems(m.config.ModelFound(event))
	case protocol.Prompted:
		m.run.Prompted(event.Tokens)
	case protocol.TurnStarted:
		m.run.TurnStarted()
		m.capacity.TurnOver()
		m.compaction.PiMovedOn(false)
		m.record.TurnStarted(!m.config.Setup().Host.LowersWindow)
		m.host.TurnStarted()
		m.screen.Redrawn()
	case protocol.Requesting:
		m.host.Requesting(event)
	case protocol.Replied:
		m.run.Replied(event.Reply)
	case protocol.ImagesComing:
		m.capacity.ImagesComing()
	case protocol.Settled:
		m.run.Settled(event.Idle)
		m.capacity.TurnOver()
		m.compaction.PiMovedOn(event.Aborted || m.branch.LastStop == protocol.StopAborted)
		m.record.Redrawn()
		m.screen.Redrawn()
	case protocol.PiCompacting:
		m.compaction.Hold(event, in.Now)
	case protocol.PiCompactionFailed:
		m.compaction.Failed(event, m.run.Status().Size)
	case protocol.CompactReturned:
		if m.compaction.Awaits(event) {
			m.record.Redrawn()
		}
		if m.compaction.Returned(event) {
			m.screen.CompactionFailed(event.Error)
		}
	case protocol.Surveyed:
		m.summary.Surveyed(event)
	case protocol.Summarized:
		result := m.summary.Receive(event, new(m.config.Setup()), m.run.Status())
		if result.Failure != nil && !result.WorthRetryingAtOnce() {
			m.compaction.SummaryFailed()
		}
		m.screen.Summarized(result)
	case protocol.Preloaded:
		m.preload.Answered(event)
	case protocol.RecordBuilt:
		m.host.RecordBuilt(event)
	case protocol.Arrived:
		if m.record.Arrived(event, m.config.Setup().Settings.HasRecord()) {
			m.screen.PinsCameAlong()
		}
	case protocol.Commanded:
		return m.obey(event.Args)
	case protocol.Edited:
		reply = view.EditTaken(event.Text)
	case protocol.Forgot:
		reply = view.Forgot(event)
	case protocol.Completing:
		m.out.Add(protocol.Suggest{Items: command.Complete(event.Prefix, m.branch.Pins, event.Models)})
	case protocol.TimerFired:
		m.host.TimerFired()
	case protocol.ConversationRead:
		m.project.Read(event)
		reply = view.ReadingProgress(event)
	case protocol.ReadingEnded:
		reply = view.ProjectSavings(event, m.project.Finish())
	case protocol.Closing:
		m.run.Close()
	}
	return asked, reply
}

func (m *Machine) configure(event protocol.Configured) {
	changes := m.config.Configure(event)
	m.screen.Problems(changes.Problems)
	m.host.Configured(event)
	for _, model := range changes.Lookups {
		m.out.Add(protocol.FindModel{Model: model})
	}
	if changes.Model {
		m.compaction.Rearm()
		m.run.Switched(m.branch.Replies)
	}
	if changes.Model || changes.Summarizer {
		m.summary.ForgetTries()
	}
}

// obey is tellOwner for /auto-compact.
func (m *Machine) obey(args string) (asked plan.Command, reply view.Reply) {
	parsed, err := command.Parse(args)
	if err != nil {
		return asked, view.Refusal(err)
	}
	switch c := parsed.(type) {
	case command.Now:
		return plan.Command{Verb: plan.CompactNow, Focus: c.Focus}, view.Now
	case command.Switch:
		if m.branch.Off == c.On {
			m.out.Store(stored.Entry{Enabled: &c.On})
		}
		if !c.On {
			return plan.Command{Verb: plan.TurnOff}, view.Switched
		}
		return asked, view.Switched
	case command.Show:
		return asked, view.Show(c.Raw)
	case command.Undo:
		return plan.Command{Verb: plan.Undo}, view.Undone
	case command.Redo:
		return plan.Command{Verb: plan.Redo, Focus: c.Focus}, view.Redone
	case command.Edit:
		return plan.Command{Verb: plan.Edit}, view.Editor
	case command.Pin:
		return asked, view.Pinned(m.record.Pin(c.Text, m.config.Setup().Settings.HasRecord()))
	case command.Unpin:
		return asked, view.Unpinned(m.record.Unpin(c.Number, m.config.Setup().Settings.HasRecord()))
	case command.Settings:
		m.editor.Begin(edit.Request(c))
		return asked, nil
	case command.Forget:
		m.out.Add(protocol.Forget(c))
		return asked, nil
	case command.Pins:
		return asked, view.Pins
	case command.Preview:
		return asked, view.Preview(c.Raw)
	case command.Savings:
		return asked, m.obeySavings(c)
	case command.History:
		return asked, view.History
	case command.Help:
		return asked, view.Answer(c.Usage())
	default:
		return asked, view.Status
	}
}
