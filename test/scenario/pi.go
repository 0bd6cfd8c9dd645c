package scenario

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// Pi is a small model of Pi and the loader around one conversation.
type Pi struct {
	tb      testing.TB
	engine  host.Engine
	session *session
	now     time.Time

	setup    protocol.Configured
	window   int
	registry map[protocol.ModelRef]protocol.ModelFound
	provider provider
	system   int
	// coordination is what other extensions would tell of their state now.
	coordination coordination.Snapshot

	link       *link
	running    bool
	typed      bool
	compaction *compaction
	// told is the messages of ours that wait for the turn to end.
	told []protocol.Entry
	// overtaken makes a /compact with instructions reach Pi's hook before our own call does.
	overtaken bool
	// laterHooksMs is how long other extensions' hooks keep Pi, once we have released it.
	laterHooksMs int
	// neighbour is what another extension does about each compaction.
	neighbour string
	// missesHints makes Pi overlook a lowered window.
	missesHints bool

	shown  map[string]bool
	output []string
}

// provider is how the model's server behaves.
type provider struct {
	// caches says that all of a request but its newest part is read from the cache.
	caches bool
	// route is where the active model sends summaries, if it is virtual.
	route *protocol.ModelFound
	// percent is how many tokens it counts for a hundred that Pi estimates.
	percent      int
	reportsUsage bool
	heedsAborts  bool
}

// link is all that ends with an instance of the module.
type link struct {
	module   host.Module
	watching bool
	// request is the newest summary request's id, and open says that it has been neither answered nor cancelled.
	request int
	open    bool
	// kept is the conversation's last request, and resent is the one that the summary request repeats.
	kept, resent *protocol.KeptRequest
	// unprepared says that the summary request came before any of the conversation's.
	unprepared bool
	// slow is what actions have begun, and comes about only after the step.
	slow []func()
	// draft is the commit that this turn's end has been answered with.
	draft   *protocol.Commit
	overlay protocol.Overlay
	editor  *protocol.Edit
	// lowered is the window that Pi is shown until its next check, or 0.
	lowered int
	// piEnabled is Pi's setting as the machine last heard it.
	piEnabled bool
	closed    bool
	// timer is when the policy wants to be woken, and warms what Pi's cache warmer is about to do.
	timer time.Time
	warms bool
}

// NewPi returns an empty conversation. The module starts with the first event.
func NewPi(tb testing.TB, engine host.Engine) *Pi {
	return &Pi{
		tb: tb, engine: engine, session: newSession(), now: time.Date(2026, time.January, 5, 10, 0, 0, 0, time.UTC),
		setup: protocol.Configured{
			Host:  protocol.Host{Drafts: true, LowersWindow: true, Bills: true, UI: true},
			Model: protocol.ModelRef{Provider: "acme", ID: "large"},
			Pi:    protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
			Wire:  protocol.Wire{Thinking: "medium"},
			Tools: []string{recall.ToolName},
		},
		window:   200_000,
		registry: map[protocol.ModelRef]protocol.ModelFound{},
		provider: provider{percent: 100, reportsUsage: true, heedsAborts: true},
		shown:    map[string]bool{},
	}
}

// Do runs commands, and returns their output.
func (p *Pi) Do(lines ...string) []string {
	p.output = nil
	for _, line := range lines {
		name, text, _ := strings.Cut(line, " ")
		command, known := commands[name]
		require.True(p.tb, known, "unknown command: %s", line)
		command(p, arguments{tb: p.tb, text: text})
	}
	return p.output
}

// RunUntilCompacted takes turns of a run that is under way, and answers each
// summary request well. It fails if nothing is committed within the window.
func (p *Pi) RunUntilCompacted() {
	before := p.session.counts["c"]
	for p.session.counts["c"] == before {
		require.Less(p.tb, p.session.estimate(), p.window, "the window is full, and nothing was compacted")
		if p.link.open {
			p.Do("summary")
		}
		p.Do("turns 1 5000")
	}
}

// configure starts the module if need be, and has it read the configuration.
func (p *Pi) configure() {
	if p.link == nil {
		p.link, p.session.sent = &link{module: p.engine(p.tb)}, -1
	}
	p.link.piEnabled = p.setup.Pi.Enabled
	p.send(p.setup)
}

// send is Bridge.send. What takes a promise comes after all that the loader answers at once.
func (p *Pi) send(event protocol.Event) {
	if p.link == nil {
		p.configure()
	}
	if p.link.closed {
		return
	}
	switch event.(type) {
	case protocol.TurnStarted, protocol.TurnEnded:
		if p.link.piEnabled != p.setup.Pi.Enabled {
			p.configure()
		}
	}
	if protocol.RestoresWindow(event) {
		p.link.lowered = 0
	}
	p.deliver(event, event)
	slow := p.link.slow
	p.link.slow = nil
	for _, work := range slow {
		work()
	}
}

// deliver is one step of the machine, and those that answer its actions.
func (p *Pi) deliver(event, cause protocol.Event) {
	in := protocol.Input{Now: p.now.UnixMilli(), Window: p.window, Event: event}
	in.Entries, in.Whole = p.session.news()
	size := "?"
	if p.window > 0 && p.session.measured() {
		tokens := p.session.estimate()
		size = strconv.Itoa(tokens)
		if protocol.AsksPi(event) {
			in.Tokens = &tokens
		}
	}
	actions, err := host.Step(p.link.module, in)
	require.NoError(p.tb, err)

	var answers []protocol.Event
	for _, action := range actions {
		if topic, text := describe(action); topic == "" || p.shown[topic] {
			p.print(fmt.Sprintf("%s at %s: %s", wire.Tag(cause), size, p.abridged(text)))
		}
		if answer := p.perform(action); answer != nil {
			answers = append(answers, answer)
		}
	}
	for _, answer := range answers {
		// A survey only interrupts the start of a summary, so the output names the event that started it.
		if _, interrupts := answer.(protocol.Surveyed); interrupts {
			p.deliver(answer, cause)
		} else {
			p.deliver(answer, answer)
		}
	}
}

// abridged leaves only the status's first line, unless the rest was asked for.
func (p *Pi) abridged(text string) string {
	if !p.shown["status"] {
		text, _, _ = strings.Cut(text, "\nStrategy ")
	}
	return text
}

// print adds to the output. Text of several lines goes under its heading, behind a margin.
func (p *Pi) print(text string) {
	heading, rest, long := strings.Cut(text, "\n")
	p.output = append(p.output, heading)
	if long {
		for line := range strings.SplitSeq(rest, "\n") {
			p.output = append(p.output, strings.TrimRight("| "+line, " "))
		}
	}
}
