package host_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/test/scenario"
	"pi-compact-ahead/wasm/wire"
)

func TestNode(t *testing.T) {
	t.Parallel()
	agreesWithNative(t, host.NewNode(t).Start)
}

func TestBun(t *testing.T) {
	t.Parallel()
	agreesWithNative(t, host.NewBun(t).Start)
}

// The subtests share one compilation.
func TestWazero(t *testing.T) {
	t.Parallel()
	wazero := host.NewWazero(t)
	agreesWithNative(t, wazero.Start)

	t.Run("imports only WASI", func(t *testing.T) {
		require.NotEmpty(t, wazero.Compiled.ImportedFunctions())
		for _, function := range wazero.Compiled.ImportedFunctions() {
			module, name, _ := function.Import()
			assert.Equal(t, "wasi_snapshot_preview1", module, name)
		}
	})

	t.Run("memory stays flat", func(t *testing.T) {
		instance := wazero.Instantiate(t)
		pi := scenario.NewPi(t, only(instance))
		memoryAfter := func(cycles int) int {
			runCycles(pi, cycles)
			return instance.MemoryBytes()
		}
		warm := memoryAfter(40)
		later := memoryAfter(60)
		t.Logf("%d KB after 40 compactions, %d KB after 100", warm>>10, later>>10)
		assert.LessOrEqual(t, later-warm, 1<<20)
	})

	t.Run("garbage traps nothing", func(t *testing.T) {
		for seed := range 10 {
			survives(t, host.BesideNative(wazero.Start), garbage.Example(seed))
		}
	})
}

func agreesWithNative(t *testing.T, engine host.Engine) {
	t.Run("scenarios", func(t *testing.T) { scenario.Check(t, engine) })

	// The loader and Go cut this text into different pieces, and Go's end inside characters.
	t.Run("long text", func(t *testing.T) {
		module := host.BesideNative(engine)(t)
		parts := history(100_000)
		parts[0].Text = strings.Repeat("żółw🐢 ", 15_000) + "końcówka"

		answer, err := host.Read[recall.Answer](module, wire.BeginRecall, recall.Request{Query: "KOŃCÓWKA"}, parts)
		require.NoError(t, err)
		assert.Contains(t, answer.Text, "🐢 końcówka")
		built, err := host.Read[record.Record](module, wire.BeginRecord, protocol.RecordOptions{BudgetTokens: 2000}, parts)
		require.NoError(t, err)
		assert.Contains(t, built.Text, "🐢 końcówka")
	})

	t.Run("a refusal is a reply", func(t *testing.T) {
		reply, err := host.BesideNative(engine)(t).Call(wire.ThresholdTokens, []byte(`{"pass":4}`))
		require.NoError(t, err)
		assert.Contains(t, string(reply), "must be 1, 2 or 3")
	})
}

func TestBesideNativeNoticesADifference(t *testing.T) {
	configured := host.Native(t)
	scenario.NewPi(t, only(configured)).Do("prompt 100")

	_, err := host.BesideNative(only(configured))(t).Call(wire.Step, []byte(`commanded 0 0`))
	require.ErrorContains(t, err, "differs from native Go")
}

func TestAnOrdinaryTurnSendsAFewHundredBytes(t *testing.T) {
	for name, setup := range map[string][]string{
		"nothing prepared": {"model acme/huge 10000000", "past 10000 200", "prompt 100", "turns 1 2500"},
		"checkpoint ready": {"prompt 5000", "turns 15 5000", "summary"},
	} {
		t.Run(name, func(t *testing.T) {
			module := &recorder{Module: host.Native(t)}
			pi := scenario.NewPi(t, only(module))
			pi.Do(setup...)
			module.calls = nil
			pi.Do("turns 1 2500")

			sent := 0
			for _, call := range module.calls {
				sent += len(call.request)
			}
			t.Logf("%d bytes in %d calls", sent, len(module.calls))
			assert.Positive(t, sent)
			assert.Less(t, sent, 700)
		})
	}
}

// Linear memory grows in steps that would hide a small leak, so this weighs the live heap.
func TestTheMachineKeepsOnlyTheSizesOfPastRequests(t *testing.T) {
	conversation := &recorder{Module: host.Native(t)}
	pi := scenario.NewPi(t, only(conversation))
	runCycles(pi, 50)
	warmUp := len(conversation.calls)
	runCycles(pi, 150)

	module := wire.NewModule()
	heapAfter := func(calls []call) int {
		for _, call := range calls {
			module.Call(call.export, call.request)
		}
		runtime.GC()
		runtime.GC() // a sync.Pool takes two to empty
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	warm, later := heapAfter(conversation.calls[:warmUp]), heapAfter(conversation.calls[warmUp:])
	runtime.KeepAlive([]any{module, conversation})
	t.Logf("%+d bytes from 50 compactions to 200", later-warm)
	// The estimate of savings needs the size of every request.
	const requestsPerCycle, bytesPerRequest = 16, 128
	assert.InDelta(t, warm, later, 16<<10+150*requestsPerCycle*bytesPerRequest)
}

func runCycles(pi *scenario.Pi, cycles int) {
	for range cycles {
		pi.Do("prompt 20")
		pi.RunUntilCompacted()
		pi.Do("reply 100", "status")
	}
}

// only is an engine with a single instance.
func only(module host.Module) host.Engine { return func(testing.TB) host.Module { return module } }

type call struct {
	export  wire.Export
	request []byte
}

func (c call) String() string   { return fmt.Sprintf("%s %s", c.export, c.request) }
func (c call) GoString() string { return c.String() }

// recorder keeps the calls that pass through it.
type recorder struct {
	host.Module
	calls []call
}

func (r *recorder) Call(export wire.Export, request []byte) ([]byte, error) {
	r.calls = append(r.calls, call{export, slices.Clone(request)})
	return r.Module.Call(export, request)
}
