package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"pi-compact-ahead/wasm/wire"
)

// BesideNative makes every call on native Go too, and fails one whose replies differ.
func BesideNative(engine Engine) Engine {
	return func(tb testing.TB) Module { return twin{built: engine(tb), native: wire.NewModule()} }
}

type twin struct {
	built  Module
	native *wire.Module
}

func (t twin) Call(export wire.Export, request []byte) ([]byte, error) {
	got, err := t.built.Call(export, request)
	if err != nil {
		return nil, err
	}
	if want := t.native.Call(export, request); !sameJSON(got, want) {
		return nil, fmt.Errorf("%s differs from native Go (is the module stale? run scripts/build)\nnative: %s\nbuilt:  %s", export, want, got)
	}
	return got, nil
}

// sameJSON allows for JavaScript, which encodes the same value with other escapes.
func sameJSON(a, b []byte) bool {
	var x, y any
	return bytes.Equal(a, b) || (json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y))
}
