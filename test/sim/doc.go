// Package sim plays scenarios against the native policy.Machine, inside a model
// of Pi and of the loader, and checks the promises after every step.
//
// A [Scenario] is plain data, so a random one shrinks, and prints as Go that can
// be pasted into regression_test.go. When its steps run out the faults stop, and
// a compaction must follow.
//
//	go test ./test/sim                                     # a few seconds, from a fixed seed
//	go test ./test/sim -run Promises -rapid.seed=0         # from a random seed
//	go test ./test/sim -run Promises -rapid.checks=1000000 -timeout=0 -v
//
// Messages have sizes and no text. A summary's text is a name, under which the
// simulator remembers exactly what the summarizer was given.
//
//	session.go     Pi's tree of entries, and its sizes
//	run.go         Pi's agent loop, and the provider
//	request.go     what the loader changes in a request, and adds after it
//	compaction.go  Pi's own compaction
//	neighbour.go   other extensions' answers to it
//	host.go        the loader
//	window.go      the window that it lowers, and Pi's check against it
//	summarizer.go  our summary requests
//	idle.go        prices, our timer, and Pi's cache warming
//	editor.go      Pi's editor, for /auto-compact edit
//	standing.go    what the user's undo, redo and edit have put in force
//	check*.go      the checkers, which share no code with the policy
package sim
