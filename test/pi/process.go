package pi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

// Pi is a Pi running in RPC mode.
type Pi struct {
	Home *Home

	t      scope.T
	pid    int
	stdin  io.WriteCloser
	sent   int
	output scope.Watched[output]
}

// output is everything Pi has written.
type output struct {
	events              Records
	stderr              []byte
	running, compacting bool
	exited              bool
	exitCode            int
}

// Start runs Pi in RPC mode in a new home.
func Start(t scope.T, options Options) *Pi {
	t.Helper()
	return NewHome(t, options).Start()
}

// Start runs Pi in RPC mode, and returns once it answers. A Pi that is still
// running when the test ends is killed.
func (h *Home) Start(args ...string) *Pi {
	h.t.Helper()
	p := &Pi{Home: h, t: h.t}
	ctx, kill := context.WithCancel(context.Background())
	h.t.Cleanup(kill)
	cmd := h.command(ctx, append([]string{"--mode", "rpc"}, args...))
	cmd.Stdout = &lineWriter{line: p.receive}
	cmd.Stderr = stderrWriter{p}
	var err error
	p.stdin, err = cmd.StdinPipe()
	scope.Must(h.t, err)
	scope.Must(h.t, cmd.Start())
	p.pid = cmd.Process.Pid

	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = cmd.Wait() // the exit code says it all
		p.output.Update(func(o *output) { o.exited, o.exitCode = true, cmd.ProcessState.ExitCode() })
	}()
	h.t.Cleanup(func() {
		kill()
		<-exited
	})
	p.State()
	return p
}

// PID is the id of Pi's process.
func (p *Pi) PID() int { return p.pid }

// Close shuts Pi down as a client does, by ending its input, and returns its exit code.
func (p *Pi) Close() (exitCode int) {
	p.t.Helper()
	_ = p.stdin.Close() // it is closed already if Pi has exited
	p.await("Pi to exit", func(o *output) bool {
		exitCode = o.exitCode
		return o.exited
	})
	return exitCode
}

// Restart closes Pi and starts another on the same conversation.
func (p *Pi) Restart() *Pi {
	p.t.Helper()
	file := p.SessionFile()
	if code := p.Close(); code != 0 {
		p.t.Fatalf("Pi exited with %d\n%s", code, p.diagnosis())
	}
	return p.Home.Start("--session", file)
}

func (p *Pi) receive(line string) {
	event := parseRecord(line)
	if event.Type == "message_update" {
		return
	}
	p.output.Update(func(o *output) {
		before := o.activity()
		switch event.Type {
		case "agent_start", "agent_settled":
			o.running = event.Type == "agent_start"
		case "compaction_start", "compaction_end":
			o.compacting = event.Type == "compaction_start"
		}
		if now := o.activity(); now != before {
			p.Home.Options.Provider.Observe(now)
		}
		o.events = append(o.events, event)
	})
}

func (o *output) activity() provider.Activity {
	switch {
	case o.compacting:
		return provider.Compacting
	case o.running:
		return provider.Working
	}
	return provider.Idle
}

func (p *Pi) await(what string, ready func(*output) bool) {
	p.t.Helper()
	var done bool
	err := p.output.Await(p.t.Context(), func(o *output) bool {
		done = ready(o)
		return done || o.exited
	})
	switch {
	case err != nil && p.t.Context().Err() != nil:
		p.t.Fatalf("interrupted")
	case err != nil:
		p.t.Fatalf("waiting for %s: %v\n%s", what, err, p.diagnosis())
	case !done:
		p.t.Fatalf("waiting for %s: Pi exited\n%s", what, p.diagnosis())
	}
}

func (p *Pi) diagnosis() string {
	var text strings.Builder
	events := p.Events()
	for _, event := range events[max(0, len(events)-12):] {
		fmt.Fprintf(&text, "  %.240s\n", event.JSON)
	}
	return fmt.Sprintf("last events:\n%sstderr: %s", &text, p.Stderr())
}

// lineWriter splits at LF only, as Pi's protocol demands.
type lineWriter struct {
	line    func(string)
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		w.partial = append(w.partial, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.line(string(w.partial))
			w.partial = w.partial[:0]
		}
	}
	return len(data), nil
}

type stderrWriter struct{ p *Pi }

func (w stderrWriter) Write(data []byte) (int, error) {
	w.p.output.Update(func(o *output) { o.stderr = slices.Concat(o.stderr, data) })
	return len(data), nil
}
