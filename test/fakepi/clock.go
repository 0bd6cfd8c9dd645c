package fakepi

import (
	"cmp"

	"pi-compact-ahead/policy/protocol"
)

// How long Pi goes on warming a cache, by whether a run is under way.
var warmsUntilMs = map[bool]int64{false: 30 * 60_000, true: 60 * 60_000}

// warmingTimes are how long after a request Pi warms the cache, and how late its timer may be.
func (p *Pi) warmingTimes() (afterMs, lateMs int64) {
	lifetime := cmp.Or(p.Setup.CacheLifetimeMs, 5*60_000)
	afterMs = min(lifetime*9/10, lifetime-10_000)
	return afterMs, (lifetime - afterMs) / 2
}

// cached comes when the provider has had a request.
func (p *Pi) cached(r *Request) {
	if p.CachedAt, p.warming = p.Now, nil; p.KeepsWarm {
		afterMs, _ := p.warmingTimes()
		p.warming, p.warmsAt = r, p.Now+afterMs
	}
}

// Pass moves the clock on. Timers fire on the way or, if the computer is asleep, all at the end.
func (p *Pi) Pass(ms int64, asleep bool) {
	end := p.Now + ms
	if asleep {
		p.Now = end
	}
	for l := p.Link; l != nil && l == p.Link; {
		switch r := p.warming; {
		case r != nil && p.warmsAt <= min(cmp.Or(l.wakeAt, end), end):
			p.Now, p.warming = max(p.Now, p.warmsAt), nil
			_, lateMs := p.warmingTimes()
			inTime := p.Now <= p.warmsAt+lateMs && p.warmsAt <= r.SentAt+warmsUntilMs[p.Running]
			if inTime && r.base == p.Base && r.Model == p.Setup.Model && p.Find(r.Leaf) != nil {
				p.DecideWarming(r)
			}
		case l.wakeAt > 0 && l.wakeAt <= end:
			p.Now, l.wakeAt = max(p.Now, l.wakeAt), 0
			p.Send(protocol.TimerFired{})
		default:
			l = nil
		}
	}
	p.Now = end
}

// DecideWarming sends a request again, if Pi expects to save five cents by that and the machine does not stop it.
func (p *Pi) DecideWarming(r *Request) {
	rates, millions := p.Setup.Prices.Base, float64(r.Tokens)/1e6
	for _, tier := range p.Setup.Prices.Tiers {
		if r.Tokens > tier.Above {
			rates = tier.Rates
		}
	}
	chance := 0.15
	if p.Running {
		chance = 1
	}
	p.warms = millions*(chance*(max(rates.CacheWrite, rates.Input)-rates.CacheRead)-rates.CacheRead) >= 0.05
	if p.Send(protocol.WarmingDue{First: !p.Neighbour.First}); p.warms {
		p.Add(protocol.EntryWarming, 0).Billed = &protocol.Billed{At: p.Now, CacheRead: r.Tokens, Output: 1}
		p.cached(r)
	}
}
