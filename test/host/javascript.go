package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/wasm/wire"
)

// JavaScript is a process that runs the module through jsbridge/module/module.ts. It
// holds one instance at a time.
type JavaScript struct {
	// Busy is the time that calls have taken in the loader and the module, without the pipe to them.
	Busy time.Duration
	// MemoryBytes is the size of the instance's linear memory.
	MemoryBytes int

	requests *json.Encoder
	replies  *json.Decoder
}

// NewNode starts the Node that Pi runs on.
func NewNode(tb testing.TB) *JavaScript { return newJavaScript(tb, "node_modules/node/bin/node") }

// NewBun starts Bun.
func NewBun(tb testing.TB) *JavaScript { return newJavaScript(tb, "node_modules/.bin/bun") }

func newJavaScript(tb testing.TB, program string) *JavaScript {
	tb.Helper()
	command := exec.Command(inCheckout(program), inCheckout("test/host/serve.ts"))
	command.Stderr = os.Stderr
	stdin, err := command.StdinPipe()
	require.NoError(tb, err)
	stdout, err := command.StdoutPipe()
	require.NoError(tb, err)
	require.NoError(tb, command.Start(), "run npm ci")
	tb.Cleanup(func() { require.NoError(tb, errors.Join(stdin.Close(), command.Wait())) })
	return &JavaScript{requests: json.NewEncoder(stdin), replies: json.NewDecoder(stdout)}
}

// Start is an [Engine]. The new instance takes the place of the one before.
func (j *JavaScript) Start(tb testing.TB) Module {
	tb.Helper()
	_, err := j.Call("instantiate", nil)
	require.NoError(tb, err)
	return j
}

// Call implements [Module]. The loader takes a transcript in one go, so the
// module sees none of it before [wire.Finish].
func (j *JavaScript) Call(export wire.Export, request []byte) ([]byte, error) {
	call := struct {
		Name    wire.Export `json:"name"`
		Request []byte      `json:"request,omitempty"`
	}{export, request}
	var outcome struct {
		Reply, Trap string
		Nanoseconds time.Duration
		MemoryBytes int
	}
	if err := j.requests.Encode(call); err != nil {
		return nil, fmt.Errorf("sending %s: %w", export, err)
	}
	if err := j.replies.Decode(&outcome); err != nil {
		return nil, fmt.Errorf("awaiting %s: %w", export, err)
	}
	if outcome.Trap != "" {
		return nil, errors.New(outcome.Trap)
	}
	j.Busy += outcome.Nanoseconds
	j.MemoryBytes = outcome.MemoryBytes
	return []byte(outcome.Reply), nil
}
