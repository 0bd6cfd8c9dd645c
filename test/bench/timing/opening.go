package timing

import (
	"fmt"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

// Opening measures the time from a prompt to its answer, when the prompt is
// sent the moment that Pi has opened a conversation of that many entries, compacted by the extension.
func Opening(t scope.T, entries, rounds int, progress func(round int)) Row {
	var homes [contenders]*pi.Home
	for c := range contenders {
		homes[c] = c.home(t)
		launch(homes[c]) // fills the compile caches
	}
	text := longConversation(t, homes[plain], entries, true)
	var answered samples
	for round := range rounds {
		inTurn(round, func(c contender) { answered[c] = append(answered[c], firstAnswer(homes[c], text)) })
		progress(round + 1)
	}
	return answered.row(fmt.Sprintf("First answer, %d entries", entries))
}

func firstAnswer(home *pi.Home, conversation string) time.Duration {
	home.WriteProjectFile("long.jsonl", conversation)
	agent := home.Start("--session", "long.jsonl")
	defer agent.Close()
	start := time.Now()
	agent.Prompt("Hello")
	return time.Since(start)
}
