// Package clock lets time pass in Pi and at the provider alike, without waiting for it.
//
// clock.ts runs in Pi and leads: it moves Pi's dates, fires the timers that fall
// due, and reports each step here. The provider reads the time from [Clock.Now].
package clock

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

//go:embed clock.ts
var extension string

// Clock is real time, plus the pauses so far.
type Clock struct {
	url string

	mu     sync.Mutex
	offset time.Duration
	holds  []hold
}

type hold struct {
	due     time.Duration // as an offset
	release func()
	ended   func() bool
}

// Start returns a clock that lasts as long as t.
func Start(t scope.T) *Clock {
	c := &Clock{}
	server := httptest.NewServer(http.HandlerFunc(c.move))
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

// Install makes a Pi that starts with these options follow the clock.
func (c *Clock) Install(options *pi.Options) {
	options.Extensions["clock.ts"] = extension
	options.Env = append(options.Env, "REPLAY_CLOCK="+c.url)
}

// Pause lets time pass in Pi, and returns when all that fell due is done.
func Pause(agent *pi.Pi, d time.Duration) {
	agent.Slash(fmt.Sprint("/replay-pause ", d.Milliseconds()))
}

// Now is the time in Pi.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(c.offset)
}

// Hold tells the clock of a reply that the provider holds back, so that a pause
// does not wait for it. After d of pauses it calls release, unless the request has ended.
func (c *Clock) Hold(d time.Duration, release func(), ended func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.holds = append(c.holds, hold{due: c.offset + d, release: release, ended: ended})
}

func (c *Clock) move(w http.ResponseWriter, r *http.Request) {
	ms, err := strconv.ParseInt(r.FormValue("offset"), 10, 64)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c.mu.Lock()
	c.offset = time.Duration(ms) * time.Millisecond
	c.holds = slices.DeleteFunc(c.holds, func(h hold) bool {
		if h.due <= c.offset {
			h.release()
		}
		return h.due <= c.offset
	})
	holds := slices.Clone(c.holds)
	c.mu.Unlock()

	// ended asks the provider, which may be asking for the time, so the lock is not held.
	holds = slices.DeleteFunc(holds, func(h hold) bool { return h.ended() })
	held := map[string]int64{"count": int64(len(holds))}
	if len(holds) > 0 {
		held["due"] = slices.MinFunc(holds, func(a, b hold) int { return int(a.due - b.due) }).due.Milliseconds()
	}
	_ = json.NewEncoder(w).Encode(held) // an error only means that Pi has left
}
