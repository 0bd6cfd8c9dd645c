package scenario

import (
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/test/fakepi"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// The package's documentation says what each does.
var commands = map[string]func(*Pi, arguments){
	"model":          (*Pi).selectModel,
	"server":         (*Pi).server,
	"registry":       (*Pi).register,
	"route":          (*Pi).route,
	"prices":         (*Pi).setPrices,
	"price-step":     (*Pi).priceStep,
	"set":            (*Pi).set,
	"config":         writes(protocol.ConfigFile{Path: "auto-compact.json", Format: protocol.OwnConfig}),
	"project-config": writes(protocol.ConfigFile{Path: ".pi/auto-compact.json", Format: protocol.OwnConfig, Project: true}),
	"doom-config":    writes(protocol.ConfigFile{Path: ".doom/config.yaml", Format: protocol.DoomPiConfig}),
	"system":         func(p *Pi, args arguments) { p.Add(protocol.EntrySystem, args.number(0)) },
	"past":           (*Pi).addPast,
	"show":           (*Pi).show,

	"prompt":        (*Pi).prompt,
	"type":          (*Pi).typePrompt,
	"request":       func(p *Pi, _ arguments) { p.Running = true; p.StartTurn() },
	"turns":         (*Pi).turns,
	"call":          (*Pi).call,
	"result":        (*Pi).result,
	"reply":         (*Pi).reply,
	"settled":       func(p *Pi, args arguments) { p.Send(protocol.Settled{Idle: true, Aborted: args.has("aborted")}) },
	"summary":       (*Pi).summary,
	"preloaded":     func(p *Pi, args arguments) { p.Preloaded(!args.has("failed")) },
	"wait":          (*Pi).wait,
	"status":        func(p *Pi, _ arguments) { p.Command("status") },
	"/auto-compact": func(p *Pi, args arguments) { p.Command(args.unquoted()) },
	"complete":      func(p *Pi, args arguments) { p.Send(protocol.Completing{Prefix: args.unquoted()}) },
	"recall":        (*Pi).recall,

	"pi-compacts":    (*Pi).piCompacts,
	"pi-warms":       func(p *Pi, _ arguments) { p.DecideWarming(p.Link.Kept) },
	"pi-finishes":    (*Pi).piFinishes,
	"pi-fails":       func(p *Pi, args arguments) { p.EndCompaction(p.piSummarizing(), args.text) },
	"pi-drops-it":    func(p *Pi, _ arguments) { p.Compaction, p.Ask, p.hooked = nil, nil, nil },
	"neighbour":      (*Pi).neighbour,
	"opened":         func(p *Pi, _ arguments) { p.Send(protocol.Opened{}) },
	"save":           (*Pi).save,
	"escape":         (*Pi).escape,
	"other-compacts": func(p *Pi, args arguments) { p.AppendForeign(p.mustFind(args.word(0)), true) },
	"edit":           func(p *Pi, args arguments) { p.AddEdit(p.mustFind(args.word(0)), args.number(1)) },
	"tree":           (*Pi).tree,
	"stored":         func(p *Pi, args arguments) { p.Store([]byte(args.text)) },
	"plan":           func(p *Pi, args arguments) { p.Coordination = coordination.Snapshot{PlanPath: args.word(0)} },
	"doom-marker":    (*Pi).doomMarker,
	"quit":           func(p *Pi, _ arguments) { p.Close() },
	"exit":           func(p *Pi, _ arguments) { p.Send(protocol.Exiting{}) },
	"restart":        (*Pi).restart,
}

func (p *Pi) selectModel(args arguments) {
	p.Setup.Model, p.Window = args.model(0), args.number(1)
	if p.Link != nil {
		p.Selected()
	}
}

func (p *Pi) server(args arguments) {
	p.Setup.Wire.API, p.Setup.Wire.Port, p.Setup.Wire.Server, p.Provider.Server = protocol.Completions, args.number(0), nil, args.word(1)
}

func (p *Pi) route(args arguments) {
	p.Virtual, p.Route = true, &protocol.ModelFound{Model: args.model(0), Known: true, Authorized: true, Window: args.number(1)}
}

func (p *Pi) setPrices(args arguments) {
	input := float64(args.number(0)) / 100
	p.Setup.Prices.Base = protocol.Rates{Input: input, Output: 5 * input, CacheRead: float64(args.number(1)) / 100}
}

func (p *Pi) priceStep(args arguments) {
	base, times := p.Setup.Prices.Base, float64(args.number(1))
	p.Setup.Prices.Tiers = append(p.Setup.Prices.Tiers, protocol.Tier{Above: args.number(0), Rates: protocol.Rates{
		Input: times * base.Input, Output: times * base.Output, CacheRead: times * base.CacheRead, CacheWrite: times * base.CacheWrite,
	}})
}

func (p *Pi) wait(args arguments) {
	duration, err := time.ParseDuration(args.word(0))
	require.NoError(p.tb, err)
	p.Pass(duration.Milliseconds(), args.has("asleep"))
}

func (p *Pi) register(args arguments) {
	p.Registry[args.model(0)] = protocol.ModelFound{Known: true, Authorized: !args.has("unauthorized"), Window: args.number(1)}
}

// set changes Pi's settings, what this version and mode of Pi can do, or the provider's habits.
func (p *Pi) set(args arguments) {
	switches := map[string]*bool{
		"compaction": &p.Setup.Pi.Enabled,
		"drafts":     &p.Setup.Host.Drafts, "bills": &p.Setup.Host.Bills, "lowers-window": &p.Setup.Host.LowersWindow, "misses-lowering": &p.missesLowering,
		"idle-before-run": &p.Setup.Host.IdleBeforeRun, "subscription": &p.Setup.Subscription,
		"caches": &p.Provider.Caches, "reports-usage": &p.Provider.ReportsUsage, "heeds-aborts": &p.heedsAborts,
	}
	numbers := map[string]*int{
		"keep": &p.Setup.Pi.KeepRecentTokens, "reserve": &p.Setup.Pi.ReserveTokens, "token-percent": &p.Provider.Percent,
		"later-hooks-ms": &p.laterHooksMs,
	}
	lists := map[string]*[]string{"tools": &p.Setup.Tools, "commands": &p.Setup.Commands, "packages": &p.Setup.Packages}
	for _, setting := range args.words() {
		var err error
		switch name, value, _ := strings.Cut(setting, "="); {
		case name == "thinking":
			p.Setup.Wire.Thinking = value
		case name == "flag":
			p.Setup.Flag = value
		case name == "mode":
			p.Setup.Host.Mode, p.Setup.Host.UI = protocol.Mode(value), value == "tui" || value == "rpc"
		case switches[name] != nil:
			*switches[name], err = strconv.ParseBool(value)
		case numbers[name] != nil:
			*numbers[name], err = strconv.Atoi(value)
			p.Setup.Pi.KeepIsDefault = p.Setup.Pi.KeepIsDefault && name != "keep"
		default:
			require.Contains(p.tb, lists, name, "unknown setting")
			*lists[name] = strings.Split(value, ",")
		}
		require.NoError(p.tb, err)
	}
}

// writes returns a command that writes a configuration file.
func writes(file protocol.ConfigFile) func(*Pi, arguments) {
	return func(p *Pi, args arguments) { p.Write(file, []byte(args.text)) }
}

func (p *Pi) addPast(args arguments) {
	size := p.Estimate()
	for range args.number(0) {
		reply := protocol.Entry{Kind: protocol.EntryAssistant, Tokens: callTokens, Stop: protocol.StopToolUse, Calls: 1}
		if p.Provider.Caches {
			reply.Billed = p.Provider.Bill(p.Now, size, callTokens)
		}
		size += args.number(1)
		p.AddResult(p.Append(&fakepi.Entry{Entry: reply}), args.number(1)-callTokens)
	}
}

func (p *Pi) show(args arguments) {
	for _, topic := range args.words() {
		p.shown[topic] = true
	}
}

func (p *Pi) recall(args arguments) {
	var parts []host.Part
	if p.Base != nil {
		parts = p.saidBefore(p.Base.Ref)
	}
	answer, err := host.Read[recall.Answer](p.module, wire.BeginRecall, recall.Request{Query: args.text}, parts)
	require.NoError(p.tb, err)
	p.print(answer.Headline)
}

func (p *Pi) tree(args arguments) {
	require.NotNil(p.tb, p.Get(args.word(0)), "no such entry")
	p.MoveTo(p.Get(args.word(0)))
	p.Moved()
}

func (p *Pi) doomMarker(args arguments) {
	marker := p.Add(protocol.EntryDoomMarker, summaryTokens)
	marker.Ref, marker.Summary = args.word(0), fakepi.Summary("DoomPi's", summaryTokens)
}

// restart gives the machine no warning, as in a crash or after a trap.
func (p *Pi) restart(arguments) {
	p.Process, p.hooked, p.typed = fakepi.Process{}, nil, false
	p.Configure()
}
