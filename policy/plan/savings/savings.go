// Package savings estimates, with package whatif, what a conversation would
// have cost without us and under each strategy. Package view has the words.
package savings

import (
	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan/price"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/state/branch"
)

var all = append([]config.Strategy{whatif.PlainPi}, config.Strategies...)

// Report is the figures for one conversation, or the sum of several.
type Report struct {
	Requests int
	// Spent is what did happen, at the prices of the terms. Recorded is the same by Pi's own notes.
	Spent     whatif.Estimate
	Recorded  float64
	Estimates []whatif.Estimate
}

// Of reports on a branch, for plain Pi and then each strategy.
func Of(b *branch.State, terms whatif.Terms) Report { return newReplay(terms, all...).catchUp(b) }

// add adds or, with a sign of -1, takes away a report on the same strategies.
func (r *Report) add(other Report, sign int) {
	r.Requests += sign * other.Requests
	r.Recorded += float64(sign) * other.Recorded
	addEstimate(&r.Spent, other.Spent, sign)
	for i, estimate := range other.Estimates {
		addEstimate(&r.Estimates[i], estimate, sign)
	}
}

func addEstimate(e *whatif.Estimate, other whatif.Estimate, sign int) {
	e.Dollars += float64(sign) * other.Dollars
	e.Compactions += sign * other.Compactions
	e.Input, e.Uncached = e.Input+tokens.Count(sign)*other.Input, e.Uncached+tokens.Count(sign)*other.Uncached
}

// replay follows one branch as it grows.
type replay struct {
	terms  whatif.Terms
	played []*whatif.Conversation
	turns  whatif.Turns
	// read counts the bill's requests that have been played, requests the agent's among them, and spent is their price.
	read, requests int
	spent          whatif.Estimate
}

func newReplay(terms whatif.Terms, strategies ...config.Strategy) *replay {
	r := &replay{terms: terms, turns: whatif.Turns{Recorded: true}}
	for _, strategy := range strategies {
		r.played = append(r.played, whatif.New(terms, strategy))
	}
	return r
}

// catchUp plays the requests that the branch has gained, and reports on all so far.
func (r *replay) catchUp(b *branch.State) Report {
	for _, request := range b.Bill.Requests[r.read:] {
		r.spent.Dollars += price.List(r.terms.Setup.Prices).Of(request.Billed)
		if t := r.turns.Next(request, &r.terms); t != nil {
			r.requests++
			r.spent.Count(request.Billed)
			for _, p := range r.played {
				p.Play(t)
			}
		}
	}
	r.read = len(b.Bill.Requests)

	summaries := b.Ledger.Cost // Their usage is not on the branch.
	if b.Checkpoint != nil {
		summaries += b.Checkpoint.Cost
	}
	report := Report{Requests: r.requests, Spent: r.spent, Recorded: b.Bill.Recorded + summaries}
	report.Spent.Dollars, report.Spent.Compactions = r.spent.Dollars+summaries, b.Bill.Compactions
	for _, p := range r.played {
		report.Estimates = append(report.Estimates, p.Rested(r.turns.Warmed()))
	}
	return report
}
