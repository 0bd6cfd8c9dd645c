package sim

import (
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// describe prints a step, an event or an action on one line.
func describe(value any) string {
	switch value := value.(type) {
	case Step:
		return literal(reflect.ValueOf(value))
	case protocol.Configured:
		return "Configured"
	case protocol.RecordBuilt:
		return "RecordBuilt"
	case protocol.Persist:
		return "Persist " + brief(string(value.Data))
	case protocol.Commit:
		return "Commit " + describe(&value.Compaction)
	case protocol.Release:
		if value.Cancel {
			return "Release, cancelling"
		}
		return "Release " + describe(value.Compaction)
	case *protocol.Compaction:
		if value == nil {
			return "with nothing"
		}
		return fmt.Sprintf("%s, keeping from #%s", brief(value.Summary), value.FirstKept)
	case protocol.Summarize:
		return brief(fmt.Sprintf("Summarize %d: #%s to #%s, slice %v, after %q of #%s",
			value.ID, value.First, value.Last, value.Slice, value.Previous, value.Base))
	case protocol.Summarized:
		value.Usage = nil
		return brief(fmt.Sprintf("Summarized%+v", value))
	default:
		return brief(fmt.Sprintf("%s%+v", reflect.TypeOf(value).Name(), value))
	}
}

var boilerplate = strings.NewReplacer(headings, "", strings.ReplaceAll(headings, "\n", `\n`), "", padding, "", "\n", " ", "  ", "")

func brief(text string) string { return fmt.Sprintf("%.200s", boilerplate.Replace(text)) }

func describeInput(in protocol.Input) string {
	line := "→ " + describe(in.Event)
	if in.Tokens != nil {
		line += fmt.Sprintf(" at %d", *in.Tokens)
	}
	if in.Whole {
		return fmt.Sprintf("%s, with the whole branch (%d entries)", line, len(in.Entries))
	}
	for _, e := range in.Entries {
		if e.Kind != protocol.EntryStored && e.Kind != protocol.EntryOther {
			line += fmt.Sprintf(" [#%s %s %d]", e.ID, e.Kind, e.Tokens)
		}
	}
	return line
}
