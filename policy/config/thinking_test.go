package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestWhichModelsForgetTheirThinking(t *testing.T) {
	forgets := func(model, thinking string) bool {
		var store config.Store
		store.Configure(protocol.Configured{Model: protocol.ModelRef{ID: model}, Wire: protocol.Wire{Thinking: thinking}})
		return store.Setup().ForgetsThinking
	}
	for model, want := range map[string]bool{
		"claude-haiku-4-5-20251001": true, "anthropic/Claude-Sonnet-4.5": true, "claude-sonnet-4": true, "claude-opus-4": true,
		"claude-opus-4-1@20250805": true, "claude-sonnet-4-20250514": true, "claude-3.7-sonnet": true,
		"claude-opus-4-5": false, "claude-sonnet-4.6": false, "claude-haiku-5-5": false, "gpt-4.5": false,
	} {
		assert.Equal(t, want, forgets(model, "low"), model)
		assert.False(t, forgets(model, "off"), model)
	}
}
