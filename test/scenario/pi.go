package scenario

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/recall"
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

	link       *link
	running    bool
	typed      bool
	compaction *compaction
	// overtaken makes a /compact with instructions reach Pi's hook before our own call does.
	overtaken bool

	shown  map[string]bool
	output []string
}

// provider is how the model's server behaves.
type provider struct {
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
	// owed are the answers to actions, in the order in which they are due.
	owed []func()
}

// NewPi returns an empty conversation. The module starts with the first event.
func NewPi(tb testing.TB, engine host.Engine) *Pi {
	return &Pi{
		tb: tb, engine: engine, session: newSession(), now: time.Date(2026, time.January, 5, 10, 0, 0, 0, time.UTC),
		setup: protocol.Configured{
			Host:  protocol.Host{Drafts: true, Bills: true, UI: true},
			Model: protocol.ModelRef{Provider: "acme", ID: "large"},
			Pi:    protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000},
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
		require.Less(p.tb, p.tokens(), p.window, "the window is full, and nothing was compacted")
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
	p.send(p.setup)
}

// send delivers an event, then the answers that its actions are owed.
func (p *Pi) send(event protocol.Event) {
	if p.link == nil {
		p.configure()
	}
	in := protocol.Input{Now: p.now.UnixMilli(), Window: p.window, Event: event}
	in.Entries, in.Whole = p.session.news()
	size := "?"
	if p.session.measured() {
		in.Tokens = new(p.tokens())
		size = strconv.Itoa(*in.Tokens)
	}
	actions, err := host.Step(p.link.module, in)
	require.NoError(p.tb, err)

	for _, action := range actions {
		if topic, text := describe(action); topic == "" || p.shown[topic] {
			p.print(fmt.Sprintf("%s at %s: %s", wire.Tag(event), size, p.abridged(text)))
		}
		p.perform(action)
	}
	owed := p.link.owed
	p.link.owed = nil
	for _, answer := range owed {
		answer()
	}
}

func (p *Pi) tokens() int { return p.session.size() * p.provider.percent / 100 }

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
