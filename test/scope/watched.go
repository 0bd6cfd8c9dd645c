package scope

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Silence is how long a wait lasts with nothing happening. It only turns a
// hang into a failure: nothing that works depends on it. A program may raise it before it waits.
var Silence = 90 * time.Second

// Watched is state that goroutines change and wait on. The zero value is ready to use.
type Watched[S any] struct {
	mu      sync.Mutex
	state   S
	changed chan struct{}
}

// Update changes the state and wakes those who wait.
func (w *Watched[S]) Update(change func(*S)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.state)
	if w.changed != nil {
		close(w.changed)
		w.changed = nil
	}
}

// View shows look the state, and returns a channel that closes at the next update.
func (w *Watched[S]) View(look func(*S)) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	look(&w.state)
	if w.changed == nil {
		w.changed = make(chan struct{})
	}
	return w.changed
}

// Await returns once ready does, or with an error after [Silence].
func (w *Watched[S]) Await(ctx context.Context, ready func(*S) bool) error {
	for {
		var done bool
		changed := w.View(func(state *S) { done = ready(state) })
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(Silence):
			return fmt.Errorf("nothing happened for %v", Silence)
		}
	}
}
