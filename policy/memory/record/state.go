package record

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
)

const (
	maxStateTools = 4
	// maxChanges is how many results are remembered of a tool that reports only what has changed.
	maxChanges = 40
)

// toolState is what a tool such as a to-do list last said.
type toolState struct {
	tool string
	// arguments are those of the newest call, since some tools answer only "updated".
	arguments string
	// results are oldest first. There are several only where each tells of one change.
	results []string
}

// workingState holds the state of each such tool, the most recently used last.
type workingState []toolState

// reportsOneChange says that a call's result is not the whole state. Such
// tools, like Pi's own to-do example, take an action: add, toggle, list or clear.
func reportsOneChange(arguments []argument) bool {
	i := slices.IndexFunc(arguments, func(a argument) bool { return a.key == "action" })
	return i >= 0 && !slices.Contains([]string{"list", "clear", "get", "read", "set", "write"}, strings.ToLower(arguments[i].value))
}

func (w *workingState) add(tool string, arguments []argument, result string) {
	state := toolState{tool: tool}
	if earlier := w.remove(tool); reportsOneChange(arguments) {
		state.results = earlier.results[max(len(earlier.results)-maxChanges+1, 0):]
	} else {
		for _, a := range arguments {
			// A result that repeats the list needs no second copy of it.
			if a.key != "action" && !strings.Contains(result, a.value) {
				state.arguments = describe(arguments)
				break
			}
		}
	}
	state.results = append(state.results, result)
	*w = append((*w)[max(len(*w)-maxStateTools+1, 0):], state)
}

func (w *workingState) remove(tool string) (removed toolState) {
	if i := slices.IndexFunc(*w, func(s toolState) bool { return s.tool == tool }); i >= 0 {
		removed = (*w)[i]
		*w = slices.Delete(*w, i, i+1)
	}
	return removed
}

// describe spells arguments briefly: the values of one item, such as a step and its status, share a line.
func describe(arguments []argument) string {
	var text strings.Builder
	item := ""
	for i, a := range arguments {
		parent := a.key[:max(strings.LastIndexByte(a.key, '.'), 0)]
		switch {
		case i == 0:
		case parent == item && parent != "":
			text.WriteString(", ")
		default:
			text.WriteString("\n")
		}
		item = parent
		text.WriteString(a.name() + ": " + a.value)
	}
	return text.String()
}

// renderState gives each tool an equal share of limit.
func (c *contents) renderState(p *page, limit excerpt.Cost) {
	for _, s := range c.state {
		name, share := excerpt.Line(s.tool, nameCost), limit/excerpt.Cost(len(c.state))
		results := strings.Join(s.results, "\n")
		each := excerpt.Share([]excerpt.Cost{excerpt.Measure(s.arguments), excerpt.Measure(results)}, share)
		if each < leastState && (excerpt.Measure(results) > each || excerpt.Measure(s.arguments) > each) {
			p.say("The state of the tool " + name + " is left out.")
			continue
		}
		if s.arguments != "" {
			p.say("The assistant's last call of the tool " + name + ":")
			p.quoteWithin(s.arguments, each)
		}
		p.say("Latest output of the tool " + name + ", not the user's words:")
		p.quoteWithin(results, each)
	}
}

// leastState is the least of a state that is worth showing.
const leastState = 15 * excerpt.Token
