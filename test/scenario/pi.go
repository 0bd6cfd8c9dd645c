package scenario

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/memory/record"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
	"pi-compact-ahead/test/fakepi"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// Pi plays commands on the model of Pi, and puts what comes of them in words. It is that model's [fakepi.World].
type Pi struct {
	fakepi.Pi
	instance
	tb     testing.TB
	engine host.Engine

	typed bool
	// laterHooksMs is how long other extensions' hooks keep Pi, once we have released it.
	laterHooksMs int
	// missesLowering makes Pi overlook a lowered window.
	missesLowering bool
	// heedsAborts says that the provider ends a request that we cancel.
	heedsAborts bool

	// surveyedFor is the event that led to the last survey.
	surveyedFor protocol.Event
	shown       map[string]bool
	output      []string
}

// instance is all that ends with an instance of the module.
type instance struct {
	module  host.Module
	request request
	// requested says that it has seen a request of the conversation's.
	requested bool
	// aborted holds the ids of the cancelled requests that have yet to end.
	aborted []int
	editor  *protocol.Edit
	// hooked is Pi's compaction, until Pi has acted on the extensions' answers.
	hooked *fakepi.Compaction
}

// NewPi returns an empty conversation. The module starts with the first event.
func NewPi(tb testing.TB, engine host.Engine) *Pi {
	p := &Pi{tb: tb, engine: engine, heedsAborts: true, shown: map[string]bool{}}
	p.Pi = fakepi.Pi{
		World: p, Now: time.Date(2026, time.January, 5, 10, 0, 0, 0, time.UTC).UnixMilli(),
		Setup: protocol.Configured{
			Host:    protocol.Host{Drafts: true, LowersWindow: true, Bills: true, UI: true, Mode: protocol.TUI},
			Model:   protocol.ModelRef{Provider: "acme", ID: "large"},
			Pi:      protocol.PiSettings{Enabled: true, ReserveTokens: 16_384, KeepRecentTokens: 20_000, KeepIsDefault: true},
			Wire:    protocol.Wire{Thinking: "medium"},
			Project: "/project",
			Tools:   []string{recall.ToolName},
		},
		Provider: fakepi.Provider{Percent: 100, ReportsUsage: true},
		Window:   200_000,
		Registry: map[protocol.ModelRef]protocol.ModelFound{},
	}
	return p
}

// Do runs commands, and returns their output.
func (p *Pi) Do(lines ...string) []string {
	p.output = nil
	for _, line := range lines {
		name, text, _ := strings.Cut(line, " ")
		command, known := commands[name]
		require.True(p.tb, known, "unknown command: %s", line)
		command(p, arguments{tb: p.tb, text: text})
		p.Awaited()
	}
	return p.output
}

// RunUntilCompacted takes turns of a run that is under way, and answers each
// summary request well. It fails if nothing is committed within the window.
func (p *Pi) RunUntilCompacted() {
	for before := p.Base; p.Base == before; {
		require.Less(p.tb, p.Estimate(), p.Window, "the window is full, and nothing was compacted")
		if p.request.open {
			p.Do("summary")
		}
		p.Do("turns 1 5000")
	}
}

// Connect implements [fakepi.World].
func (p *Pi) Connect() { p.instance = instance{module: p.engine(p.tb), hooked: p.hooked} }

// Step implements [fakepi.World].
func (p *Pi) Step(in protocol.Input) []protocol.Action {
	actions, err := host.Step(p.module, in)
	require.NoError(p.tb, err)
	cause, size := in.Event, "?"
	// A survey only interrupts the start of a summary, so the output names the event that started it.
	if _, interrupts := cause.(protocol.Surveyed); interrupts {
		cause = p.surveyedFor
	}
	if tokens := p.Usage(); tokens != nil {
		size = strconv.Itoa(*tokens)
	}
	for _, action := range actions {
		if _, surveys := action.(protocol.Survey); surveys {
			p.surveyedFor = cause
		}
		if topic, text := Describe(action); topic == "" || p.shown[topic] {
			p.print(fmt.Sprintf("%s at %s: %s", wire.Tag(cause), size, p.abridged(text)))
		}
	}
	return actions
}

// Act implements [fakepi.World].
func (p *Pi) Act(_ protocol.Event, action protocol.Action) protocol.Event {
	switch action := action.(type) {
	case protocol.Summarize:
		p.beginSummary(action)
	case protocol.Cancel:
		if action.ID == p.Link.Preloading {
			break
		}
		if p.request.open = false; p.heedsAborts {
			p.aborted = append(p.aborted, action.ID)
		}
	case protocol.Edit:
		p.editor = &action
	case protocol.BuildRecord:
		options := action.Spec.Options
		if action.Spec.Survey {
			options.Coordination = p.Coordination
		}
		built, err := host.Read[record.Record](p.module, wire.BeginRecord, options, p.saidBefore(action.Spec.FirstKept))
		require.NoError(p.tb, err)
		return protocol.RecordBuilt{ID: action.ID, Stats: built.Stats, Coordination: options.Coordination}
	}
	return p.Perform(action)
}

// Handled implements [fakepi.World].
func (p *Pi) Handled(protocol.Event) {}

// Awaited implements [fakepi.World]. A scenario does not say when Pi goes on with a compaction, so that comes here too.
func (p *Pi) Awaited() {
	for len(p.aborted) > 0 {
		id := p.aborted[0]
		p.aborted = p.aborted[1:]
		p.Summarized(protocol.Summarized{ID: id, Stop: protocol.StopAborted})
	}
	if c := p.hooked; c != nil && !c.Held() {
		p.hooked = nil
		p.released(c)
	}
}

// Compacted implements [fakepi.World].
func (p *Pi) Compacted(e *fakepi.Entry, _ *protocol.Compaction) {
	require.NotEqual(p.tb, protocol.EntryToolResult, e.Target.Kind, "the cut parts a call from its result")
	p.print(fmt.Sprintf("Pi writes %s: %d → %d", e.ID, e.Before, p.Estimate()*p.Provider.Percent/100))
}

// Broken implements [fakepi.World].
func (p *Pi) Broken(why string) { require.FailNow(p.tb, why) }

// saidBefore makes up the text of the user's messages before an entry.
func (p *Pi) saidBefore(id string) (parts []host.Part) {
	for _, e := range p.Said(p.mustFind(id).Depth) {
		text := "Żółw 🐢 " + e.ID + strings.Repeat(" and", max(e.Tokens-3, 0))
		parts = append(parts, host.Part{Part: transcript.Part{Entry: e.ID, Kind: transcript.User}, Text: text})
	}
	return parts
}

func (p *Pi) mustFind(id string) *fakepi.Entry {
	e := p.Find(id)
	require.NotNil(p.tb, e, "%q is not on the branch", id)
	return e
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
