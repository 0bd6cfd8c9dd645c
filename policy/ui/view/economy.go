package view

import (
	"fmt"
	"slices"

	"pi-compact-ahead/policy/base/display"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/plan"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
)

// money is the plan's reckoning in dollars, if it goes by one.
func (s *Scene) money() *plan.Economy {
	if money := s.Plan.Limits.Economy; money != nil && money.Priced && money.Floor < money.Latest+money.Step {
		return money
	}
	return nil
}

// priceSchedule goes on from the status's Strategy line.
func (s *Scene) priceSchedule(money *plan.Economy) string {
	text := fmt.Sprintf("compacts when it pays, between %s and %s", display.Tokens(money.Floor), display.Tokens(money.Latest))
	if money.Floor == money.Latest {
		text = "compacts above " + display.Tokens(money.Latest)
	}
	if s.Setup.OneSlot() {
		text += idleOnly
	}
	if money.Step > 0 {
		text += "\nprices rise above " + display.Tokens(money.Step)
	}
	return text
}

// cost is the status's Cost line.
func (s *Scene) cost(money *plan.Economy) string {
	text := fmt.Sprintf("old context (beyond %s) has cost %s; compacting costs %s\n%s",
		display.Round(money.Base), display.Dollars(money.Waste), display.Dollars(money.Price()), s.priceReason(money))
	if wake := s.Plan.Host.WakeAt; wake > 0 {
		text += fmt.Sprintf("\nsummarizes if idle for %s more: an expired cache would add %s",
			display.Duration(wake-s.Run.Now), display.Dollars(money.ExpiryCost))
	}
	return text + s.listPrices()
}

func (s *Scene) priceReason(money *plan.Economy) string {
	switch checkpoint := s.Branch.Checkpoint; {
	case s.Plan.Commit.Unconditional && checkpoint.By == s.Plan.Limits.Origin && !money.Reached():
		return "compacts next, as the cache was about to expire"
	case money.Expired:
		return "compacts next, as the cache has expired"
	case s.Plan.Summary.Wait == plan.KeepsTooMuch:
		return "compacting now would keep too much to pay"
	case s.Run.Over(money.Latest):
		return "compacts in any case, as the context is above " + display.Tokens(money.Latest)
	case !money.Reached():
		return "waits until old context has cost " + display.Dollars(money.Price()-money.Waste) + " more"
	case s.Run.Over(money.Floor):
		return "compacting pays now"
	default:
		return "compacting pays, and waits for the context to pass " + display.Tokens(money.Floor)
	}
}

// firstByPrice explains the conversation's first compaction that auto has brought forward, if the last one is that.
func (s *Scene) firstByPrice() (lines []string) {
	money, ledger := s.money(), &s.Branch.Ledger
	if money == nil || s.Setup.Settings.Strategy != config.Auto {
		return nil
	}
	first := slices.IndexFunc(ledger.Rows, func(row *branch.Row) bool { return row.By == stored.ByEconomy && row.Before <= money.Ahead })
	if first < 0 || ledger.Rows[first] != ledger.Last() {
		return nil
	}
	return []string{
		"Compacted early, at " + display.Round(ledger.Last().Before) + ", because that lowers the bill at this model's prices.",
		"To wait until " + display.Round(money.Ahead) + " from now on: /auto-compact set strategy ahead",
	}
}
