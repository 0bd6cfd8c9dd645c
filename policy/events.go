package policy

import (
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/ui/command"
	"pi-compact-ahead/policy/ui/view"
)

// tellOwner passes an event to the owners of the state that it concerns.
// It returns what kind of moment this is, and how to answer if the user has asked something.
func (m *Machine) tellOwner(in protocol.Input) (plan.Moment, view.Reply) {
	switch event := in.Event.(type) {
	case protocol.Configured:
		m.compaction.WindowRestored()
		m.configure(event)
	case protocol.ConfigRead:
		m.configure(event.Setup)
		return nil, m.screen.Settings(m.editor.Continue(event, &m.config))
	case protocol.SettingChosen:
		m.editor.Choose(event)
	case protocol.ModelFound:
		m.screen.Problems(m.config.ModelFound(event))
	case protocol.Opened:
		return plan.Opened{}, nil
	case protocol.Prompted:
		m.run.Prompted(event.Tokens)
		return plan.Prompted(event), nil
	case protocol.TurnStarted:
		m.run.TurnStarted()
		m.compaction.PiMovedOn(false)
		m.record.TurnStarted(!m.config.Setup().Host.LowersWindow)
		m.recall.TurnStarted()
		m.revision.Redrawn()
		return plan.TurnStarted{}, nil
	case protocol.Requesting:
		m.thinking.Requesting(event, m.recall.Active())
	case protocol.Replied:
		m.run.Replied(event.Reply)
	case protocol.TurnEnded:
		return plan.TurnEnded(event), nil
	case protocol.Settled:
		m.run.Settled(event.Idle)
		m.compaction.PiMovedOn(event.Aborted || m.branch.LastStop == protocol.StopAborted)
		m.record.Redrawn()
		m.revision.Redrawn()
		return plan.Settled(event), nil
	case protocol.PiCompacting:
		m.compaction.Hold(event, in.Now)
	case protocol.PiCompactionFailed:
		m.compaction.Failed(event, m.run.Status().Size)
	case protocol.WaitAborted:
		return plan.Escaped{}, nil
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
	case protocol.RecordBuilt:
		m.record.Built(event)
	case protocol.Commanded:
		return m.obey(event.Args)
	case protocol.Edited:
		return plan.Edited(event), view.EditTaken(event.Text)
	case protocol.Completing:
		m.out.Add(protocol.Suggest{Items: command.Complete(event.Prefix, m.branch.Pins, event.Models)})
	case protocol.TimerFired:
		m.idle.Fired()
		return plan.Woken{}, nil
	case protocol.WarmingDue:
		return plan.WarmingDue(event), nil
	case protocol.ConversationRead:
		m.project.Read(event)
		return nil, view.ReadingProgress(event)
	case protocol.ReadingEnded:
		return nil, view.ProjectSavings(event, m.project.Finish())
	case protocol.Closing:
		m.run.Close()
	}
	if in.Whole {
		return plan.Moved{}, nil
	}
	return nil, nil
}

func (m *Machine) configure(event protocol.Configured) {
	changes := m.config.Configure(event)
	m.screen.Problems(changes.Problems)
	m.thinking.Configure(event)
	m.recall.Configure(m.config.Setup().Settings.Recall, event.Tools)
	if changes.Lookup != nil {
		m.out.Add(protocol.FindModel{Model: *changes.Lookup})
	}
	if changes.Model {
		m.compaction.Rearm()
	}
	if changes.Model || changes.Summarizer {
		m.summary.ForgetTries()
	}
}

// obey is tellOwner for /auto-compact.
func (m *Machine) obey(args string) (plan.Moment, view.Reply) {
	parsed, err := command.Parse(args)
	if err != nil {
		return nil, view.Refusal(err)
	}
	switch c := parsed.(type) {
	case command.Now:
		return plan.AskedNow(c), view.Now
	case command.Switch:
		if m.branch.Off == c.On {
			m.out.Store(stored.Entry{Enabled: &c.On})
		}
		if !c.On {
			return plan.TurnedOff{}, view.Switched
		}
		return nil, view.Switched
	case command.Show:
		return nil, view.Show
	case command.Undo:
		return plan.AskedUndo{}, view.Undone
	case command.Redo:
		return plan.AskedRedo(c), view.Redone
	case command.Edit:
		return plan.AskedEdit{}, view.Editor
	case command.Pin:
		return nil, view.Pinned(m.record.Pin(c.Text, m.config.Setup().Settings.HasRecord()))
	case command.Unpin:
		return nil, view.Unpinned(m.record.Unpin(c.Number, m.config.Setup().Settings.HasRecord()))
	case command.Settings:
		m.editor.Begin(config.Request(c))
		return nil, nil
	case command.Pins:
		return nil, view.Pins
	case command.Preview:
		return nil, view.Preview
	case command.Savings:
		return nil, m.obeySavings(c)
	case command.History:
		return nil, view.History
	case command.Help:
		return nil, view.Answer(command.Usage())
	default:
		return nil, view.Status
	}
}
