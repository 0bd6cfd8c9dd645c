package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
)

func TestAnUnknownSummarizerFromDoomPisFileIsNotRepeated(t *testing.T) {
	for _, section := range []string{"autocompact: {model: *key}", "autocompact: {}\n  planning: {subagents: {model: *key}}"} {
		var store config.Store
		changes := store.Configure(protocol.Configured{Files: []protocol.ConfigFile{doom("mail: {key: &key sword/fish}\nmodes:\n  " + section)}})
		require.Len(t, changes.Lookups, 1)
		assert.Equal(t, []string{"config.yaml: the model for summaries is not one that Pi knows, so the active model summarizes. Look its name up with /model."},
			store.ModelFound(protocol.ModelFound{Model: changes.Lookups[0]}))
	}
}
