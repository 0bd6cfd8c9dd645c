package wire

import (
	"bytes"
	"encoding/json"
	"errors"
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
type input[Body any] struct {
	protocol.Input
	Event tagged[Body] `json:"event"`
}

// Tag is the wire's name for an event or an action: its Go name, with a small first letter.
func Tag(value any) string {
	name := reflect.TypeOf(value).Name()
	return strings.ToLower(name[:1]) + name[1:]
}

// Every step looks its event up, so the tags are built once.
var eventTypes, actionTypes = typesByTag(protocol.Events), typesByTag(protocol.Actions)

func typesByTag[T any](examples []T) map[string]reflect.Type {
	types := make(map[string]reflect.Type, len(examples))
	for _, example := range examples {
		types[Tag(example)] = reflect.TypeOf(example)
	}
	return types
}

// EncodeInput is a host's side of DecodeInput.
func EncodeInput(in protocol.Input) ([]byte, error) {
	entries := in.Entries
	in.Entries = nil
	data, err := json.Marshal(input[any]{Input: in, Event: tagged[any]{Type: Tag(in.Event), Body: in.Event}})
	for i := 0; i < len(entries) && err == nil; i++ {
		data, err = appendEntry(append(data, '\n'), entries[i])
	}
	return data, err
}

// DecodeInput reads a step's request. It refuses an unknown event or field by name.
func DecodeInput(data []byte) (protocol.Input, error) {
	var in input[json.RawMessage]
	data, lines, hasEntries := bytes.Cut(data, []byte{'\n'})
	err := decodeStrictly(data, &in)
	if err == nil && hasEntries {
		in.Entries, err = decodeEntries(string(lines))
	}
	if err != nil {
		return protocol.Input{}, err
	}
	in.Input.Event, err = untag[protocol.Event](in.Event, eventTypes)
	return in.Input, err
}

// DecodeActions reads a step's reply, as a host does.
func DecodeActions(data []byte) ([]protocol.Action, error) {
	var reply Reply[[]tagged[json.RawMessage]]
	if err := decodeStrictly(data, &reply); err != nil {
		return nil, err
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	actions := make([]protocol.Action, len(reply.Result))
	for i, action := range reply.Result {
		var err error
		if actions[i], err = untag[protocol.Action](action, actionTypes); err != nil {
			return nil, err
		}
	}
	return actions, nil
}

func tagAll(actions []protocol.Action) []tagged[any] {
	all := make([]tagged[any], len(actions))
	for i, action := range actions {
		all[i] = tagged[any]{Type: Tag(action), Body: action}
	}
	return all
}

func untag[T any](value tagged[json.RawMessage], types map[string]reflect.Type) (T, error) {
	var none T
	kind, known := types[value.Type]
	if !known {
		return none, fmt.Errorf("unknown type %q", value.Type)
	}
	body := reflect.New(kind)
	// Each turn's start has an empty body, which is not worth a decoder.
	if string(value.Body) != "{}" {
		if err := decodeStrictly(value.Body, body.Interface()); err != nil {
			return none, fmt.Errorf("%s: %w", value.Type, err)
		}
	}
	decoded, _ := reflect.TypeAssert[T](body.Elem()) // the map holds only such types
	return decoded, nil
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
