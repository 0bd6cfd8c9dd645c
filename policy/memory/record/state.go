package record

import (
	"slices"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	maxStateTools = 4
	// maxChanges is how many results are remembered of a tool that reports only what has changed.
	maxChanges = 40
	// leastState is the least of a state that is worth showing.
	leastState = 15 * excerpt.Token
)

// toolState is what a tool such as a to-do list last said.
type toolState struct {
	// entry is that of the newest result.
	tool, entry string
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

// update takes a call that worked. One that is still in the context may make the state needless to carry.
func (w *workingState) update(call transcript.Part, arguments []argument, result string) {
	if call.Live {
		if !reportsOneChange(arguments) {
			w.remove(call.Name)
		}
		return
	}
	state := toolState{tool: call.Name, entry: call.Entry}
	if earlier := w.remove(call.Name); reportsOneChange(arguments) {
		state.results = earlier.results[max(len(earlier.results)-maxChanges+1, 0):]
		if call.Nested {
			result = "(in a script) " + strings.ReplaceAll(describe(arguments), "\n", ", ")
		}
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

// passages has each tool's call, if that holds the state, and its output.
func (w workingState) passages(cite citer) (all []*passage) {
	for _, s := range w {
		name, id := excerpt.Line(s.tool, nameCost), cite(s.entry)
		if s.arguments != "" {
			all = append(all, quotation("The assistant's last call of the tool "+name+":", wholeText(s.arguments), leastState, ""))
		}
		if results := strings.TrimSpace(strings.Join(s.results, "\n")); results != "" {
			output := quotation("Latest output of the tool "+name+", not the user's words:", wholeText(results), leastState, id)
			output.id = id
			all = append(all, output)
		}
	}
	return all
}

// coordinationState is what DoomPi knew at the compaction.
func coordinationState(snapshot coordination.Snapshot, budget excerpt.Cost) []*passage {
	const (
		heading = "Coordination state at the compaction. Never infer what is unavailable."
		leftOut = "Coordination state left out; never infer it."
	)
	state := snapshot.Describe(budget)
	if state == "" {
		return nil
	}
	frame := lineCost(heading) + escapeCost(state) + newlineCost
	return []*passage{{least: lineCost(leftOut), whole: frame + excerpt.Measure(state), write: func(p *page, room excerpt.Cost) {
		if fitted := snapshot.Describe(max(room-frame, 0)); fitted == "" {
			p.say(leftOut)
		} else {
			p.say(heading)
			p.quote(fitted)
		}
	}}}
}
