// Package provider is a scripted model behind an OpenAI-compatible streaming API on loopback.
//
// Like a real provider it counts tokens from what it is sent, refuses a request
// that is over the model's window, and refuses a tool call or result without its
// other half. Everything else comes from two scripts, one for the agent's
// requests and one for summaries:
//
//	gate := provider.NewGate()
//	server := provider.Start(t, provider.Config{Summarizer: provider.Held(gate, provider.Faithful)})
//	agent := pi.Start(t, pi.Options{Provider: server, Extension: pi.Root(t)})
//
//	agent.Prompt(provider.Task("a", 20, 2500)) // twenty reads of 2,500 tokens, then an answer
//	server.AwaitSummary(1)                     // it has arrived, and is held
//	gate.Open()
//	server.AwaitEnd(server.AwaitSummary(1))
//	agent.Prompt(provider.Task("b", 10, 2500))
//	assert.Empty(t, server.Log().Lost())
//
// # Marks
//
// A mark is a word such as MARK-a-3. Every prompt made by [Task], every file it
// reads and every answer holds one. The [Faithful] summarizer repeats the marks
// it was shown and no others, so a message that was neither kept nor summarized
// is a mark that is missing: see [Log.Lost] and [Request.Missing].
//
// # Time
//
// A slow summary is one that takes a number of the agent's turns ([Slow]), or
// lasts until the test says so ([Held]). Tests wait for events, with
// [Server.Await] and its relatives, and never sleep.
package provider
