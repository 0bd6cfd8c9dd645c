//go:build wasip1

// Command wasm is the WASI reactor that the loader runs. Package wire describes its exports.
package main

import (
	"runtime/debug"
	"unsafe"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/wasm/wire"
)

var (
	module = wire.NewModule()
	// Both are globals so that the collector leaves them alone while the host uses them.
	request, reply []byte
)

const largeStep = 256 << 10

func main() {}

//go:wasmexport protocol_version
func protocolVersion() uint32 { return protocol.Version }

//go:wasmexport buffer
func buffer(size uint32) *byte {
	if int(size) > len(request) {
		request = make([]byte, size)
	}
	return unsafe.SliceData(request)
}

//go:wasmexport step
func step(size uint32) uint64 {
	// Nearly all that a whole branch allocates is in use until the step ends, so collecting meanwhile only costs time.
	if size > largeStep {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
	}
	return call(wire.Step, size)
}

//go:wasmexport threshold_tokens
func thresholdTokens(size uint32) uint64 { return call(wire.ThresholdTokens, size) }

//go:wasmexport check_config
func checkConfig(size uint32) uint64 { return call(wire.CheckConfig, size) }

//go:wasmexport hide
func hide(size uint32) uint64 { return call(wire.Hide, size) }

//go:wasmexport begin_record
func beginRecord(size uint32) uint64 { return call(wire.BeginRecord, size) }

//go:wasmexport begin_files
func beginFiles(size uint32) uint64 { return call(wire.BeginFiles, size) }

//go:wasmexport begin_recall
func beginRecall(size uint32) uint64 { return call(wire.BeginRecall, size) }

//go:wasmexport offer_part
func offerPart(size uint32) uint64 { return call(wire.OfferPart, size) }

//go:wasmexport open_part
func openPart(size uint32) uint64 { return call(wire.OpenPart, size) }

//go:wasmexport write_part
func writePart(size uint32) uint64 { return call(wire.WritePart, size) }

//go:wasmexport finish
func finish(size uint32) uint64 { return call(wire.Finish, size) }

// call returns the reply's address in the high half, and its length in the low.
func call(export wire.Export, size uint32) uint64 {
	reply = module.Call(export, request[:min(int(size), len(request))])
	return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(reply))))<<32 | uint64(len(reply))
}
