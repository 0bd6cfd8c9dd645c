package wire_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

func TestEveryEventCrossesTheWire(t *testing.T) {
	for _, example := range protocol.Events {
		t.Run(wire.Tag(example), func(t *testing.T) {
			var sent protocol.Input
			event, count := reflect.New(reflect.TypeOf(example)).Elem(), 0
			fill(t, event, &count)
			fill(t, reflect.ValueOf(&sent).Elem(), &count)
			sent.Event, _ = reflect.TypeAssert[protocol.Event](event)

			data, err := host.EncodeInput(sent)
			require.NoError(t, err)
			received, err := wire.DecodeInput(data)
			require.NoError(t, err)
			assert.Equal(t, sent, received)
		})
	}
}

// fill gives each field a value of its own, so that one that is lost or swapped shows.
func fill(t *testing.T, v reflect.Value, count *int) {
	t.Helper()
	*count++
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		v.SetBytes([]byte(strconv.Itoa(*count)))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field, count)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), count)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), count)
	case kind == reflect.String:
		v.SetString("żółw\n" + strconv.Itoa(*count))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt(), v.CanUint(), v.CanFloat():
		v.Set(reflect.ValueOf(*count).Convert(v.Type()))
	default:
		require.Equal(t, reflect.TypeFor[protocol.Event](), v.Type(), "fill has no value for this type")
	}
}

// An event that is missing from the list would be refused, and the test above would never try it.
func TestEveryEventIsListed(t *testing.T) {
	files, err := filepath.Glob("../../policy/protocol/*.go")
	require.NoError(t, err)
	var declared, listed []string
	for _, file := range files {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		for _, match := range regexp.MustCompile(`(\w+)\) isEvent\(\)`).FindAllStringSubmatch(string(source), -1) {
			declared = append(declared, match[1])
		}
	}
	for _, event := range protocol.Events {
		listed = append(listed, reflect.TypeOf(event).Name())
	}
	assert.ElementsMatch(t, declared, listed)
}

// The loader leaves tokens out when it has not asked Pi, and that is not the same as none.
func TestAnInputIsReadAsTheLoaderWritesIt(t *testing.T) {
	for field, tokens := range map[string]*int{``: nil, `"tokens":0,`: new(0)} {
		received, err := wire.DecodeInput([]byte(`settled 1 3 {"whole":true,"entries":[{"id":"a","kind":"user","tokens":2}],` +
			field + `"event":{"idle":true,"aborted":false}}`))
		require.NoError(t, err)
		assert.Equal(t, protocol.Input{
			Now: 1, Whole: true, Entries: []protocol.Entry{{ID: "a", Kind: protocol.EntryUser, Tokens: 2}},
			Window: 3, Tokens: tokens, Event: protocol.Settled{Idle: true},
		}, received)
	}
}

func TestABadRequestIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		export        wire.Export
		request, want string
	}{
		{wire.Step, `exploded 0 0`, `step: unknown type "exploded"`},
		{wire.Step, `settled 0 0 {"event":{"idel":true}}`, `step: settled: json: unknown field "idel"`},
		{wire.Step, `settled 0 0 {"widow":1}`, `step: settled: json: unknown field "widow"`},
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
