package price

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

//go:embed catalogue.mjs
var lookUpScript string

// assumedLifetime is for models whose cache's lifetime Pi does not know.
const assumedLifetime = 5 * time.Minute

// Model is what the benchmark takes from a real model. No request is sent to it.
type Model struct {
	Name          string // PROVIDER/ID
	Window        int
	Prices        List
	CacheLifetime time.Duration
	// StatesLifetime says that Pi knows the lifetime. It warms no other model's cache.
	StatesLifetime bool
}

// LookUp finds PROVIDER/ID in the catalogue that Pi ships. An empty name is Pi's default model.
func LookUp(t scope.T, name string) Model {
	t.Helper()
	root := pi.Root(t)
	var stderr bytes.Buffer
	node := exec.CommandContext(t.Context(), filepath.Join(root, "node_modules/node/bin/node"), "--input-type=module", "-", name)
	node.Dir, node.Stdin, node.Stderr = root, strings.NewReader(lookUpScript), &stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("%s", cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	var found struct {
		Provider, ID  string
		ContextWindow int
		Cost          List
		PromptCache   struct{ Short int }
	}
	scope.Must(t, json.Unmarshal(output, &found))
	lifetime := time.Duration(found.PromptCache.Short) * time.Second
	return Model{
		Name: found.Provider + "/" + found.ID, Window: found.ContextWindow, Prices: found.Cost,
		CacheLifetime: cmp.Or(lifetime, assumedLifetime), StatesLifetime: lifetime > 0,
	}
}
