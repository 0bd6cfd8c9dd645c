// Package provider is a scripted model on loopback, behind each of Pi's main wires.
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
// [Server.Await] and its relatives, and never sleep. [Stalled] and
// Reply.Pace slow a reply down once it has begun.
//
// # Wires and models
//
// The zero [Model] speaks chat completions and has no cache. [Wires] has a model
// with a cache for each wire, and all but the first are from Pi's catalogue:
//
//	e2e.In(t, provider.Wires, func(t *testing.T, model provider.Model) {
//		server := provider.Start(t, provider.Config{Models: []provider.Model{model.WithWindow(64_000)}})
//		...
//		assert.Greater(t, server.Log().Last().Usage.Cached(), 0.9)
//	})
//
// [FromCatalogue] names any other. Package pi points its whole provider at the
// server, and gives it the catalogue's flags and prices on every version of Pi.
//
// Scripts, marks and the log are the same on every wire. A [Request] also has its
// Wire, Header, other Fields and Usage. It holds the whole conversation even when
// Pi sent only what was new, as Pi does on Anthropic and on Codex's WebSocket:
// see Request.Thread and Request.Socket. A conversation that nothing disturbed
// stays [Continued], on one socket. Pi's setting "transport": "sse" puts Codex on HTTP.
//
// Pi's [Warming] requests, and [Stale] ones that continue a lost thread, are
// logged but reach no script, and are not among the agent's.
//
// # Summaries from the cache
//
// A request whose last message of the user's begins "Pause the work, and call no
// tool." is a [Summary] with Request.FromCache set. [Faithful] repeats all its
// marks, but for those within a carried record.
//
// # Caches
//
// A prefix is tools, then the system prompt, then whole messages. Reading one
// renews it. Config.Now is the clock, and Model.CacheLifetime overrides a lifetime.
//
//   - Anthropic keeps what ends at a cache_control breakpoint, from 1,024 tokens
//     (4,096 on some older models), for five minutes or an hour, and bills the write.
//     It searches 20 blocks back from each. Another tool_choice, thinking or
//     output_config loses the messages, and other tools lose everything.
//   - Responses and Codex, from GPT-5.6 on, keep what ends at the last message of
//     the user's or a tool's for 30 minutes, and bill the write.
//   - Older GPT models and chat completions keep every prefix of 1,024 tokens for
//     five minutes, and read in steps of 128. On all of OpenAI's wires, requests
//     share a cache only if they share their prompt_cache_key.
//   - Gemini keeps every prefix of 4,096 tokens. Five minutes is assumed.
//   - [LlamaCpp] keeps the last request until the next, even one that was aborted.
//
// # Thinking
//
// [Thinking] adds signed thinking to replies. Recent models bind it to the tools
// and messages before it, so a compaction voids what is kept. Claude then answers
// 400, unless block_binding asks it to drop the block; Pi asks that of [Claude]
// but not of [GatewayClaude]. GPT drops it unasked, and Claude Haiku 4.5 drops all
// that precedes the last prompt. Request.DroppedThinking counts these.
//
// # Failures
//
// Each comes in its wire's own shape. A script gives [Status], [RateLimited] or
// Reply.Length. The server itself refuses an [Overflow], one that is [TooLarge], a request without
// Config.RequiredHeaders, and an [Invalid] one: on Anthropic, that includes a
// user's message right after a system message, and a field without its beta
// header. A model with CutsInput answers instead of overflowing.
package provider
