package policy

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
)

func TestAPanicInACommandLeavesTheMachineRunning(t *testing.T) {
	m := New()
	step := func(event protocol.Event) []protocol.Action { return m.Step(protocol.Input{Event: event}) }
	step(protocol.Configured{})
	status := step(protocol.Commanded{Args: "status"})

	m.editor = nil
	actions := step(protocol.Commanded{Args: "settings"})
	require.Len(t, actions, 1)
	assert.Contains(t, actions[0].(protocol.Failed).Cause, "nil pointer")
	assert.Equal(t, status, step(protocol.Commanded{Args: "status"}))

	m.compaction = nil
	assert.Panics(t, func() { step(protocol.TurnStarted{}) }, "the host must start afresh when compacting itself fails")
}
