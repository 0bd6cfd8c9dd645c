package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/display"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/record"
	"pi-compact-ahead/policy/stored"
)

const noPins = "There are no pins. Add one with /auto-compact pin TEXT."

func (m *Machine) pin(text string) {
	pins := append(slices.Clone(m.branch.Pins), text)
	length, total := utf8.RuneCountInString(text), utf8.RuneCountInString(strings.Join(pins, ""))
	switch existing := slices.Index(m.branch.Pins, text); {
	case text == "":
		m.refuse("Say what to pin: /auto-compact pin TEXT")
	case existing >= 0:
		m.answer(fmt.Sprintf("That is already pin %d.", existing+1))
	case length > record.MaxPinChars:
		m.refuse(fmt.Sprintf("Not pinned: it has %d characters, and the limit is %d.", length, record.MaxPinChars))
	case total > record.MaxPinsChars:
		m.refuse(fmt.Sprintf("Not pinned: the pins would have %d characters together, and the limit is %d. Unpin one first.", total, record.MaxPinsChars))
	default:
		m.persist(stored.Entry{Pins: &pins})
		effect := "The model sees it from the next compaction on."
		if m.recordBudget() == 0 {
			effect = "The model will not see it while carryTokens is 0."
		}
		m.answer(fmt.Sprintf("Pinned as %d. %s", len(pins), effect))
	}
}

func (m *Machine) unpin(number string) {
	pins := m.branch.Pins
	switch n, err := strconv.Atoi(strings.Trim(number, "#.")); {
	case len(pins) == 0:
		m.refuse(noPins)
	case err != nil || n < 1 || n > len(pins):
		m.refuse("Give a pin's number: /auto-compact unpin N\n" + m.pinList())
	default:
		rest := slices.Delete(slices.Clone(pins), n-1, n)
		m.persist(stored.Entry{Pins: &rest})
		m.answer("Unpinned from the next compaction on: " + display.Line(pins[n-1], 38))
	}
}

func (m *Machine) listPins() {
	if len(m.branch.Pins) == 0 {
		m.answer(noPins)
		return
	}
	m.answer(m.pinList())
}

func (m *Machine) pinList() string {
	lines := make([]string, len(m.branch.Pins))
	for i, pin := range m.branch.Pins {
		lines[i] = fmt.Sprintf("%d. %s", i+1, strings.ReplaceAll(pin, "\n", "\n   "))
	}
	return strings.Join(lines, "\n")
}

func (m *Machine) pinSuggestions(prefix string) []protocol.Suggestion {
	items := []protocol.Suggestion{}
	for i, pin := range m.branch.Pins {
		if number := strconv.Itoa(i + 1); number != prefix && strings.HasPrefix(number, prefix) {
			items = append(items, protocol.Suggestion{Value: "unpin " + number, Label: number, Description: display.Line(pin, 60)})
		}
	}
	return items
}
