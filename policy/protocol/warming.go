package protocol

// SetTimer replaces the one timer, or clears it if AfterMs is 0. The host owes a TimerFired, but stays alive for none.
type SetTimer struct {
	AfterMs int64 `json:"afterMs"`
}

func (SetTimer) isAction() {}

// TimerFired answers SetTimer. It may come much too late, as after a laptop's sleep.
type TimerFired struct{}

func (TimerFired) isEvent() {}

// WarmingDue says that Pi is deciding whether to keep the cache warm for one more lifetime.
type WarmingDue struct {
	// First says that Pi has asked no other extension before us.
	First bool `json:"first,omitempty"`
}

func (WarmingDue) isEvent() {}

// Warm answers WarmingDue, in place of Pi's own decision and of any earlier extension's.
type Warm struct {
	On bool `json:"on"`
}

func (Warm) isAction() {}

// Warming is when Pi may warm the cache.
type Warming string

// The values of Pi's setting cacheWarming.
const (
	WarmsNever  Warming = "off"
	WarmsInRuns Warming = "streaming"
	WarmsIdle   Warming = "idle"
)
