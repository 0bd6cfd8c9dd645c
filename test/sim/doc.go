// Package sim plays scenarios against the native policy.Machine, inside the model
// of Pi and the loader in test/fakepi, and checks the promises after every step.
//
// A [Scenario] is plain data, so a random one shrinks, and prints as Go that can
// be pasted into regression_test.go. When its steps run out the faults stop, and
// a compaction must follow.
//
//	go test ./test/sim   # a few seconds, from a fixed seed
//	go test ./test/sim -run Promises -rapid.seed=0 -rapid.checks=100000 -timeout=0 -v   # from fresh seeds
//
// Messages have sizes and no text. A summary's text is a name, under which the
// simulator remembers exactly what the summarizer was given.
//
//	world.go       the script's steps
//	run.go         the order in which Pi takes its steps in a run, and the provider
//	compaction.go  the same for Pi's compaction, and its summarizer
//	host.go        the machine, its traps and its settings
//	summarizer.go  our summary requests
//	editor.go      Pi's editor, for /auto-compact edit
//	facts.go       what Pi does not know of its entries
//	standing.go    what the user's undo, redo and edit have put in force
//	check*.go      the checkers, which share no code with the policy
package sim
