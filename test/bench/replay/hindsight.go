package replay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/tokens"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/test/bench/hindsight"
	"pi-compact-ahead/test/provider"
)

const (
	// serializedResultChars is what Pi's summarizer is shown of a tool result.
	serializedResultChars = 2000
	// Pi's keepRecentTokens and reserveTokens.
	defaultKeep, defaultReserve = 20_000, 16_384
)

// Hindsight is the cheapest timing for the conversation that a result has played.
func Hindsight(result Result, setup Setup) hindsight.Timing {
	return hindsight.Best(result.bill, setup.Terms(), hindsight.Rules{})
}

// Configured is what the loader sends the policy in a replay under a strategy.
func (s Setup) Configured(strategy Strategy) protocol.Configured {
	provider, id, _ := strings.Cut(s.Model.Name, "/")
	data, _ := json.Marshal(s.configFor(strategy)) // It was read from JSON.
	event := protocol.Configured{
		Host:  protocol.Host{Drafts: true, LowersWindow: true, Bills: true, UI: true},
		Model: protocol.ModelRef{Provider: provider, ID: id}, Tools: []string{recall.ToolName},
		Pi:     protocol.PiSettings{Enabled: true, ReserveTokens: defaultReserve, KeepRecentTokens: cmp.Or(s.Keep, defaultKeep), KeepIsDefault: s.Keep == 0},
		Prices: protocol.Prices{Base: protocol.Rates(s.Model.Prices.Rates)},
		Files:  []protocol.ConfigFile{{Format: protocol.OwnConfig, Size: int64(len(data)), Data: data}},
	}
	if s.Model.StatesLifetime {
		event.CacheLifetimeMs = s.Model.CacheLifetime.Milliseconds()
	}
	for _, tier := range s.Model.Prices.Tiers {
		event.Prices.Tiers = append(event.Prices.Tiers, protocol.Tier{Above: tier.Above, Rates: protocol.Rates(tier.Rates)})
	}
	if s.Model.StatesLifetime && !s.NoWarming {
		event.Warming = protocol.WarmsIdle
	}
	return event
}

// DocumentedLifetime is the cache's, also where Pi's catalogue lacks it.
func (s Setup) DocumentedLifetime() time.Duration {
	var store config.Store
	store.Configure(s.Configured(Strategy(config.Auto)))
	return time.Duration(store.Setup().CacheLifetimeMs) * time.Millisecond
}

// Terms are the setup, for a replay on paper.
func (s Setup) Terms() whatif.Terms {
	event := s.Configured(Strategy(config.Economy))
	event.CacheLifetimeMs = s.Model.CacheLifetime.Milliseconds()
	var store config.Store
	store.Configure(event)
	return whatif.Terms{
		Setup: store.Setup(), Window: tokens.Count(s.Model.Window), Summary: tokens.Count(s.SummaryTokens), Reread: tokens.Count(s.Reread),
		Thinking: tokens.Count(s.SummaryThinking),
	}
}

// billOf lists the agent's requests and Pi's warming, as the policy would have read them from the conversation.
func billOf(log provider.Log, played map[int]turn, charsPerToken float64) (bill []branch.Request) {
	var previous provider.Request
	at := time.Millisecond
	for _, r := range log {
		if r.Kind == provider.Warming {
			bill = append(bill, branch.Request{Warming: true})
		}
		if r.Kind != provider.Agent {
			continue
		}
		turn, paid := played[r.Index], billed(r)
		at += turn.pause
		next := branch.Request{
			Billed:   protocol.Billed{At: at.Milliseconds(), Input: paid.Input, CacheRead: paid.Read, CacheWrite: paid.Written, Output: paid.Output},
			OpensRun: turn.opensRun, Calls: len(r.Reply.Calls) > 0, Compacted: len(provider.Log{previous, r}.Compactions()) > 0,
		}
		for _, m := range added(previous, r) {
			next.Added += tokens.Count(m.Tokens)
			next.Summarized += tokens.Count(float64(serializedChars(m)) / charsPerToken)
			if m.Role == "user" {
				next.Said += tokens.Count(m.Tokens)
			}
		}
		if len(bill) == 0 {
			next.Fixed = next.Size() - next.Added
		}
		bill, previous = append(bill, next), r
	}
	return bill
}

// added is the recorded messages that r has and previous did not.
func added(previous, r provider.Request) []provider.Message {
	start := len(previous.Messages)
	if !r.Extends(previous) {
		for start = len(r.Messages); start > 0 && r.Messages[start-1].JSON != previous.Last().JSON; {
			start--
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Messages[start:]), func(m provider.Message) bool {
		return m.Role == "system" || m.Role == "developer" || m.IsCompaction() || isReread(m.CallID)
	})
}

func serializedChars(m provider.Message) int {
	chars := utf8.RuneCountInString(m.Text)
	if m.Role == "tool" {
		return min(chars, serializedResultChars)
	}
	for _, call := range m.Calls {
		chars += utf8.RuneCountInString(call.Name + call.Arguments)
	}
	return chars
}
