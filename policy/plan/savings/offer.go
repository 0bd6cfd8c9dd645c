package savings

import (
	"cmp"
	"reflect"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// The saving that is worth a notice.
const leastDollars, leastShare = 2.0, 0.2

// Offer is what economy would have saved of what the conversation costs with the default strategy.
type Offer struct{ Saved, Of float64 }

// Advisor owns the one notice that offers economy to someone who has chosen no strategy.
type Advisor struct {
	branch *branch.State
	out    *outbox.Box
	replay *replay
	// offered outlasts a move to a branch that lacks the stored entry.
	offered bool
}

// NewAdvisor returns an advisor that has read nothing.
func NewAdvisor(b *branch.State, out *outbox.Box) *Advisor { return &Advisor{branch: b, out: out} }

// Moved forgets the replay of the branch that has been left.
func (a *Advisor) Moved(left *branch.State) { a.replay, a.offered = nil, a.offered || left.Offered }

// Consider returns the offer if its time has come, and notes in the conversation that it has been made.
func (a *Advisor) Consider(terms whatif.Terms) (Offer, bool) {
	if a.offered || a.branch.Offered || terms.Setup.Settings.StrategyChosen || !terms.Setup.Host.UI || !terms.Priced() {
		return Offer{}, false
	}
	if a.replay == nil || !reflect.DeepEqual(a.replay.terms, terms) {
		a.replay = newReplay(terms, terms.Setup.Settings.Strategy, config.Economy)
	}
	report := a.replay.catchUp(a.branch)
	// A conversation that ran on a cheaper model cannot save more than it cost.
	cost := report.Estimates[0].Dollars
	share := (cost - report.Estimates[1].Dollars) / cost
	offer := Offer{Of: min(report.Spent.Dollars, cost, cmp.Or(report.Recorded, cost))}
	if offer.Saved = share * offer.Of; offer.Saved >= leastDollars && share >= leastShare {
		a.out.Store(stored.Entry{Offered: string(config.Economy)})
		return offer, true
	}
	return Offer{}, false
}
