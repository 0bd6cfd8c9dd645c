package pi

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"pi-compact-ahead/test/scope"
)

// Home is a place to run Pi, any number of times.
type Home struct {
	// Options apply to each later start, so a restart can drop the extension or
	// change the version. Files and settings are written only once.
	Options Options

	Dir        string // $HOME
	AgentDir   string
	ProjectDir string // the working directory

	t    scope.T
	root string
}

// NewHome lays out a home that lasts as long as t.
func NewHome(t scope.T, options Options) *Home {
	t.Helper()
	dir := scope.TempDir(t)
	h := &Home{
		Options:    options,
		Dir:        dir,
		AgentDir:   filepath.Join(dir, ".pi/agent"),
		ProjectDir: filepath.Join(dir, "project"),
		t:          t,
		root:       Root(t),
	}
	scope.Must(t, os.MkdirAll(h.ProjectDir, 0o750))
	scope.Must(t, os.MkdirAll(h.cacheDir(), 0o750))
	h.writeJSON("models.json", modelsFile(options.Provider))
	h.writeJSON("settings.json", settingsFile(options))
	h.writeAll(h.AgentDir, options.AgentFiles)
	h.writeAll(h.ProjectDir, options.ProjectFiles)
	h.writeAll(h.Dir, options.HomeFiles)
	return h
}

// WriteAgentFile writes a file under the agent directory, such as auto-compact.json.
func (h *Home) WriteAgentFile(name, text string) {
	h.t.Helper()
	h.writeAll(h.AgentDir, map[string]string{name: text})
}

// WriteProjectFile writes a file under the project, such as .pi/auto-compact.json.
func (h *Home) WriteProjectFile(name, text string) {
	h.t.Helper()
	h.writeAll(h.ProjectDir, map[string]string{name: text})
}

func (h *Home) writeAll(dir string, files map[string]string) {
	h.t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		scope.Must(h.t, os.MkdirAll(filepath.Dir(path), 0o750))
		scope.Must(h.t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func (h *Home) writeJSON(name string, value any) {
	h.t.Helper()
	encoded, err := json.Marshal(value)
	scope.Must(h.t, err)
	h.WriteAgentFile(name, string(encoded))
}

// extensionFile is the same for all homes that have this source, because jiti caches what it compiles by path.
func (h *Home) extensionFile(name, source string) string {
	dir := filepath.Join(h.cacheDir(), fmt.Sprintf("%.8x", sha256.Sum256([]byte(source))))
	draft, path := filepath.Base(h.Dir), filepath.Join(dir, name)
	h.writeAll(dir, map[string]string{draft: source})
	scope.Must(h.t, os.Rename(filepath.Join(dir, draft), path)) // another test's Pi may be reading it
	return path
}

// cacheDir is every Pi's TMPDIR, where Node and jiti keep what they compile.
func (h *Home) cacheDir() string { return filepath.Join(h.root, "node_modules/.cache/pi") }

func (h *Home) extensionPaths() []string {
	var paths []string
	if h.Options.Extension != "" {
		paths = append(paths, h.Options.Extension)
	}
	for _, name := range slices.Sorted(maps.Keys(h.Options.Extensions)) {
		paths = append(paths, h.extensionFile(name, h.Options.Extensions[name]))
	}
	if !h.Options.NoControls {
		paths = append(paths, filepath.Join(h.root, "test/pi/controls.ts"))
	}
	return paths
}

type object = map[string]any

func settingsFile(options Options) object {
	first := options.Provider.Models()[0]
	settings := object{
		"defaultProvider": first.Provider,
		"defaultModel":    first.ID,
		"retry":           object{"baseDelayMs": 10},
	}
	maps.Copy(settings, options.Settings)
	return settings
}
