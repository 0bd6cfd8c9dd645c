package host

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

var gateway = protocol.Wire{API: "anthropic-messages"}

func TestWhichModelsAreGuarded(t *testing.T) {
	for model, want := range map[string]bool{
		"anthropic/claude-opus-5.5": true, "claude-haiku-5-5": true, "anthropic/claude-fable-5.2-fast": true,
		"~anthropic/claude-sonnet-latest": true, "Claude-Opus-6": true, "claude-sonnet-5-5-20261001": true,
		"claude-opus-5": false, "claude-fable-5": false, "claude-fable-5-20260601": false, "claude-haiku-4-5": false,
		"claude-3-opus-20240229": false, "kimi-k3": false,
	} {
		assert.Equal(t, want, bindsThinking(model, gateway), model)
	}
	assert.False(t, bindsThinking("claude-opus-5-5", protocol.Wire{API: gateway.API, ManagedEffort: true}))
	assert.True(t, bindsThinking("claude-haiku-5-5", protocol.Wire{API: gateway.API, ManagedEffort: true, ThinkingOptional: true}))
	assert.False(t, bindsThinking("claude-opus-5-5", protocol.Wire{API: "openai-responses"}))
}

func TestThinkingIsVoidOnlyWhenWhatPrecedesItChanges(t *testing.T) {
	b := branch.New()
	out := new(outbox.Box)
	link := NewLink(b.State, out)
	link.Configured(protocol.Configured{Model: protocol.ModelRef{ID: "claude-opus-5-5"}, Wire: gateway, Tools: []string{recall.ToolName}})

	for _, step := range []struct {
		name, changes, beforeLastReply, dropBefore string
		compacted, recall                          bool
	}{
		{name: "installed", changes: "a", beforeLastReply: "a", dropBefore: "installed"},
		{name: "the same", changes: "a", beforeLastReply: "a", dropBefore: "installed"},
		{name: "added at the end", changes: "ab", beforeLastReply: "a", dropBefore: "installed"},
		{name: "retried", changes: "ab", beforeLastReply: "a", dropBefore: "installed"},
		{name: "rewritten", changes: "c", beforeLastReply: "c", dropBefore: "rewritten"},
		{name: "compacted", changes: "c", beforeLastReply: "c", compacted: true, dropBefore: "compacted"},
		{name: "other tools", changes: "c", beforeLastReply: "c", recall: true, dropBefore: "other tools"},
	} {
		if step.compacted {
			b.Add(protocol.Entry{ID: "compaction", Kind: protocol.EntryCompaction})
		}
		link.Send(State{NoRecall: !step.recall}, 0)
		link.Requesting(protocol.Requesting{Changes: step.changes, BeforeLastReply: step.beforeLastReply})
		for _, action := range out.Drain() {
			if persist, ok := action.(protocol.Persist); ok {
				b.Add(protocol.Entry{ID: step.name, Kind: protocol.EntryStored, Data: persist.Data})
			}
		}
		assert.Equal(t, step.dropBefore, b.Shape.VoidedAt, step.name)
	}
}
