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

// hasTag builds no tag for a name of another length, since every step searches the events.
func hasTag(value any, tag string) bool {
	return len(reflect.TypeOf(value).Name()) == len(tag) && Tag(value) == tag
}

// EncodeInput is a host's side of DecodeInput.
func EncodeInput(in protocol.Input) ([]byte, error) {
	return json.Marshal(input[any]{Input: in, Event: tagged[any]{Type: Tag(in.Event), Body: in.Event}})
}

// DecodeInput reads a step's request. It refuses an unknown event or field by name.
func DecodeInput(data []byte) (protocol.Input, error) {
	var in input[json.RawMessage]
	if err := decodeStrictly(data, &in); err != nil {
		return protocol.Input{}, err
	}
	var err error
	in.Input.Event, err = untag(in.Event, protocol.Events)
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
		if actions[i], err = untag(action, protocol.Actions); err != nil {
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

func untag[T any](value tagged[json.RawMessage], types []T) (T, error) {
	var none T
	for _, example := range types {
		if !hasTag(example, value.Type) {
			continue
		}
		body := reflect.New(reflect.TypeOf(example))
		if err := decodeStrictly(value.Body, body.Interface()); err != nil {
			return none, fmt.Errorf("%s: %w", value.Type, err)
		}
		decoded, _ := reflect.TypeAssert[T](body.Elem()) // it has the example's type
		return decoded, nil
	}
	return none, fmt.Errorf("unknown type %q", value.Type)
}

func decodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}
