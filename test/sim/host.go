package sim

import (
	"encoding/json"
	"maps"
	"strconv"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
	"pi-compact-ahead/test/fakepi"
)

// link is one machine, and the work that ends with it.
type link struct {
	*fakepi.Link
	machine *policy.Machine
	// config and model are the ones that it was last told of.
	config Config
	model  Model

	record  *record
	editors []*editor
	request *request
	// cancelled holds the requests that have yet to be reported, and outcomes all that have been.
	cancelled []*request
	outcomes  []protocol.Event
}

// record stands for a record's text: two are the same bytes if their specs are equal.
type record struct {
	spec   protocol.RecordSpec
	tokens int
	// quotes holds each message under the edit that it had when the record was built.
	quotes []piece
}

func (r *record) size() int {
	if r == nil {
		return 0
	}
	return r.tokens
}

func (w *world) Connect() {
	w.link = &link{Link: w.Link, machine: policy.New()}
	w.check.started()
}

func (w *world) Step(in protocol.Input) []protocol.Action {
	w.springTrap()
	w.narrate(func() string { return "    → " + describeInput(in) })
	w.check.event(in.Event)
	actions := w.link.machine.Step(in)
	w.check.replying(in, actions)
	return actions
}

func (w *world) springTrap() {
	trap := w.trap
	if trap == nil {
		return
	}
	if trap.After--; trap.After >= 0 {
		return
	}
	w.trap = nil
	w.narrate(func() string { return "    the machine is lost" })
	if trap.Crash {
		w.exit()
	}
	w.check.restarting()
	panic(fakepi.Trap{})
}

func (w *world) Act(cause protocol.Event, action protocol.Action) protocol.Event {
	if _, noise := action.(protocol.SetFooter); !noise {
		w.narrate(func() string { return "      ← " + describe(action) })
	}
	w.check.action(cause, action)
	l, answer := w.link, w.Perform(action)
	switch action := action.(type) {
	case protocol.Summarize:
		w.summarize(action)
	case protocol.Cancel:
		if answer == nil { // A preload ends at once.
			l.cancelled, l.request = append(l.cancelled, l.request), nil
		}
	case protocol.Persist:
		data, _ := stored.Decode(action.Data)
		if _, landed := cause.(protocol.Summarized); landed && data.Checkpoint != nil {
			w.prepared(data.Checkpoint)
		}
		if _, commanded := cause.(protocol.Commanded); commanded {
			w.of(w.Leaf()).enabled = data.Enabled
		}
		w.check.persisted(cause, action.Data)
	case protocol.Edit:
		w.openEditor(action)
	case protocol.Tell:
		w.reach("the model is told of a pin")
	case protocol.BuildRecord:
		return w.buildRecord(action)
	case protocol.DropRecord:
		l.record = nil
	}
	return answer
}

func (w *world) Handled(event protocol.Event) { w.check.handled(event) }

func (w *world) Awaited() {
	if w.cancelled != FinishesLate {
		w.endCancelled()
	}
}

func (w *world) Compacted(e *entry, ours *protocol.Compaction) { w.check.compacted(e, ours) }

func (w *world) Broken(why string) { w.check.fail(contract, "%s", why) }

// report ends a summary request.
func (w *world) report(outcome protocol.Summarized) {
	w.link.outcomes = append(w.link.outcomes, outcome)
	w.Summarized(outcome)
}

func (s Repeat) play(w *world) {
	w.Send(protocol.BranchChanged{})
	if outcomes := w.link.outcomes; len(outcomes) > 0 {
		w.check.repeating = true
		w.Send(outcomes[len(outcomes)-1-s.Back%len(outcomes)])
		w.check.repeating = false
	}
}

func (w *world) buildRecord(action protocol.BuildRecord) protocol.Event {
	spec := action.Spec
	if spec.Survey {
		// Other extensions' state is never the same twice.
		spec.Survey, spec.Options.Coordination = false, coordination.Snapshot{PlanPath: strconv.FormatInt(w.Now, 10)}
	}
	built := protocol.RecordBuilt{ID: action.ID, Coordination: spec.Options.Coordination}
	said := 100
	var quotes []piece
	firstKept := w.Find(spec.FirstKept)
	w.check.require(firstKept != nil, contract, "BuildRecord names no entry of the branch")
	for _, e := range w.Said(firstKept.Depth) {
		said, quotes = said+e.Size(), append(quotes, piece{message: e, edit: e.Edit})
	}
	built.Stats.Tokens = min(said, spec.Options.BudgetTokens)
	w.link.record = &record{spec: spec, tokens: built.Stats.Tokens, quotes: quotes}
	w.link.outcomes = append(w.link.outcomes, built)
	return built
}

// install gives Pi the model and the settings that are now chosen.
func (w *world) install() {
	c, m, setup := w.config, w.model, &w.Setup
	w.Window, w.Virtual, w.KeepsWarm = m.Window, m.Virtual, m.Warmed && m.Caches && !m.Silent && w.Bills()
	w.Provider = fakepi.Provider{Percent: 100 + m.Drift, ReportsUsage: !m.Silent, Caches: m.Caches}
	setup.Model, setup.Prices, setup.Host.LowersWindow = m.ref(), m.prices(), !m.Virtual
	setup.Pi = protocol.PiSettings{Enabled: !c.PiOff, ReserveTokens: c.reserve(), KeepRecentTokens: c.keep(), KeepIsDefault: c.Keep == 0}
	setup.Wire.API, setup.Files, setup.Packages = protocol.Completions, nil, nil
	if data := c.file(); data != nil {
		w.Write(protocol.ConfigFile{Path: "auto-compact.json", Format: protocol.OwnConfig}, data)
	}
	if c.Rival {
		setup.Packages = []string{"npm:@agimon-ai/doompi-autocompact"}
	}
	if c.Summarizer > 0 {
		w.Registry[c.summarizer()] = protocol.ModelFound{Known: true, Authorized: true, Window: c.Summarizer}
	}
}

func (c Config) summarizer() protocol.ModelRef {
	return protocol.ModelRef{Provider: "sim", ID: "summarizer" + strconv.Itoa(c.Summarizer)}
}

// file is auto-compact.json, or nil if it would be empty.
func (c Config) file() []byte {
	keys := map[string]any{}
	set := func(when bool, key string, value any) {
		if when {
			keys[key] = value
		}
	}
	set(c.Strategy != "", "strategy", c.Strategy)
	set(c.Idle, "background", "idle")
	set(c.Off, "enabled", false)
	at := map[string]int{"tokens": c.CompactAt, "minTokens": c.MinTokens}
	maps.DeleteFunc(at, func(_ string, tokens int) bool { return tokens == 0 })
	set(len(at) > 0, "compactAt", at)
	set(c.Summarizer != 0, "model", c.summarizer().String())
	set(c.Carry != 0, "carryTokens", max(c.Carry, 0))
	set(c.Timeout != 0, "timeoutSeconds", c.Timeout)
	set(c.NoRecall, "recall", false)
	set(c.Typo, "stratgy", "ladder")
	if len(keys) == 0 {
		return nil
	}
	data, err := json.Marshal(keys)
	if err != nil {
		panic(err)
	}
	return data
}
