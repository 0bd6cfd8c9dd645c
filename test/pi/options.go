package pi

import (
	"os"
	"path/filepath"

	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Options describe a [Home]. Only Provider is required.
type Options struct {
	// Provider serves the models. Pi starts on its first.
	Provider *provider.Server
	// Extension is the path of the package under test, usually [Root]. Empty is plain Pi.
	Extension string
	// Extensions are the sources of further extensions by file name. They load
	// after Extension, in order of name.
	Extensions map[string]string
	// NoControls leaves out the extension behind [Pi.Tree] and [Pi.Reload].
	NoControls bool

	Version Version // Default: Latest.
	Runtime Runtime // Default: Node.

	// Settings are top-level keys of Pi's settings.json. By default Pi retries after 10 ms.
	Settings map[string]any
	// Files by path, relative to the agent directory, the project and the home directory.
	AgentFiles, ProjectFiles, HomeFiles map[string]string
	// Args are added to every command line, as in --no-session, or --approve to trust the project.
	Args []string
	// Env holds further variables, as NAME=value. They win over the usual ones.
	Env []string
}

// Version is a release of Pi.
type Version string

// The releases in node_modules.
const (
	Latest Version = "1.11.0"
	Oldest Version = "0.85.0"
)

// Runtime is a JavaScript runtime.
type Runtime string

// The runtimes in node_modules.
const (
	Node Runtime = "node"
	Bun  Runtime = "bun"
)

func (v Version) script(root string) string {
	pkg := "@earendil-works/pi-coding-agent"
	if v == Oldest {
		pkg = "pi-oldest"
	}
	return filepath.Join(root, "node_modules", pkg, "dist/bundle/cli.js")
}

func (r Runtime) executable(root string) string {
	if r == Bun {
		return filepath.Join(root, "node_modules/.bin/bun")
	}
	return filepath.Join(root, "node_modules/node/bin/node")
}

// Root is the checkout that holds the working directory.
func Root(t scope.T) string {
	t.Helper()
	dir, err := os.Getwd()
	scope.Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(Latest.script(dir)); err == nil {
			return dir
		}
	}
	t.Fatalf("Pi is not installed here: run npm ci in the checkout")
	return ""
}
