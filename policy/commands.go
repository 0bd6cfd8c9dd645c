package policy

import (
	"fmt"
	"strings"
	"unicode"

	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// maxFocusChars keeps a focus within the room that a summary request leaves for instructions.
const maxFocusChars = 2000

type subcommand struct{ name, argument, help string }

var subcommands = []subcommand{
	{"status", "", "Show usage, threshold and summary"},
	{"now", "[FOCUS]", "Compact in the background, without the wait"},
	{"pin", "TEXT", "Carry TEXT through every compaction"},
	{"unpin", "N", "Remove pin N"},
	{"pins", "", "List the pins"},
	{"preview", "", "Read the prepared summary and the record"},
	{"history", "", "Chart the context and list its compactions"},
	{"on", "", "Turn on for this conversation"},
	{"off", "", "Turn off for this conversation"},
	{"help", "", "List these commands"},
}

func (m *Machine) command(args string) {
	name, argument := splitCommand(args)
	argument = strings.TrimSpace(argument)
	for _, sub := range subcommands {
		if sub.name == name && sub.argument == "" && argument != "" {
			m.refuse(fmt.Sprintf("/auto-compact %s takes no argument.", name))
			return
		}
	}
	switch name {
	case "", "status":
		m.answer(m.status())
	case "now":
		m.compactNow(argument)
	case "pin":
		m.pin(argument)
	case "unpin":
		m.unpin(argument)
	case "pins":
		m.listPins()
	case "preview":
		m.preview()
	case "history":
		m.answer(display.History(&m.branch.Ledger))
	case "on", "off":
		m.turn(name == "on")
	case "help":
		m.answer(help())
	default:
		m.refuse(fmt.Sprintf("There is no /auto-compact %s.\n%s", display.Line(name, 30), help()))
	}
}

// splitCommand returns the first word in lower case, and the rest from the space after it.
func splitCommand(args string) (name, rest string) {
	name = strings.TrimLeftFunc(args, unicode.IsSpace)
	if space := strings.IndexFunc(name, unicode.IsSpace); space >= 0 {
		name, rest = name[:space], name[space:]
	}
	return strings.ToLower(name), rest
}

func (m *Machine) answer(text string) { m.notify(protocol.Info, text) }
func (m *Machine) refuse(text string) { m.notify(protocol.Warning, text) }

func help() string {
	lines := make([]string, 0, len(subcommands))
	for _, sub := range subcommands {
		lines = append(lines, fmt.Sprintf("/auto-compact %-12s %s", sub.name+" "+sub.argument, sub.help))
	}
	return strings.Join(lines, "\n")
}

func (m *Machine) suggestions(prefix string) []protocol.Suggestion {
	name, rest := splitCommand(prefix)
	if name == "unpin" && rest != "" {
		return m.pinSuggestions(strings.TrimSpace(rest))
	}
	items := []protocol.Suggestion{}
	for _, sub := range subcommands {
		// A word that is complete needs no menu, which would swallow the Enter meant to send it.
		if rest != "" || !strings.HasPrefix(sub.name, name) || (sub.name == name && sub.name != "pin") {
			continue
		}
		item := protocol.Suggestion{Value: sub.name, Label: sub.name, Description: sub.help}
		if sub.argument != "" {
			item.Value, item.Label = sub.name+" ", sub.name+" "+sub.argument
		}
		items = append(items, item)
	}
	return items
}

func (m *Machine) turn(on bool) {
	if m.branch.Off == on {
		m.persist(stored.Entry{Enabled: &on})
	}
	switch down := m.standingDown(); {
	case !on:
		m.cycle.request = nil
		m.cancelJob("turned off")
		m.answer("Auto-compact is off for this conversation. Pi's own compaction still works.")
	case down != "" && m.window > 0:
		m.answer("Auto-compact is on for this conversation, but still " + down + ".")
	default:
		m.answer("Auto-compact is on for this conversation.")
	}
}

func (m *Machine) compactNow(focus string) {
	request := rung{by: stored.ByNow, keep: m.limits().keep, least: worthAsking, due: true, focus: focus}
	when := "at the end of the next turn"
	if !m.setup.host.Drafts {
		when = "when the next run ends"
	}
	nothingNew := m.cutFor(request) == 0
	switch length := len([]rune(focus)); {
	case !m.wanted(stored.ByNow):
		m.refuse("Auto-compact is " + m.standingDown() + ".")
	case m.window == 0:
		m.refuse("Select a model first.")
	case length > maxFocusChars:
		m.refuse(fmt.Sprintf("That focus has %d characters; the limit is %d.", length, maxFocusChars))
	case m.pi.busy():
		m.answer("Pi is compacting already.")
	case nothingNew && (m.branch.Checkpoint == nil || focus != ""):
		m.answer("Nothing to compact yet: Pi keeps the last " + display.Tokens(request.keep) + " tokens as they are.")
	default:
		m.cancelJob("replaced")
		m.cycle.request, m.cycle.tries = &request, tries{ceiling: m.cycle.tries.ceiling}
		m.prepare()
		switch {
		case m.job != nil:
			m.answer("Summarizing in the background. Carry on: it is committed " + when + " after it is ready.")
		case m.cycle.request != nil:
			m.answer("The summary starts when Pi is idle, and is committed " + when + ".")
		default:
			m.answer("The prepared summary is committed " + when + ".")
		}
	}
}

func (m *Machine) preview() {
	outline := &m.branch.Outline
	preview := protocol.Preview{Title: "Prepared summary and record"}
	cut := m.branch.Cut()
	if checkpoint := m.branch.Checkpoint; checkpoint != nil {
		preview.Text = display.Plain(checkpoint.Summary)
	} else {
		cut = m.branch.CutKeeping(m.limits().keep)
		preview.Title, preview.Text = "Record for the next compaction", "No summary is prepared."
		if m.job != nil {
			cut, preview.Text = m.jobCut(), "A summary is being prepared."
		}
		if cut == 0 && outline.Base == "" && len(m.branch.Pins) == 0 {
			m.answer("Nothing to preview yet: no summary is prepared, and no message would leave the context.")
			return
		}
	}
	if budget := m.recordBudget(); budget > 0 {
		preview.Record = &protocol.RecordSpec{
			FirstKept: outline.FirstKept(cut), Survey: true,
			Options: protocol.RecordOptions{BudgetTokens: budget, Pins: m.branch.Pins, Recall: m.setup.recallActive},
		}
	}
	m.emit(preview)
}
