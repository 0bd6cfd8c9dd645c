// Package coordination holds what other extensions know about the work in hand:
// DoomPi's task and team contributions, and its active plan.
package coordination

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/stored"
)

// What a record's snapshot may hold.
const (
	maxEntries  = 24
	maxErrors   = 8
	entriesCost = 2000 * excerpt.Token
	errorsCost  = 320 * excerpt.Token
	nameCost    = 20 * excerpt.Token
	reasonCost  = 80 * excerpt.Token
	pathCost    = 200 * excerpt.Token
)

// Contribution is one extension's account of its state, such as a task list.
type Contribution = stored.Contribution

// Snapshot is the coordination state at one moment. The zero value means no DoomPi and no plan.
type Snapshot struct {
	Entries []Contribution `json:"entries,omitempty"`
	// Errors are the contributions that could not be read. Text is the message.
	Errors []Contribution `json:"errors,omitempty"`
	// Unavailable says why the service could not be read at all.
	Unavailable string `json:"unavailable,omitempty"`
	PlanPath    string `json:"planPath,omitempty"`
	// Plan is the content of the active plan.
	Plan string `json:"plan,omitempty"`
}

// ForRecord is the snapshot as it is stored and given to the record: in order,
// bounded and without the plan's content. Doing so again changes nothing.
func (s Snapshot) ForRecord() Snapshot {
	entries := slices.DeleteFunc(slices.Clone(s.Entries), func(c Contribution) bool { return strings.TrimSpace(c.Text) == "" })
	return Snapshot{
		Entries:     bounded(entries, maxEntries, entriesCost),
		Errors:      bounded(slices.Clone(s.Errors), maxErrors, errorsCost),
		Unavailable: excerpt.Line(s.Unavailable, reasonCost),
		PlanPath:    excerpt.Line(s.PlanPath, pathCost),
	}
}

// bounded sorts and trims list in place. The longest texts give way first.
func bounded(list []Contribution, count int, total excerpt.Cost) []Contribution {
	if len(list) == 0 {
		return nil
	}
	slices.SortStableFunc(list, func(a, b Contribution) int { return cmp.Compare(a.Order, b.Order) })
	if last := count - 1; len(list) > count {
		list[last] = Contribution{Label: strconv.Itoa(len(list)-last) + " more contributions", Order: list[last].Order, Text: leftOut}
		list = list[:count]
	}
	costs := make([]excerpt.Cost, len(list))
	for i := range list {
		c := &list[i]
		c.Source, c.ID, c.Label = excerpt.Line(c.Source, nameCost), excerpt.Line(c.ID, nameCost), excerpt.Line(c.Label, nameCost)
		c.Text = excerpt.Valid(c.Text)
		costs[i] = excerpt.Measure(c.Text)
	}
	each := excerpt.Share(costs, total)
	for i := range list {
		list[i].Text = clip(list[i].Text, each)
	}
	return list
}

const leftOut = "[left out]"

// clip shortens text to limit, which includes the note that says so.
func clip(text string, limit excerpt.Cost) string {
	const note = "… [rest left out]"
	if excerpt.Head(text, limit) == text {
		return text
	}
	return excerpt.Head(text, limit-excerpt.Measure(note)) + note
}
