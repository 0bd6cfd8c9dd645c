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
	// PiWarms is its own choice. It weighs WarmCost against MissCost, in dollars, and the Chance of another request.
	PiWarms  bool    `json:"piWarms"`
	WarmCost float64 `json:"warmCost"`
	MissCost float64 `json:"missCost"`
	Chance   float64 `json:"chance"`
}

func (WarmingDue) isEvent() {}

// Warm answers WarmingDue. Without it, the decision stays Pi's.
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
