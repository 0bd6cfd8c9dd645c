package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"pi-compact-ahead/policy/protocol"
)

// tagged is an event or an action on the wire.
type tagged[Body any] struct {
	Type string `json:"type"`
	Body Body   `json:"body"`
}

// input is a protocol.Input whose event is tagged.
type input struct {
	protocol.Input
	Event tagged[json.RawMessage] `json:"event"`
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
func DecodeInput(data []byte) (protocol.Input, error) {
	var in input
	data, lines, hasEntries := bytes.Cut(data, []byte{'\n'})
	err := decodeStrictly(data, &in)
	if err == nil && hasEntries {
		in.Entries, err = decodeEntries(string(lines))
	}
	if err != nil {
		return protocol.Input{}, err
	}
	in.Input.Event, err = untag(in.Event)
	return in.Input, err
}

func tagAll(actions []protocol.Action) []tagged[any] {
	all := make([]tagged[any], len(actions))
	for i, action := range actions {
		all[i] = tagged[any]{Type: Tag(action), Body: action}
	}
	return all
}

func untag(value tagged[json.RawMessage]) (protocol.Event, error) {
	kind, known := eventTypes[value.Type]
	if !known {
		return nil, fmt.Errorf("unknown type %q", value.Type)
	}
	body := reflect.New(kind)
	// Each turn's start has an empty body, which is not worth a decoder.
	if string(value.Body) != "{}" {
		if err := decodeStrictly(value.Body, body.Interface()); err != nil {
			return nil, fmt.Errorf("%s: %w", value.Type, err)
		}
	}
	decoded, _ := reflect.TypeAssert[protocol.Event](body.Elem()) // the map holds only such types
	return decoded, nil
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
