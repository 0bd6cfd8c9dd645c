package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// tagged is an action on the wire.
type tagged struct {
	Type string          `json:"type"`
	Body protocol.Action `json:"body"`
}

// Tag is the wire's name for an event or an action: its Go name, with a small first letter.
func Tag(value any) string {
	name := reflect.TypeOf(value).Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// Every step looks its event up, so the tags are built once.
var eventTypes = func() map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(protocol.Events))
	for _, example := range protocol.Events {
		types[Tag(example)] = reflect.TypeOf(example)
	}
	return types
}()

// DecodeInput reads a step's request. It refuses an unknown event or field by name.
//
// The first line is the event's tag, the time and the window, parted by spaces. The input's other fields follow
// as JSON, unless all are empty as at most turns, since JSON is slow in wasm. The entries have the further lines.
func DecodeInput(data []byte) (protocol.Input, error) {
	head, lines, hasEntries := bytes.Cut(data, []byte{'\n'})
	f := fields{rest: string(head)}
	tag := f.word()
	kind, known := eventTypes[tag]
	if !known {
		return protocol.Input{}, fmt.Errorf("unknown type %.40q", tag)
	}
	event := reflect.New(kind)
	in := struct {
		protocol.Input
		Event any `json:"event"`
	}{protocol.Input{Now: f.number(), Window: int(f.number())}, event.Interface()}
	if f.err == nil && f.rest != "" {
		f.err = decodeStrictly([]byte(f.rest), &in)
	}
	if f.err == nil && hasEntries {
		in.Entries, f.err = decodeEntries(string(lines))
	}
	if f.err != nil {
		return protocol.Input{}, fmt.Errorf("%s: %w", tag, f.err)
	}
	in.Input.Event, _ = reflect.TypeAssert[protocol.Event](event.Elem()) // the map holds only such types
	return in.Input, nil
}

func tagAll(actions []protocol.Action) []tagged {
	all := make([]tagged, len(actions))
	for i, action := range actions {
		all[i] = tagged{Type: Tag(action), Body: action}
	}
	return all
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
