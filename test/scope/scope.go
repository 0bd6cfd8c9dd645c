// Package scope lets one set of test tools serve both tests and programs.
//
// The tools take a [T] and stop it when they fail, so their callers check no
// errors. A test passes its *testing.T. A program gets a T from [Run].
package scope

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
)

// T is the part of testing.TB that the tools need.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// Run calls work, then its cleanups, and returns the first failure.
func Run(ctx context.Context, work func(T)) error {
	ctx, cancel := context.WithCancel(ctx)
	p := &program{ctx: ctx}
	untilFatal(func() { work(p) })
	cancel()
	for _, cleanup := range slices.Backward(p.cleanups) {
		untilFatal(cleanup)
	}
	return p.err
}

// Must stops t if err is not nil.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// TempDir makes a directory that is removed with t. Its path is short, unlike
// that of testing's, because paths end up in requests and count as tokens.
func TempDir(t T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "pi")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// untilFatal gives f a goroutine of its own, which Fatalf may end.
func untilFatal(f func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}

type program struct {
	ctx      context.Context
	cleanups []func()
	err      error
}

func (p *program) Helper()                  {}
func (p *program) Context() context.Context { return p.ctx }
func (p *program) Cleanup(f func())         { p.cleanups = append(p.cleanups, f) }

func (p *program) Fatalf(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	runtime.Goexit()
}
