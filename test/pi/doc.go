// Package pi drives the real Pi against a scripted provider.
//
// Each [Home] is a Pi installation of its own: a home directory, an agent
// directory and a project, offline and with no environment but PATH. [Start]
// makes one and runs Pi in RPC mode:
//
//	server := provider.Start(t, provider.Config{})
//	agent := pi.Start(t, pi.Options{
//		Provider:   server,
//		Extension:  pi.Root(t), // leave it out for plain Pi
//		AgentFiles: map[string]string{"auto-compact.json": `{"strategy": "settle"}`},
//	})
//	assert.Equal(t, provider.Answer("a"), agent.Prompt(provider.Task("a", 30, 2500)).Text)
//	assert.Contains(t, agent.Slash("/auto-compact-status").Text, "armed")
//	assert.Len(t, agent.Entries().Of("compaction"), 1)
//	agent = agent.Restart()
//
// For the other modes, make a home with [NewHome] and use [Home.Print],
// [Home.JSON], [Home.Run] or, for the TUI under tmux, [Home.Terminal].
//
// Events, responses and entries are Pi's JSON, read with gjson paths such as
// entry.Get("message.role").Str. Pi documents them in docs/rpc-commands.md,
// docs/json.md and docs/session-format.md.
//
// A method that cannot do what it says stops the test, with Pi's stderr and
// its last events. Call methods from the test's own goroutine.
package pi
