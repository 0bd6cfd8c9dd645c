package host

import (
	"slices"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/wasm/wire"
)

// asksPi is the loader's ASKS_PI.
var asksPi = []string{"turnEnded", "settled", "commanded"}

// AsksPi says whether the loader sends Pi's own figure for the context with an event.
func AsksPi(event protocol.Event) bool { return slices.Contains(asksPi, wire.Tag(event)) }

// restoresWindow is the loader's RESTORES_WINDOW.
var restoresWindow = []string{"configured", "turnStarted", "settled", "piCompactionFailed", "closing"}

// RestoresWindow says whether the loader takes back a lowered window before it sends an event.
func RestoresWindow(event protocol.Event) bool {
	return slices.Contains(restoresWindow, wire.Tag(event))
}
