package sim

import (
	"cmp"

	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/protocol"
)

// Tariff is a model's price list. The zero Tariff has no prices.
type Tariff string

// The price lists.
const (
	CheapReads Tariff = "cheap reads" // a twentieth of the input price
	DearReads  Tariff = "dear reads"  // half of it, and no price for writing
	Stepped    Tariff = "stepped"     // five times the price above a third of the window
)

// The cache's lifetime, and Pi's rules for warming it.
const (
	cacheLifetimeMs = 300_000
	warmsAfterMs    = 270_000
	warmsUntilMs    = 30 * 60_000
)

func (m Model) prices() protocol.Prices {
	cheap := protocol.Rates{Input: 4, Output: 20, CacheRead: 0.2, CacheWrite: 5}
	switch m.Tariff {
	case CheapReads:
		return protocol.Prices{Base: cheap}
	case DearReads:
		return protocol.Prices{Base: protocol.Rates{Input: 4, Output: 8, CacheRead: 2}}
	case Stepped:
		dear := protocol.Rates{Input: 20, Output: 100, CacheRead: 1, CacheWrite: 25}
		return protocol.Prices{Base: cheap, Tiers: []protocol.Tier{{Above: m.Window / 3, Rates: dear}}}
	default:
		return protocol.Prices{}
	}
}

// warmer is Pi's cache warmer, while it has a request to repeat.
type warmer struct {
	request     *keptRequest
	due, sentAt int64
}

func (w *world) startWarmer(request *keptRequest) {
	w.touchedAt, w.warmer = w.now, nil
	if w.model.Warmed && w.model.Caches && !w.model.Silent && w.pi == "" {
		w.warmer = &warmer{request: request, due: w.now + warmsAfterMs, sentAt: w.now}
	}
}

// pass moves the clock on. Timers fire on the way or, if the computer is asleep, all at the end.
func (w *world) pass(ms int64, asleep bool) {
	end := w.now + ms
	if asleep {
		w.now = end
	}
	for l := w.link; l != nil && l == w.link; {
		switch warmer := w.warmer; {
		case warmer != nil && warmer.due <= min(cmp.Or(l.wakeAt, end), end):
			w.now = max(w.now, warmer.due)
			w.decideWarming(warmer)
		case l.wakeAt > 0 && l.wakeAt <= end:
			w.now, l.wakeAt = max(w.now, l.wakeAt), 0
			w.check.timerFires()
			w.send(protocol.TimerFired{})
		default:
			l = nil
		}
	}
	w.now = end
}

func (w *world) decideWarming(warmer *warmer) {
	w.warmer = nil
	request := warmer.request
	if w.now > warmer.due+15_000 || warmer.due > warmer.sentAt+warmsUntilMs || request.base != w.base ||
		request.Model != w.model.ref() || w.find(request.Leaf) == nil {
		return
	}
	prices := price.List(w.model.prices())
	event := protocol.WarmingDue{WarmCost: prices.Of(protocol.Billed{CacheRead: request.Tokens}), Chance: 1}
	event.MissCost = prices.Of(protocol.Billed{Input: request.Tokens}) - event.WarmCost
	if !w.running {
		event.Chance = 0.15
	}
	event.PiWarms = event.Chance*event.MissCost-event.WarmCost >= 0.05
	w.warms = event.PiWarms
	if w.send(event); w.warms {
		w.append(&entry{Entry: protocol.Entry{Kind: protocol.EntryWarming, Billed: w.model.bill(w.now, request.Tokens)}})
		w.touchedAt, w.warmer, warmer.due = w.now, warmer, w.now+warmsAfterMs
	}
}
