package policy

import (
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/ui/command"
	"pi-compact-ahead/policy/ui/view"
)

func (m *Machine) terms() whatif.Terms { return whatif.Usual(m.config.Setup(), m.run.Status().Window) }

// obeySavings is obey for /auto-compact savings.
func (m *Machine) obeySavings(c command.Savings) view.Reply {
	switch terms := m.terms(); {
	case c.Stop && m.project.Reading():
		m.project.Stop()
		return nil
	case c.Stop:
		return view.NotReading
	case !c.All:
		return view.Savings
	case m.project.Reading():
		return view.StillReading
	case terms.Window == 0:
		return view.NoModel
	default:
		m.project.Start(terms)
		return nil
	}
}
