package scenario

import (
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/test/host"
	"pi-compact-ahead/wasm/wire"
)

// The package's documentation says what each does.
var commands = map[string]func(*Pi, arguments){
	"model":          (*Pi).selectModel,
	"registry":       (*Pi).register,
	"route":          (*Pi).route,
	"prices":         (*Pi).setPrices,
	"price-step":     (*Pi).priceStep,
	"set":            (*Pi).set,
	"config":         writes(protocol.ConfigFile{Path: "auto-compact.json", Format: protocol.OwnConfig}),
	"project-config": writes(protocol.ConfigFile{Path: ".pi/auto-compact.json", Format: protocol.OwnConfig, Project: true}),
	"doom-config":    writes(protocol.ConfigFile{Path: ".doom/config.yaml", Format: protocol.DoomPiConfig}),
	"system":         (*Pi).addSystemPrompt,
	"past":           (*Pi).addPast,
	"show":           (*Pi).show,

	"prompt":        (*Pi).prompt,
	"type":          (*Pi).typePrompt,
	"request":       (*Pi).request,
	"turns":         (*Pi).turns,
	"call":          (*Pi).call,
	"result":        (*Pi).result,
	"reply":         (*Pi).reply,
	"settled":       func(p *Pi, args arguments) { p.send(protocol.Settled{Idle: true, Aborted: args.has("aborted")}) },
	"summary":       (*Pi).summary,
	"wait":          (*Pi).wait,
	"status":        func(p *Pi, _ arguments) { p.command("status") },
	"/auto-compact": func(p *Pi, args arguments) { p.command(args.unquoted()) },
	"complete":      func(p *Pi, args arguments) { p.send(protocol.Completing{Prefix: args.unquoted()}) },
	"recall":        (*Pi).recall,

	"pi-compacts": func(p *Pi, args arguments) { p.beginCompaction(protocol.Reason(args.word(0)), args.has("focused"), 0) },
	"pi-warms":    (*Pi).piWarms,
	"pi-finishes": (*Pi).piFinishes,
	"pi-fails":    func(p *Pi, args arguments) { p.failCompaction(args.text, false) },
	"pi-drops-it": func(p *Pi, _ arguments) { p.compaction = nil },
	"neighbour":   func(p *Pi, args arguments) { p.neighbour = args.text },
	"opened":      func(p *Pi, _ arguments) { p.send(protocol.Opened{}) },
	"save":        (*Pi).save,
	"escape":      (*Pi).escape,
	"other-compacts": func(p *Pi, args arguments) {
		p.appendCompaction(protocol.Entry{Ref: args.word(0), Tokens: summaryTokens})
	},
	"edit":        func(p *Pi, args arguments) { p.appendEdit(args.word(0), args.number(1)) },
	"tree":        (*Pi).tree,
	"stored":      func(p *Pi, args arguments) { p.store([]byte(args.text)) },
	"plan":        func(p *Pi, args arguments) { p.coordination = coordination.Snapshot{PlanPath: args.word(0)} },
	"doom-marker": (*Pi).doomMarker,
	"quit":        (*Pi).quit,
	"restart":     (*Pi).restart,
}

func (p *Pi) selectModel(args arguments) {
	p.setup.Model, p.window = args.model(0), args.number(1)
	if p.link != nil {
		p.appendOther()
		p.configure()
	}
}

func (p *Pi) register(args arguments) {
	p.registry[args.model(0)] = protocol.ModelFound{Known: true, Authorized: !args.has("unauthorized"), Window: args.number(1)}
}

// set changes Pi's settings, what this version and mode of Pi can do, or the provider's habits.
func (p *Pi) set(args arguments) {
	switches := map[string]*bool{
		"compaction": &p.setup.Pi.Enabled,
		"drafts":     &p.setup.Host.Drafts, "bills": &p.setup.Host.Bills, "lowers-window": &p.setup.Host.LowersWindow, "misses-hints": &p.missesHints, "ui": &p.setup.Host.UI,
		"caches": &p.provider.caches, "reports-usage": &p.provider.reportsUsage, "heeds-aborts": &p.provider.heedsAborts,
	}
	numbers := map[string]*int{
		"keep": &p.setup.Pi.KeepRecentTokens, "reserve": &p.setup.Pi.ReserveTokens, "token-percent": &p.provider.percent,
		"later-hooks-ms": &p.laterHooksMs,
	}
	lists := map[string]*[]string{"tools": &p.setup.Tools, "commands": &p.setup.Commands, "packages": &p.setup.Packages}
	for _, setting := range args.words() {
		var err error
		switch name, value, _ := strings.Cut(setting, "="); {
		case switches[name] != nil:
			*switches[name], err = strconv.ParseBool(value)
		case numbers[name] != nil:
			*numbers[name], err = strconv.Atoi(value)
		default:
			require.Contains(p.tb, lists, name, "unknown setting")
			*lists[name] = strings.Split(value, ",")
		}
		require.NoError(p.tb, err)
	}
}

// writes returns a command that writes a configuration file. Files rank in the order in which they are first written.
func writes(file protocol.ConfigFile) func(*Pi, arguments) {
	return func(p *Pi, args arguments) {
		i := slices.IndexFunc(p.setup.Files, func(other protocol.ConfigFile) bool { return other.Path == file.Path })
		if i < 0 {
			i, p.setup.Files = len(p.setup.Files), append(p.setup.Files, file)
		}
		p.setup.Files[i].Data, p.setup.Files[i].Size = []byte(args.text), int64(len(args.text))
	}
}

func (p *Pi) addSystemPrompt(args arguments) {
	p.system += args.number(0)
	p.session.append(protocol.Entry{ID: p.session.nextID("system"), Kind: protocol.EntrySystem, Tokens: args.number(0)})
}

func (p *Pi) addPast(args arguments) {
	size := p.session.size()
	for range args.number(0) {
		reply := protocol.Entry{ID: p.session.nextID("a"), Kind: protocol.EntryAssistant, Tokens: callTokens, Stop: protocol.StopToolUse, Calls: 1}
		if p.provider.caches {
			reply.Billed = p.bill(size, callTokens)
		}
		size += args.number(1)
		p.session.append(reply)
		p.appendResult(args.number(1) - callTokens)
	}
}

func (p *Pi) show(args arguments) {
	for _, topic := range args.words() {
		p.shown[topic] = true
	}
}

func (p *Pi) command(text string) {
	if !p.running && p.compaction == nil {
		p.configure()
	}
	p.send(protocol.Commanded{Args: text})
}

func (p *Pi) recall(args arguments) {
	var parts []host.Part
	if last := p.session.compaction(); last >= 0 {
		parts = p.saidBefore(p.session.branch[last].Ref)
	}
	answer, err := host.Read[recall.Answer](p.link.module, wire.BeginRecall, recall.Request{Query: args.text}, parts)
	require.NoError(p.tb, err)
	p.print(answer.Headline)
}

func (p *Pi) tree(args arguments) {
	require.Contains(p.tb, p.session.entries, args.word(0))
	p.session.moveTo(args.word(0))
	p.send(protocol.BranchChanged{})
}

func (p *Pi) doomMarker(args arguments) {
	p.session.append(protocol.Entry{
		ID: p.session.nextID("m"), Kind: protocol.EntryDoomMarker, Ref: args.word(0),
		Summary: summaryText("DoomPi's", summaryTokens), Tokens: summaryTokens,
	})
}

func (p *Pi) quit(arguments) {
	p.send(protocol.Closing{})
	p.link.closed = true
}

// restart gives the machine no warning, as in a crash or after a trap.
func (p *Pi) restart(arguments) {
	p.link, p.compaction, p.running, p.typed = nil, nil, false, false
	p.configure()
}
