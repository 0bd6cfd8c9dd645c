// Package thinking keeps a provider from refusing a conversation for its thinking.
//
// Recent Claude models sign each thinking block together with all that came before it, and
// answer 400 once that has changed, as it has after a compaction. Pi asks most providers to drop
// such blocks. For the others, we leave the blocks out.
package thinking

import (
	"regexp"
	"sync"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// bindsThinking matches Opus, Sonnet and Haiku from 5.5, Fable and Mythos from 5.1, and the aliases for the newest.
// A version's part is one digit, which tells it from a date.
var bindsThinking = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((opus|sonnet|haiku)-(5[.-][5-9]|[6-9]|latest)|(fable|mythos)-(5[.-][1-9]|[6-9]|latest))(\D|$)`)
})

// needsGuard is false on other wires, where a tool call may need its reasoning.
func needsGuard(model string, wire protocol.Wire) bool {
	return wire.API == "anthropic-messages" && !wire.ManagedEffort && bindsThinking().MatchString(model)
}

// Guard owns which thinking the host leaves out.
type Guard struct {
	branch *branch.State
	out    *outbox.Box
	needed bool
	told   protocol.GuardThinking
}

// NewGuard returns a guard whose host leaves thinking alone.
func NewGuard(b *branch.State, out *outbox.Box) *Guard { return &Guard{branch: b, out: out} }

// Configure takes in the active model.
func (g *Guard) Configure(event protocol.Configured) {
	g.needed = needsGuard(event.Model.ID, event.Wire)
}

// Requesting notes on the branch when a request differs from the one before by our doing,
// so that the same thinking is left out after a restart. The tools are signed too.
func (g *Guard) Requesting(event protocol.Requesting, offersRecall bool) {
	tools := "plain:"
	if offersRecall {
		tools = "recall:"
	}
	if last, digest := g.branch.Shape.Digest, tools+event.Changes; g.needed && digest != last {
		g.out.Store(stored.Entry{Shape: &stored.Shape{Digest: digest, VoidsThinking: tools+event.BeforeLastReply != last}})
	}
}

// Update tells the host of any change in what it must leave out.
func (g *Guard) Update() {
	var wanted protocol.GuardThinking
	if g.needed {
		wanted = protocol.GuardThinking{On: true, DropBefore: g.branch.Shape.VoidedAt}
	}
	if wanted != g.told {
		g.told = wanted
		g.out.Add(wanted)
	}
}
