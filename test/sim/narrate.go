package sim

import (
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
	"pi-compact-ahead/test/scenario"
)

// narrate costs a test for nil unless a failure is being replayed.
func (w *world) narrate(line func() string) {
	if w.log != nil {
		fmt.Fprintln(w.log, line())
	}
}

// describe puts an action in the words of the scenario files.
func describe(action protocol.Action) string {
	_, text := scenario.Describe(action)
	if persist, ok := action.(protocol.Persist); ok && !strings.Contains(text, "{") {
		return fmt.Sprintf("%s %.100s", text, persist.Data)
	}
	return text
}

func describeInput(in protocol.Input) string {
	line := reflect.TypeOf(in.Event).Name()
	switch event := in.Event.(type) {
	case protocol.Configured, protocol.RecordBuilt:
	case protocol.Summarized:
		line += fmt.Sprintf(" #%d: %s %s%s", event.ID, fakepi.NameOf(event.Text), event.Stop, event.Error)
	default:
		line = fmt.Sprintf("%.200s", fmt.Sprintf("%s%+v", line, event))
	}
	if in.Tokens != nil {
		line += fmt.Sprintf(" at %d", *in.Tokens)
	}
	if in.Whole {
		return fmt.Sprintf("%s, with the whole branch (%d entries)", line, len(in.Entries))
	}
	for _, e := range in.Entries {
		line += fmt.Sprintf(" [%s %d]", e.ID, e.Tokens)
	}
	return line
}
