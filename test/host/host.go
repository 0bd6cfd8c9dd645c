// Package host runs the module natively, on wazero, and on Node and Bun through
// the loader, all behind one interface. test/wasmtime adds wasmtime.
package host

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/wasm/wire"
)

// Module is one instance of the module.
type Module interface {
	// Call returns the export's reply. An error is a trap: a refusal is a reply.
	Call(export wire.Export, request []byte) ([]byte, error)
}

// Engine starts instances. Each lasts until its test ends.
type Engine func(testing.TB) Module

// Native starts the module's Go code without wasm.
func Native(testing.TB) Module { return native{wire.NewModule()} }

type native struct{ module *wire.Module }

func (n native) Call(export wire.Export, request []byte) ([]byte, error) {
	return n.module.Call(export, request), nil
}

// Wasm reads the built module.
func Wasm(tb testing.TB) []byte {
	tb.Helper()
	wasm, err := os.ReadFile(inCheckout("wasm/compact-ahead.wasm"))
	require.NoError(tb, err, "run scripts/build")
	return wasm
}

// Unpack splits an export's return value into the reply's address and length.
func Unpack(packed uint64) (address, length uint32) { return uint32(packed >> 32), uint32(packed) }

func inCheckout(path string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", path)
}
