// Package wasmtime runs the built module on wasmtime, and counts the fuel that
// it burns. It is a Go module of its own because wasmtime is large and needs cgo.
package wasmtime

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/bytecodealliance/wasmtime-go/v25"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

const (
	wasi     = "wasi_snapshot_preview1"
	fullTank = math.MaxInt64
)

// Engine is the built module, compiled to count fuel: about one unit an instruction.
type Engine struct {
	engine *wasmtime.Engine
	linker *wasmtime.Linker
	module *wasmtime.Module
}

// Compile compiles a module, and fixes the clock and randomness that it sees, so that its fuel is exact.
func Compile(wasm []byte) (*Engine, error) {
	config := wasmtime.NewConfig()
	config.SetConsumeFuel(true)
	// Compiling takes longer than all the tests, and fuel is counted before optimization.
	config.SetCraneliftOptLevel(wasmtime.OptLevelNone)
	engine := wasmtime.NewEngineWithConfig(config)
	module, err := wasmtime.NewModule(engine, wasm)
	if err != nil {
		return nil, err
	}

	linker := wasmtime.NewLinker(engine)
	linker.AllowShadowing(true)
	if err := linker.DefineWasi(); err != nil {
		return nil, err
	}
	for name, function := range map[string]any{"clock_time_get": stoppedClock, "random_get": fixedRandomness} {
		if err := linker.FuncWrap(wasi, name, function); err != nil {
			return nil, err
		}
	}
	return &Engine{engine: engine, linker: linker, module: module}, nil
}

// The Go runtime refuses a clock that reads zero.
func stoppedClock(caller *wasmtime.Caller, _ int32, _ int64, result int32) int32 {
	binary.LittleEndian.PutUint64(memoryOf(caller)[result:], 1)
	return 0
}

func fixedRandomness(caller *wasmtime.Caller, address, length int32) int32 {
	copy(memoryOf(caller)[address:], bytes.Repeat([]byte{1}, int(length)))
	return 0
}

func memoryOf(caller *wasmtime.Caller) []byte {
	return caller.GetExport("memory").Memory().UnsafeData(caller)
}

// Start is a [host.Engine].
func (e *Engine) Start(tb testing.TB) host.Module { return e.instantiate(tb, wasmtime.NewWasiConfig()) }

// StartUncollected starts an instance whose garbage collector is off, since a
// collection charges whichever calls it falls on for what others allocated.
func (e *Engine) StartUncollected(tb testing.TB) *Instance {
	config := wasmtime.NewWasiConfig()
	config.SetEnv([]string{"GOGC"}, []string{"off"})
	return e.instantiate(tb, config)
}

func (e *Engine) instantiate(tb testing.TB, config *wasmtime.WasiConfig) *Instance {
	tb.Helper()
	store := wasmtime.NewStore(e.engine)
	tb.Cleanup(store.Close)
	config.InheritStderr()
	store.SetWasi(config)
	require.NoError(tb, store.SetFuel(fullTank))

	instance, err := e.linker.Instantiate(store, e.module)
	require.NoError(tb, err)
	_, err = instance.GetFunc(store, "_initialize").Call(store)
	require.NoError(tb, err)
	return &Instance{store: store, instance: instance, memory: instance.GetExport(store, "memory").Memory()}
}

// Instance is a [host.Module].
type Instance struct {
	store    *wasmtime.Store
	instance *wasmtime.Instance
	memory   *wasmtime.Memory
}

// Burned is all the fuel that the instance has used.
func (i *Instance) Burned(tb testing.TB) uint64 {
	tb.Helper()
	left, err := i.store.GetFuel()
	require.NoError(tb, err)
	return fullTank - left
}

// Call implements [host.Module].
func (i *Instance) Call(export wire.Export, request []byte) ([]byte, error) {
	room, err := invoke[int32](i, "buffer", len(request))
	if err != nil {
		return nil, err
	}
	copy(i.memory.UnsafeData(i.store)[uint32(room):], request)
	packed, err := invoke[int64](i, export, len(request))
	if err != nil {
		return nil, err
	}
	address, length := host.Unpack(uint64(packed))
	return bytes.Clone(i.memory.UnsafeData(i.store)[address:][:length]), nil
}

func invoke[Result int32 | int64](i *Instance, export wire.Export, size int) (Result, error) {
	result, err := i.instance.GetFunc(i.store, string(export)).Call(i.store, int32(size))
	if err != nil {
		return 0, fmt.Errorf("%s trapped: %w", export, err)
	}
	return result.(Result), nil
}
