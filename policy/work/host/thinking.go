package host

import (
	"regexp"
	"sync"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// signingModels matches Opus, Sonnet and Haiku from 5.5, Fable and Mythos from 5.1, and the aliases for the newest.
// A version's part is one digit, which tells it from a date.
var signingModels = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)((opus|sonnet|haiku)-(5[.-][5-9]|[6-9]|latest)|(fable|mythos)-(5[.-][1-9]|[6-9]|latest))(\D|$)`)
})

// bindsThinking says that a model signs each thinking block together with all that came before it, and answers
// 400 once that has changed, as it has after a compaction. Pi asks most providers to drop such blocks, but not
// while thinking is off, as it may be from any turn on. Otherwise we leave them out, except on other wires, where a tool call may need its reasoning.
func bindsThinking(model string, wire protocol.Wire) bool {
	return wire.API == "anthropic-messages" && (!wire.ManagedEffort || wire.ThinkingOptional) && signingModels().MatchString(model)
}

// Requesting notes on the branch when a request differs from the one before by our doing,
// so that the same thinking is left out after a restart. The tools are signed too.
func (l *Link) Requesting(event protocol.Requesting) {
	tools := "plain:"
	if l.HasRecall() {
		tools = "recall:"
	}
	if last, digest := l.branch.Shape.Digest, tools+event.Changes; l.status.BindsThinking && digest != last {
		l.out.Store(stored.Entry{Shape: &stored.Shape{Digest: digest, VoidsThinking: tools+event.BeforeLastReply != last}})
	}
}
