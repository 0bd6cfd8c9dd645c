package pi

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"pi-compact-ahead/test/scope"
)

// Terminal is Pi's terminal interface, under a tmux server of its own.
type Terminal struct {
	Home *Home

	t      scope.T
	socket string
	// reports counts the lines that tmux has written.
	reports scope.Watched[int]
}

// ShellLine is on the terminal before Pi starts, and stays until Pi wipes the scrollback.
const ShellLine = "$ pi"

// tmuxConfig ends the server with the test, and leaves a Pi that has ended on the screen.
const tmuxConfig = `set -g destroy-unattached on
set -g remain-on-exit on
set -g status off
set -g history-limit 50000
`

// Terminal runs Pi on a screen of that size, and returns once it takes commands.
func (h *Home) Terminal(columns, rows int, args ...string) *Terminal {
	h.t.Helper()
	dir := scope.TempDir(h.t)
	term := &Terminal{Home: h, t: h.t, socket: filepath.Join(dir, "socket")}
	h.writeAll(dir, map[string]string{"config": tmuxConfig})

	// In control mode, tmux writes a line whenever the screen changes.
	client := term.command("-f", filepath.Join(dir, "config"), "-C",
		"new-session", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows), "echo '"+ShellLine+"'; "+h.ShellCommand(args...))
	client.Stdout = &lineWriter{line: func(string) { term.reports.Update(func(count *int) { *count++ }) }}
	client.WaitDelay = time.Second // The server holds the client's output too.
	_, err := client.StdinPipe()   // The client leaves at the end of its input.
	scope.Must(h.t, err)
	scope.Must(h.t, client.Start())
	h.t.Cleanup(func() { _ = client.Wait() }) // It has been killed by then.
	scope.Must(h.t, term.reports.Await(h.t.Context(), func(count *int) bool { return *count > 0 }))
	term.AwaitText(readyFooter)
	return term
}

// readyFooter is what controls.ts puts in the footer once Pi has started the extensions.
const readyFooter = "[ready]"

func (term *Terminal) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(term.t.Context(), "tmux", append([]string{"-u", "-S", term.socket}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8", "SHELL=/bin/sh"}
	return cmd
}

func (term *Terminal) tmux(args ...string) string {
	term.t.Helper()
	output, err := term.command(args...).CombinedOutput()
	if err != nil {
		term.t.Fatalf("tmux %s: %v: %s", args[0], err, output)
	}
	return string(output)
}

// Press sends keys by tmux's names for them, such as C-o or PageUp.
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	term.tmux(append([]string{"send-keys"}, keys...)...)
}

// Type sends text as keystrokes.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	term.tmux("send-keys", "-l", "--", text)
}

// Submit pastes a line and sends it. A paste opens no list of completions, which would take the Enter.
func (term *Terminal) Submit(line string) {
	term.t.Helper()
	term.Type("\x1b[200~" + line + "\x1b[201~\r")
}

// Resize changes the size of the screen.
func (term *Terminal) Resize(columns, rows int) {
	term.t.Helper()
	term.tmux("resize-window", "-x", strconv.Itoa(columns), "-y", strconv.Itoa(rows))
}

// Screen is the text in view.
func (term *Terminal) Screen() string {
	term.t.Helper()
	return term.tmux("capture-pane", "-p")
}

// Scrollback is the text that has scrolled out of view, and then the screen. In fullscreen, Pi scrolls by itself instead.
func (term *Terminal) Scrollback() string {
	term.t.Helper()
	return term.tmux("capture-pane", "-p", "-S", "-")
}

// Styled is Scrollback with the escape codes of its colours.
func (term *Terminal) Styled() string {
	term.t.Helper()
	return term.tmux("capture-pane", "-p", "-e", "-S", "-")
}

// Await returns what look sees, as soon as that is ready. Pi may be in the middle of drawing it.
func (term *Terminal) Await(what string, look func() string, ready func(text string) bool) string {
	term.t.Helper()
	ctx, cancel := context.WithTimeout(term.t.Context(), scope.Silence) // A spinner is never silent.
	defer cancel()
	for {
		changed := term.reports.View(func(*int) {})
		text := look()
		if ready(text) {
			return text
		}
		select {
		case <-changed:
		case <-ctx.Done():
			term.t.Fatalf("waiting for %s: %v\n%s", what, ctx.Err(), text)
		}
	}
}

// AwaitText returns the screen once it shows text.
func (term *Terminal) AwaitText(text string) string {
	term.t.Helper()
	return term.Await(text, term.Screen, func(screen string) bool { return strings.Contains(screen, text) })
}
