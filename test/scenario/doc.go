// Package scenario plays the text files in testdata, which specify the policy,
// against any host of the module. The tests here use native Go; those of
// test/host and test/wasmtime use the built module.
//
// In a file, a line that starts with # is prose, any other unindented line is a
// command to the model of Pi in test/fakepi, and the indented lines under a command are
// what comes of it. To regenerate those, and then review the difference:
//
//	go test ./test/scenario -update
//
// Each line of output names the event, the context's size in tokens as Pi knew
// it (? if it did not), and an action. The machine is told that size only with
// the events for which the loader asks Pi; see [protocol.AsksPi]. Entries have ids such as
// u1 and a1, which `go doc ./test/fakepi` explains.
//
// The model starts with a 200,000-token window, Pi's default settings and no
// configuration, so the threshold is 100,000 and ahead summarizes at 80,000.
//
// # Setting up
//
//	model PROVIDER/ID WINDOW    select a model; a window of 0 is no model
//	server PORT NAME            the model is at this port, and its answers have this header Server
//	registry PROVIDER/ID WINDOW [unauthorized]
//	route PROVIDER/ID WINDOW    make the model a virtual one, whose summaries go there
//	prices INPUT CACHE-READ     in cents for a million tokens
//	price-step TOKENS TIMES     all prices are this many times higher above a size
//	set NAME=VALUE…             see (*Pi).set; mode is Pi's, and flag its option --compact-ahead
//	config JSON                 write auto-compact.json; also project-config and doom-config
//	system TOKENS               add a system prompt
//	past N TOKENS               add N turns that came before the module started
//	show TOPIC…                 also print: footer, transcript, watch, record, receipt, announce, registry, timer, status (past line 1)
//
// # Running
//
//	prompt TOKENS               start a run; its first request is then in flight
//	type TOKENS [swallowed]     submit a prompt that Pi has yet to add to the branch, or never will
//	request                     a request without a prompt: Pi's retry, or a run that an extension starts
//	turns N TOKENS [FLAG…]      N tool calls, each with its result and the next request
//	call, result TOKENS         the two halves of one turn
//	reply TOKENS [FLAG…]        the run's last reply
//	opened                      the conversation has been on the screen for a moment
//	settled [aborted]           say again that the run is over
//	summary [OUTCOME] [FLAG…]   end the newest summary request; see (*Pi).summary
//	preloaded [failed]          end the preload
//	save NAME [FLAG…]           close the editor; see (*Pi).save
//	wait DURATION [asleep]      asleep holds the timer back until the end
//	status, /auto-compact ARGS, complete PREFIX, recall QUERY
//
// A turn's flags are contested, edited=ID and stop=REASON. A reply's are those,
// busy (another run starts at once), unsettled (Pi recovers within the run),
// escaped (Escape comes just after it) and overtaken (the user's /compact FOCUS
// gets ahead of our call to Pi).
//
// # Pi and other extensions
//
//	pi-compacts REASON [focused]   manual, threshold or overflow
//	pi-finishes, pi-fails MESSAGE  end a compaction that Pi summarizes itself
//	pi-warms                       Pi decides whether to keep the cache warm
//	pi-drops-it                    end it without any event
//	escape                         abort Pi's compaction
//	neighbour HABIT                from now on another extension vetoes-first (before our hook),
//	                               vetoes, summarizes, answers-nothing, or is none
//	other-compacts ID              another extension's draft, keeping from ID
//	edit ID TOKENS                 a context edit
//	tree ID                        move the leaf
//	stored JSON                    a hidden entry of our type
//	plan PATH                      another extension's plan, which the record names
//	doom-marker ID                 a compaction by doompi-autocompact, through ID
//	exit                           Pi is about to end, and then to leave the conversation
//	quit, restart                  leave the conversation; open it in a new instance
package scenario
