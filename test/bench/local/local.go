// Package local measures the extension beside plain Pi on the real llama.cpp server.
//
// The server runs a generated model that knows nothing. Each of Pi's requests goes to it.
// Pi then gets the scripted words, with the server's name and its own count of the
// request. So what is read, and what the cache spares, is the server's doing.
//
// Processed is every token that it has read, and those of the scripted replies. Waited for is what lies between a prompt
// and its answer, apart from the agent's replies and the messages that are new in each request:
// summaries, and what is read again. Whatever comes after an answer falls in the user's pause,
// plain Pi's compaction too, and the pause lasts until all that is over.
package local

import (
	"fmt"
	"slices"
	"strings"

	"pi-compact-ahead/test/pi"
	"pi-compact-ahead/test/provider"
	"pi-compact-ahead/test/scope"
)

const (
	fileTokens    = 2500
	summaryTokens = 1500
)

// Setup is a server, and a conversation on it.
type Setup struct {
	Name   string
	Window int
	// SharedSlots is the server's default: four slots, with one memory of the window's size.
	SharedSlots bool
	// Reads has the number of files that each prompt makes the agent read.
	Reads []int
}

// Setups are the ones that the benchmark plays.
var Setups = []Setup{
	{Name: "64K, one slot, 12 prompts", Window: 65_536, Reads: []int{3, 2, 4, 1, 3, 2, 4, 2, 3, 2, 1, 3}},
	{Name: "64K, one slot, one long run", Window: 65_536, Reads: []int{30}},
	{Name: "32K, shared slots, 6 prompts", Window: 32_768, SharedSlots: true, Reads: []int{3, 2, 4, 1, 3, 2}},
}

// Result is what a conversation has cost the server and the user.
type Result struct{ Processed, Waited, Compactions, Failed int }

// Play has the conversation on a new llama-server, with the extension in a checkout or with none.
// Without a program, it is had on the tests' mock of that server.
func Play(t scope.T, program string, s Setup, checkout string) Result {
	config := provider.LlamaCpp(s.Window)
	config.CharsPerToken, config.Summarizer = 3, summarize
	// old is how much of a request precedes its newest reply.
	old := func(r provider.Request) (tokens int) {
		for _, message := range r.Messages[newestReply(r):] {
			tokens += message.Tokens
		}
		return r.Tokens - tokens
	}
	if program != "" {
		server := start(t, program, s)
		config.Name, config.Backend = server.name, server.complete
		old = func(r provider.Request) int { return server.sizeBefore(t, r, newestReply(r)) }
	}
	scripted := provider.Start(t, config)
	agent := pi.Start(t, pi.Options{Provider: scripted, Extension: checkout, Settings: object{"httpIdleTimeoutMs": 0}})
	for i, reads := range s.Reads {
		agent.Prompt(provider.Task(fmt.Sprint("p", i), reads, fileTokens))
		agent.AwaitRest()
	}
	result := tally(scripted.Log(), old)
	result.Compactions = len(agent.Branch().Of("compaction"))
	return result
}

// summarize writes less for the start of a turn, which Pi has summarized apart.
func summarize(r provider.Request) provider.Reply {
	if strings.HasPrefix(r.Last().Text, "# Conversation\n") {
		return provider.Padded(summaryTokens/3, provider.Faithful)(r)
	}
	return provider.Padded(summaryTokens, provider.Faithful)(r)
}

// newestReply is 0 for a conversation's first request.
func newestReply(r provider.Request) int {
	for i, message := range slices.Backward(r.Messages) {
		if message.Role == "assistant" {
			return i
		}
	}
	return 0
}

func tally(log provider.Log, old func(provider.Request) int) (result Result) {
	running := false
	for _, r := range log {
		work := r.Usage.Input + r.Usage.Output
		result.Processed += work
		switch {
		case r.Outcome != provider.Answered:
			result.Failed++
		case r.Kind == provider.Agent:
			if running = len(r.Reply.Calls) > 0; newestReply(r) > 0 {
				result.Waited += max(0, old(r)-r.Usage.CacheRead)
			}
		case running:
			result.Waited += work
		}
	}
	return result
}
