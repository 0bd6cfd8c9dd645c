package host

import (
	"encoding/json"
	"errors"
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/wasm/wire"
)

// pieceBytes is the most text that the loader writes in one call.
const pieceBytes = 1 << 16

// Step sends the machine one event.
func Step(module Module, in protocol.Input) ([]protocol.Action, error) {
	request, err := EncodeInput(in)
	if err != nil {
		return nil, err
	}
	reply, err := module.Call(wire.Step, request)
	if err != nil {
		return nil, err
	}
	return DecodeActions(reply)
}

// Part is a part of a transcript, with its text.
type Part struct {
	transcript.Part
	Text string
}

// Read streams a transcript through the record or recall, whichever begin starts.
func Read[Result any](module Module, begin wire.Export, options any, parts []Part) (Result, error) {
	var reply wire.Reply[Result]
	request, err := json.Marshal(options)
	// After the first error, call does nothing.
	call := func(export wire.Export, request []byte) {
		if err != nil {
			return
		}
		var data []byte
		if data, err = module.Call(export, request); len(data) > 0 {
			err = json.Unmarshal(data, &reply)
		}
		if reply.Error != "" {
			err = errors.New(reply.Error)
		}
	}

	call(begin, request)
	for _, part := range parts {
		call(wire.OpenPart, encodePart(part.Part))
		for piece := range slices.Chunk([]byte(part.Text), pieceBytes) {
			call(wire.WritePart, piece)
		}
	}
	call(wire.Finish, nil)
	return reply.Result, err
}
