package timing

import (
	"fmt"
	"time"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/scope"
)

// Opening measures the time from a prompt to its answer, when the prompt is
// sent the moment that Pi has opened a conversation of that many entries, compacted by the extension.
func Opening(t scope.T, contenders []Contender, entries, rounds int, progress func(round int)) Row {
	homes := warmHomes(t, contenders)
	text := longConversation(t, homes[0], entries, true)
	times := takeTurns(len(homes), rounds, progress, func(c int) []time.Duration { return []time.Duration{firstAnswer(homes[c], text)} })
	return medians(fmt.Sprintf("First answer, %d entries", entries), times)
}

func firstAnswer(home *pi.Home, conversation string) time.Duration {
	home.WriteProjectFile("long.jsonl", conversation)
	agent := home.Start("--session", "long.jsonl")
	defer agent.Close()
	start := time.Now()
	agent.Prompt("Hello")
	return time.Since(start)
}
