// Package savings replays a conversation's usage on paper, to estimate what it
// would have cost without us and under each strategy. Package view has the words.
package savings

import (
	"slices"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/state/branch"
)

// PlainPi stands among the strategies for Pi without the extension.
const PlainPi config.Strategy = "plain Pi"

// Terms are the model and the settings that a conversation is replayed with.
type Terms struct {
	Setup  config.Setup
	Window tokens.Count
}

// Priced says that the model has a window and prices.
func (t *Terms) Priced() bool { return t.Window > 0 && price.List(t.Setup.Prices).Known() }

// Estimate is how a conversation goes under a strategy.
type Estimate struct {
	Strategy    config.Strategy
	Dollars     float64
	Compactions int
}

// Report is the figures for one conversation, or the sum of several.
type Report struct {
	Requests int
	// Spent is what did happen, at the prices of the terms. Recorded is the same by Pi's own notes.
	Spent     Estimate
	Recorded  float64
	Estimates []Estimate
}

// Of reports on a branch, for plain Pi and then each strategy.
func Of(b *branch.State, terms Terms) Report { return newFullReplay(terms).catchUp(b) }

// add adds or, with a sign of -1, takes away a report on the same strategies.
func (r *Report) add(other Report, sign int) {
	r.Requests += sign * other.Requests
	r.Recorded += float64(sign) * other.Recorded
	r.Spent.add(other.Spent, sign)
	for i, estimate := range other.Estimates {
		if i == len(r.Estimates) {
			r.Estimates = append(r.Estimates, Estimate{Strategy: estimate.Strategy})
		}
		r.Estimates[i].add(estimate, sign)
	}
}

func (e *Estimate) add(other Estimate, sign int) {
	e.Dollars += float64(sign) * other.Dollars
	e.Compactions += sign * other.Compactions
}

// replay follows one branch as it grows.
type replay struct {
	terms  Terms
	papers []*paper
	turns  turns
	// read counts the bill's requests that have been played, requests the agent's among them, and spent is their price.
	read, requests int
	spent          float64
}

func newReplay(terms Terms, strategies ...config.Strategy) *replay {
	r := &replay{terms: terms}
	for _, strategy := range strategies {
		r.papers = append(r.papers, newPaper(terms, strategy))
	}
	return r
}

func newFullReplay(terms Terms) *replay {
	return newReplay(terms, slices.Concat([]config.Strategy{PlainPi}, config.Strategies)...)
}

// catchUp plays the requests that the branch has gained, and reports on all so far.
func (r *replay) catchUp(b *branch.State) Report {
	for _, request := range b.Bill.Requests[r.read:] {
		r.spent += price.List(r.terms.Setup.Prices).Of(request.Billed)
		if t, ok := r.turns.next(request, r.terms.Setup.CacheLifetimeMs); ok {
			r.requests++
			for _, p := range r.papers {
				p.play(t)
			}
		}
	}
	r.read = len(b.Bill.Requests)

	summaries := summariesCost(b)
	report := Report{Requests: r.requests, Spent: Estimate{Dollars: r.spent + summaries}, Recorded: b.Bill.Recorded + summaries}
	if last := b.Ledger.Last(); last != nil {
		report.Spent.Compactions = last.Number
	}
	for _, p := range r.papers {
		report.Estimates = append(report.Estimates, p.Estimate)
	}
	return report
}

// summariesCost is as Pi recorded it, since a summary's usage is not on the branch.
func summariesCost(b *branch.State) float64 {
	cost := b.Ledger.DroppedCost
	for _, row := range b.Ledger.Rows {
		cost += row.Cost
	}
	if b.Checkpoint != nil {
		cost += b.Checkpoint.Cost
	}
	return cost
}
