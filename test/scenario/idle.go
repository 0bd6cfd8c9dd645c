package scenario

import (
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

// wait lets time pass. The timer fires when it falls due, or only at the end if the computer is asleep.
func (p *Pi) wait(args arguments) {
	duration, err := time.ParseDuration(args.word(0))
	require.NoError(p.tb, err)
	end := p.now.Add(duration)
	for p.link != nil && !p.link.timer.IsZero() && !p.link.timer.After(end) {
		if p.now, p.link.timer = p.link.timer, (time.Time{}); args.has("asleep") {
			p.now = end
		}
		p.send(protocol.TimerFired{})
	}
	p.now = end
}

func (p *Pi) setTimer(action protocol.SetTimer) {
	if p.link.timer = (time.Time{}); action.AfterMs > 0 {
		p.link.timer = p.now.Add(time.Duration(action.AfterMs) * time.Millisecond)
	}
}

// piWarms sends the last request again, if Pi expects to save five cents by that or the policy overrules it.
func (p *Pi) piWarms(arguments) {
	rates, millions := p.setup.Prices.Base, float64(p.link.kept.Tokens)/1e6
	due := protocol.WarmingDue{WarmCost: millions * rates.CacheRead, MissCost: millions * (rates.Input - rates.CacheRead), Chance: 0.15}
	if p.running {
		due.Chance = 1
	}
	due.PiWarms = due.Chance*due.MissCost-due.WarmCost >= 0.05
	p.link.warms = due.PiWarms
	if p.send(due); !p.link.warms {
		return
	}
	billed := &protocol.Billed{At: p.now.UnixMilli(), CacheRead: p.link.kept.Tokens, Output: 1}
	p.session.append(protocol.Entry{ID: p.session.nextID("o"), Kind: protocol.EntryWarming, Billed: billed})
}

func (p *Pi) priceStep(args arguments) {
	base, times := p.setup.Prices.Base, float64(args.number(1))
	p.setup.Prices.Tiers = append(p.setup.Prices.Tiers, protocol.Tier{Above: args.number(0), Rates: protocol.Rates{
		Input: times * base.Input, Output: times * base.Output, CacheRead: times * base.CacheRead, CacheWrite: times * base.CacheWrite,
	}})
}
