package wire_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/wasm/wire"
)

func TestEveryEventCrossesTheWire(t *testing.T) {
	for _, event := range protocol.Events {
		sent := protocol.Input{Now: 1, Window: 2, Tokens: new(0), Event: event}
		data, err := wire.EncodeInput(sent)
		require.NoError(t, err)
		received, err := wire.DecodeInput(data)
		require.NoError(t, err)
		assert.Equal(t, sent, received)
	}
}

func TestABadRequestIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		export        wire.Export
		request, want string
	}{
		{wire.Step, `{"event":{"type":"exploded","body":{}}}`, `step: unknown type "exploded"`},
		{wire.Step, `{"event":{"type":"settled","body":{"idel":true}}}`, `step: settled: json: unknown field "idel"`},
		{wire.Step, `{"widow":1}`, `step: json: unknown field "widow"`},
		{wire.ThresholdTokens, `{"pass":0}`, "threshold_tokens: the pass is 0, but must be 1, 2 or 3"},
		{wire.WritePart, "text", "write_part: no record or recall has begun"},
		{"explode", "", "explode: no such export"},
	} {
		var reply wire.Reply[any]
		require.NoError(t, json.Unmarshal(wire.NewModule().Call(c.export, []byte(c.request)), &reply))
		assert.Equal(t, wire.Reply[any]{Error: c.want}, reply)
	}
}

func TestThresholdTokens(t *testing.T) {
	reply := wire.NewModule().Call(wire.ThresholdTokens, []byte(`{"pass":2,"contextWindow":200000,"baselineTokens":30000}`))
	assert.JSONEq(t, `{"result":157500}`, string(reply))
}
