package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/wasm/wire"
)

type tagged[Body any] struct {
	Type string `json:"type"`
	Body Body   `json:"body"`
}

// EncodeInput spells a step's request as the loader does.
func EncodeInput(in protocol.Input) ([]byte, error) {
	entries := in.Entries
	in.Entries = nil
	others, err := json.Marshal(struct {
		protocol.Input
		// These hide the two that the line begins with.
		Now    int `json:"now,omitempty"`
		Window int `json:"window,omitempty"`
	}{Input: in})
	data := fmt.Appendf(nil, "%s %d %d", wire.Tag(in.Event), in.Now, in.Window)
	if string(others) != `{"event":{}}` {
		data = fmt.Appendf(data, " %s", others)
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		data, err = appendEntry(append(data, '\n'), entries[i])
	}
	return data, err
}

func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r >= '{' })
}

func appendEntry(line []byte, e protocol.Entry) ([]byte, error) {
	plain := protocol.Entry{ID: e.ID, Kind: e.Kind, Tokens: e.Tokens}
	reply := plain
	reply.Stop, reply.Calls, reply.Reported, reply.Cost, reply.Billed = e.Stop, e.Calls, e.Reported, e.Cost, e.Billed
	switch words := isPlain(e.ID + string(e.Kind) + e.Stop); {
	case words && e.Kind == protocol.EntryAssistant && reflect.DeepEqual(e, reply):
		line = fmt.Appendf(line, "%s %s %d %s %d %d %v", e.ID, e.Kind, e.Tokens, e.Stop, e.Calls, e.Reported, e.Cost)
		if b := e.Billed; b != nil {
			line = fmt.Appendf(line, " %d %d %d %d %d", b.At, b.Input, b.Output, b.CacheRead, b.CacheWrite)
		}
		return line, nil
	case words && reflect.DeepEqual(e, plain):
		return fmt.Appendf(line, "%s %s %d", e.ID, e.Kind, e.Tokens), nil
	default:
		data, err := json.Marshal(e)
		return append(line, data...), err
	}
}

// encodePart spells a part as the loader does.
func encodePart(part transcript.Part) []byte {
	var flags []string
	for _, flag := range []struct {
		name string
		set  bool
	}{
		{"failed", part.Failed}, {"nested", part.Nested}, {"json", part.JSON}, {"live", part.Live},
		{"partial", part.Partial}, {"queued", part.Queued}, {"distant", part.Distant},
	} {
		if flag.set {
			flags = append(flags, flag.name)
		}
	}
	var lines []byte
	for _, field := range []string{part.Entry, string(part.Kind), part.Name, part.Key, part.Call} {
		lines = append(lines, strings.ReplaceAll(field, "\n", " ")+"\n"...)
	}
	return fmt.Appendf(lines, "%d\n%s", part.At, strings.Join(flags, " "))
}

var actionTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, example := range protocol.Actions {
		types[wire.Tag(example)] = reflect.TypeOf(example)
	}
	return types
}()

// DecodeActions reads a step's reply. A panic that the machine has survived is an error, so that no test overlooks it.
func DecodeActions(data []byte) ([]protocol.Action, error) {
	var reply wire.Reply[[]tagged[json.RawMessage]]
	if err := json.Unmarshal(data, &reply); err != nil {
		return nil, err
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	actions := make([]protocol.Action, len(reply.Result))
	for i, action := range reply.Result {
		kind, known := actionTypes[action.Type]
		if !known {
			return nil, fmt.Errorf("unknown action %q", action.Type)
		}
		body := reflect.New(kind)
		if err := json.Unmarshal(action.Body, body.Interface()); err != nil {
			return nil, fmt.Errorf("%s: %w", action.Type, err)
		}
		actions[i], _ = reflect.TypeAssert[protocol.Action](body.Elem()) // the map holds only such types
		if failed, ok := actions[i].(protocol.Failed); ok {
			return nil, errors.New("the step panicked: " + failed.Cause)
		}
	}
	return actions, nil
}
