package policy_test

import (
	"fmt"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/protocol"
)

// A host's loop, through one cycle of ahead. With a window of 200,000 tokens
// the machine summarizes at 80,000 and commits above 100,000.
func Example() {
	machine := policy.New()
	tokens := 0

	var send func(protocol.Event, ...protocol.Entry)
	send = func(event protocol.Event, gained ...protocol.Entry) {
		for _, entry := range gained {
			tokens += entry.Tokens
		}
		var answer protocol.Event
		var written []protocol.Entry
		for _, action := range machine.Step(protocol.Input{Event: event, Entries: gained, Window: 200_000, Tokens: &tokens}) {
			switch action := action.(type) {
			case protocol.Survey:
				answer = protocol.Surveyed{ID: action.ID}
			case protocol.Summarize:
				fmt.Printf("%d: request %d summarizes %s to %s\n", tokens, action.ID, action.First, action.Last)
			case protocol.Persist:
				fmt.Printf("%d: store the checkpoint\n", tokens)
				answer = protocol.BranchChanged{}
				written = append(written, protocol.Entry{ID: "hidden", Kind: protocol.EntryStored, Data: action.Data})
			case protocol.Commit:
				fmt.Printf("%d: compact, keeping from %s\n", tokens, action.Compaction.FirstKept)
			}
		}
		if answer != nil {
			send(answer, written...)
		}
	}

	send(protocol.Configured{
		Host: protocol.Host{Drafts: true, Bills: true, UI: true},
		Pi:   protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
	})
	send(protocol.Settled{Idle: true},
		protocol.Entry{ID: "question", Kind: protocol.EntryUser, Tokens: 70_000},
		protocol.Entry{ID: "answer", Kind: protocol.EntryAssistant, Tokens: 10_000, Stop: protocol.StopDone})
	send(protocol.Summarized{ID: 1, Stop: protocol.StopDone, Text: "## Goal\nShip.\n## Progress\nHalf.\n## Next Steps\nTest."})
	send(protocol.TurnEnded{Stop: protocol.StopDone},
		protocol.Entry{ID: "follow-up", Kind: protocol.EntryUser, Tokens: 20_000},
		protocol.Entry{ID: "second answer", Kind: protocol.EntryAssistant, Tokens: 1000, Stop: protocol.StopDone})

	// Output:
	// 80000: request 1 summarizes question to answer
	// 80000: store the checkpoint
	// 101000: compact, keeping from follow-up
}
