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
