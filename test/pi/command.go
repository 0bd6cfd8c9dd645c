package pi

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-compact-ahead/test/scope"
)

// Env is Pi's whole environment.
func (h *Home) Env() []string {
	return append([]string{
		"HOME=" + h.Dir,
		"PATH=" + filepath.Dir(Node.executable(h.root)) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"TMPDIR=" + h.cacheDir(),
		"NODE_COMPILE_CACHE=" + filepath.Join(h.cacheDir(), "node-compile-cache"), // 0.85 does not ask for it itself
		"LANG=C.UTF-8",
		"PI_CODING_AGENT_DIR=" + h.AgentDir,
		"PI_OFFLINE=1",
		"PI_TELEMETRY=0",
	}, h.Options.Env...)
}

// CommandLine runs Pi with args, then the home's extensions and arguments.
func (h *Home) CommandLine(args ...string) []string {
	line := []string{h.Options.Runtime.executable(h.root)}
	// A test's Pi ends before optimizing the module has paid. test/host runs it optimized, as do the demo and the benchmark.
	if testing.Testing() && h.Options.Runtime != Bun {
		line = append(line, "--no-wasm-dynamic-tiering", "--no-wasm-tier-up")
	}
	line = append(append(line, h.Options.Version.script(h.root)), args...)
	for _, path := range h.extensionPaths() {
		line = append(line, "-e", path)
	}
	return append(line, h.Options.Args...)
}

// ShellCommand is a line of sh that runs Pi in the project, as for tmux new-session.
func (h *Home) ShellCommand(args ...string) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	words := slices.Concat(h.Env(), h.CommandLine(args...))
	for i, word := range words {
		words[i] = quote(word)
	}
	return "cd " + quote(h.ProjectDir) + ` && exec env -i TERM="$TERM" ` + strings.Join(words, " ")
}

func (h *Home) command(ctx context.Context, args []string) *exec.Cmd {
	line := h.CommandLine(args...)
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Env = h.ProjectDir, h.Env()
	cmd.WaitDelay = time.Second // a tool's child may outlive Pi and hold its pipes
	return cmd
}

// Result is what a Pi that has exited left behind.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Events reads Stdout as JSON mode writes it. A line that is not JSON has no type.
func (r Result) Events() Records {
	var events Records
	for line := range strings.Lines(r.Stdout) {
		events = append(events, parseRecord(line))
	}
	return events
}

// Print runs pi -p with the prompts.
func (h *Home) Print(prompts ...string) Result {
	h.t.Helper()
	return h.Run(append([]string{"-p"}, prompts...)...)
}

// JSON runs pi --mode json with the prompts.
func (h *Home) JSON(prompts ...string) Result {
	h.t.Helper()
	return h.Run(append([]string{"--mode", "json"}, prompts...)...)
}

// Run runs Pi with no input until it exits. For a subcommand such as install,
// which takes no -e, use a home with NoControls and no extensions.
func (h *Home) Run(args ...string) Result {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), 2*scope.Silence)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := h.command(ctx, args)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		h.t.Fatalf("pi did not exit: %v\nstderr: %s", ctx.Err(), &stderr)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		scope.Must(h.t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}
