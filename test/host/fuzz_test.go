package host_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
	"pi-compact-ahead/wasm/wire"
)

// callSeparator parts the calls in FuzzCalls' input, each of which is an export, a space and the request.
const callSeparator = "\x00"

// FuzzCalls sends any bytes to any exports.
func FuzzCalls(f *testing.F) {
	for _, commands := range [][]string{
		{"past 2 45000", "prompt 10", "summary tokens=15", "turns 1 20000", "status", "recall u1"},
		{`config {"strategy": "settle"}`, "past 2 60000", "prompt 10", "reply 10", "pi-finishes", "/auto-compact history"},
		{`doom-config {modes: {autocompact: {}}}`, "past 3 55000", "prompt 10", "pi-compacts overflow", "escape"},
		{"/auto-compact pin x", "/auto-compact preview", `complete "unpin "`, "quit"},
	} {
		module := &recorder{Module: host.Native(f)}
		scenario.NewPi(f, only(module)).Do(commands...)
		var seed []byte
		for _, call := range module.calls {
			seed = append(seed, call.String()+callSeparator...)
		}
		f.Add(seed)
	}
	for _, calls := range [][]string{
		{`threshold_tokens {"pass":2,"contextWindow":1e308,"baselineTokens":-1,"ratios":[1e308,-1,0.5,7]}`},

		{`begin_record {"budgetTokens":50,"pins":["x"]}`, "write_part early", "open_part u1\nuser\n", "write_part \xf0\x9f", "open_part a1\nargument\nedit\npath\nc1\n5\nnested", "write_part a.go", "finish"},
		{`begin_recall {"id":"r1","offset":3}`, "open_part r1\ntoolResult\nbash", "write_part żółw", "finish", "finish"},
		{`begin_recall {"query":"a b","offset":-1}`, "open_part ", "write_part b a \xff", "finish"},
		{"write_part x", "step null", "step {", "nonsense"},
	} {
		f.Add([]byte(strings.Join(calls, callSeparator)))
	}

	f.Fuzz(func(t *testing.T, data []byte) {
		var calls []call
		for text := range bytes.SplitSeq(data, []byte(callSeparator)) {
			export, request, _ := bytes.Cut(text, []byte(" "))
			calls = append(calls, call{wire.Export(export), request})
		}
		survives(t, host.Native, calls)
	})
}

// FuzzEvents gets past the decoder, which stops most of FuzzCalls' input.
func FuzzEvents(f *testing.F) {
	f.Add(bytes.Repeat([]byte("any bytes steer the generator"), 4000))
	f.Fuzz(func(t *testing.T, data []byte) {
		rapid.MakeFuzz(func(draws *rapid.T) { survives(t, host.Native, garbage.Draw(draws, "calls")) })(t, data)
	})
}

func TestSenselessEventsWedgeNothing(t *testing.T) {
	t.Parallel()
	for seed := range 200 {
		survives(t, host.Native, garbage.Example(seed))
	}
}

// FuzzStored opens a conversation that holds any JSON as one of our entries.
func FuzzStored(f *testing.F) {
	for _, seed := range []string{
		`{"v":1,"checkpoint":{"through":"r5","summary":"S","by":"ladder","pass":2,"due":true,"base":"c1","cost":1e308,"unbilled":{"input":-1}}}`,
		`{"v":1,"checkpoint":{"through":"a5","summary":"S","by":"ahead","base":"c1","edit":"e1"}}`,
		`{"v":1,"note":{"compaction":"c1","by":"ahead","waitedMs":-5,"budgetTokens":9223372036854775807,"coordination":{"entries":[{"text":"x"}]}}}`,
		`{"v":1,"pins":["a",""]}`, `{"v":1,"enabled":false}`, `{"v":1,"discarded":{"reason":"\u001b","cost":-1}}`,
		`{"v":1,"committed":{}}`, `{"v":2}`, `[]`, `null`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if !json.Valid([]byte(data)) {
			t.Skip("Pi would not have read it")
		}
		pi := scenario.NewPi(t, host.Native)
		pi.Do("past 8 5000", "other-compacts a3", "stored "+data, "restart")
		pi.Do("status", "/auto-compact history", "/auto-compact preview", "/auto-compact pins", "/auto-compact on", "prompt 100")
		pi.RunUntilCompacted()
	})
}

// survives makes the calls, and then requires that the same instance compacts a sound conversation.
func survives(t *testing.T, engine host.Engine, calls []call) {
	module := engine(t)
	var asked []protocol.Event
	retired := false
	for _, call := range calls {
		reply, err := module.Call(call.export, call.request)
		require.NoError(t, err, call)
		require.True(t, len(reply) == 0 || json.Valid(reply), "%s got %s", call, reply)
		in, err := wire.DecodeInput(call.request)
		if call.export != wire.Step || err != nil {
			continue
		}
		retired = retired || in.Event == protocol.Closing{} || bytes.Contains(reply, []byte("is also installed"))
		actions, _ := host.DecodeActions(reply)
		for _, action := range actions {
			if compact, ok := action.(protocol.Compact); ok {
				asked = append(asked, protocol.CompactReturned{ID: compact.ID})
			}
		}
	}
	// A machine that is closed, or has met an extension that it replaces, stays down by design.
	if retired {
		return
	}

	// Even a host that has talked nonsense ends the compactions that it began.
	for _, event := range append(asked, protocol.PiCompactionFailed{Aborted: true}) {
		_, err := host.Step(module, protocol.Input{Event: event})
		require.NoError(t, err)
	}
	pi := scenario.NewPi(t, only(module))
	pi.Do("model acme/fresh 200000", "prompt 100")
	pi.RunUntilCompacted()
}
