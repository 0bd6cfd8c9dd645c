package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"pi-compact-ahead/wasm/wire"
)

// Wazero is the built module, compiled by wazero.
type Wazero struct {
	Compiled wazero.CompiledModule
	runtime  wazero.Runtime
}

// NewWazero compiles the module, which takes seconds.
func NewWazero(tb testing.TB) *Wazero {
	tb.Helper()
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	w := &Wazero{runtime: wazero.NewRuntime(ctx)}
	tb.Cleanup(func() { require.NoError(tb, w.runtime.Close(ctx)) })

	wasi_snapshot_preview1.MustInstantiate(ctx, w.runtime)
	var err error
	w.Compiled, err = w.runtime.CompileModule(ctx, Wasm(tb))
	require.NoError(tb, err)
	return w
}

// Start is an [Engine].
func (w *Wazero) Start(tb testing.TB) Module { return w.Instantiate(tb) }

// Instantiate starts an instance, with wazero's fixed clock and randomness.
func (w *Wazero) Instantiate(tb testing.TB) *WazeroInstance {
	tb.Helper()
	instance := &WazeroInstance{functions: map[wire.Export]api.Function{}}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStderr(&instance.stderr)
	var err error
	instance.module, err = w.runtime.InstantiateModule(context.Background(), w.Compiled, config)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, instance.module.Close(context.Background())) })
	return instance
}

// WazeroInstance is a [Module].
type WazeroInstance struct {
	module    api.Module
	functions map[wire.Export]api.Function
	stderr    bytes.Buffer
}

// MemoryBytes is the size of the linear memory, which never shrinks.
func (w *WazeroInstance) MemoryBytes() int { return int(w.module.Memory().Size()) }

// Call implements [Module].
func (w *WazeroInstance) Call(export wire.Export, request []byte) ([]byte, error) {
	room, err := w.invoke("buffer", len(request))
	if err != nil {
		return nil, err
	}
	if !w.module.Memory().Write(uint32(room), request) {
		return nil, errors.New("the buffer lies outside the memory")
	}
	packed, err := w.invoke(export, len(request))
	if err != nil {
		return nil, err
	}
	reply, ok := w.module.Memory().Read(Unpack(packed))
	if !ok {
		return nil, errors.New("the reply lies outside the memory")
	}
	return bytes.Clone(reply), nil
}

func (w *WazeroInstance) invoke(export wire.Export, size int) (uint64, error) {
	// Each look-up allocates a stack.
	if w.functions[export] == nil {
		w.functions[export] = w.module.ExportedFunction(string(export))
	}
	results, err := w.functions[export].Call(context.Background(), uint64(size))
	if err != nil {
		return 0, fmt.Errorf("%s trapped: %w\n%s", export, err, &w.stderr)
	}
	return results[0], nil
}
