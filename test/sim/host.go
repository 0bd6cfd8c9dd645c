package sim

import (
	"encoding/json"
	"maps"
	"strconv"

	"pi-compact-ahead/policy"
	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/coordination"
	"pi-compact-ahead/policy/protocol/stored"
)

// link is one machine, and all that the loader throws away with it.
type link struct {
	machine *policy.Machine
	// synced says that the machine has had the branch, up to leaf.
	synced bool
	leaf   *entry
	// owed counts the answers that wait for their turn.
	owed int
	// config and model are the ones that it was last told of.
	config Config
	model  Model
	// file is config as JSON, which takes long to write.
	file []byte

	watching bool
	noRecall bool
	record   *record

	trim    protocol.Trim
	overlay protocol.Overlay
	editors []*editor
	// lowered is the window that Pi is shown, or 0.
	lowered int
	// wakeAt is when the timer fires, or 0.
	wakeAt int64

	held     bool
	released protocol.Release

	kept    *keptRequest
	request *request
	// cancelled holds the requests that have yet to be reported, and outcomes all that have been.
	cancelled []*request
	outcomes  []protocol.Event
}

type ask struct {
	id   int
	link *link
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

// outcome is what an event leaves for its sender.
type outcome struct {
	answered bool
	commit   *protocol.Commit
}

// send is Bridge.send: it delivers an event, and lets cancelled requests end before Pi goes on.
func (w *world) send(event protocol.Event) *protocol.Commit {
	var result outcome
	_, repeats := event.(protocol.TurnStarted)
	w.guarded(func() bool {
		return (result.answered && !repeats) || (w.followPiSwitch(event) && w.deliver(event, &result))
	})
	w.finishSelecting()
	if w.cancelled != FinishesLate {
		w.endCancelled()
	}
	return result.commit
}

// followPiSwitch tells the machine around turns if Pi's auto-compaction has been switched. It returns false after a trap.
func (w *world) followPiSwitch(event protocol.Event) bool {
	switch event.(type) {
	case protocol.TurnStarted, protocol.TurnEnded:
		return w.config.PiOff == w.link.config.PiOff || w.deliver(w.configured(), &outcome{})
	default:
		return true
	}
}

func (w *world) prompted(tokens int) {
	startsRun := w.idle()
	if startsRun {
		w.configure()
	}
	w.send(protocol.Prompted{Tokens: tokens, StartsRun: startsRun})
}

// report sends the outcome of a slow action.
func (w *world) report(outcome protocol.Event) {
	w.link.outcomes = append(w.link.outcomes, outcome)
	w.send(outcome)
}

func (w *world) repeat(back int) {
	w.send(protocol.BranchChanged{})
	if outcomes := w.link.outcomes; len(outcomes) > 0 {
		w.check.repeating = true
		w.send(outcomes[len(outcomes)-1-back%len(outcomes)])
		w.check.repeating = false
	}
}

func (w *world) command(args string) {
	if w.idle() {
		w.configure()
	}
	w.send(protocol.Commanded{Args: args})
}

func (w *world) configure() {
	running := w.link
	w.guarded(func() bool { return w.link != running || w.deliver(w.configured(), &outcome{}) })
}

// hold keeps Pi waiting until the machine releases it, or is lost.
func (w *world) hold(c *compaction) protocol.Release {
	event := protocol.PiCompacting{Reason: c.reason, FirstKept: c.cut.ID, Focused: c.focused, Lowered: w.restoreWindow()}
	w.guarded(func() bool {
		c.holder = w.link
		c.holder.held, c.holder.released = true, protocol.Release{}
		return w.deliver(event, &outcome{})
	})
	for c.holder.held {
		switch {
		case w.interrupted(c):
			w.send(protocol.WaitAborted{})
		case !w.meanwhile():
			w.answer(Answer{})
		}
	}
	if w.cancelled != FinishesLate {
		w.endCancelled()
	}
	return c.holder.released
}

// guarded does work, and does it again on a new machine if it says that the old one trapped.
func (w *world) guarded(work func() bool) {
	for (w.link == nil && !w.connect()) || !work() {
		w.check.restarting()
		w.link.held = false
		w.link = nil
	}
}

func (w *world) connect() bool {
	w.link = &link{machine: policy.New()}
	w.check.started()
	return w.deliver(w.configured(), &outcome{})
}

// deliver is one step of the machine, and those that answer its actions. It returns false after a trap.
func (w *world) deliver(event protocol.Event, result *outcome) bool {
	if w.trapped() {
		return false
	}
	if w.link.lowered > 0 && protocol.RestoresWindow(event) {
		w.restoreWindow()
	}
	in := protocol.Input{Now: w.now, Window: w.model.Window, Event: event}
	if w.model.Virtual || protocol.AsksPi(event) {
		in.Tokens = w.usage()
	}
	in.Whole, in.Entries = w.advance()
	w.narrate(func() string { return describeInput(in) })
	w.check.event(event)
	result.answered = true

	var answers []protocol.Event
	actions := w.link.machine.Step(in)
	w.check.replying(in, actions)
	for _, action := range actions {
		if _, noise := action.(protocol.SetFooter); !noise {
			w.narrate(func() string { return "  ← " + describe(action) })
		}
		w.check.action(event, action)
		if draft, ok := action.(protocol.Commit); ok {
			draft.Compaction.Summary = w.summaryText(draft.Compaction.Summary, draft.Compaction.Base)
			result.commit = &draft
		} else if answer := w.perform(event, action); answer != nil {
			answers = append(answers, answer)
		}
	}
	w.link.owed += len(answers)
	for _, answer := range answers {
		w.link.owed--
		if !w.deliver(answer, result) {
			return false
		}
	}
	if len(answers) == 0 && w.link.owed == 0 {
		w.check.atRest()
	}
	w.check.handled(event)
	return true
}

func (w *world) trapped() bool {
	trap := w.trap
	if trap == nil {
		return false
	}
	if trap.After--; trap.After >= 0 {
		return false
	}
	w.trap = nil
	w.narrate(func() string { return "the machine is lost" })
	if trap.Crash {
		w.exit()
	}
	return true
}

// advance is BranchCursor.advance.
func (w *world) advance() (whole bool, entries []protocol.Entry) {
	l, gained := w.link, w.branch
	whole = !l.synced || (l.leaf != nil && !w.has(l.leaf))
	if !whole && l.leaf != nil {
		gained = gained[l.leaf.depth+1:]
	}
	l.synced, l.leaf = true, w.leaf()
	entries = make([]protocol.Entry, len(gained))
	for i, e := range gained {
		entries[i] = e.Entry
	}
	return whole, entries
}

// perform returns the answer that an action is owed, if it is known at once.
func (w *world) perform(cause protocol.Event, action protocol.Action) protocol.Event {
	l := w.link
	switch action := action.(type) {
	case protocol.Survey:
		return protocol.Surveyed{ID: action.ID, Kept: l.kept.about()}
	case protocol.Summarize:
		w.summarize(action)
	case protocol.Cancel:
		l.cancelled, l.request = append(l.cancelled, l.request), nil
	case protocol.Persist:
		e := w.append(&entry{Entry: protocol.Entry{Kind: protocol.EntryStored, At: w.now, Data: action.Data}})
		if _, commanded := cause.(protocol.Commanded); commanded {
			data, _ := stored.Decode(action.Data)
			e.enabled = data.Enabled
		}
		w.check.persisted(cause, action.Data)
		return protocol.BranchChanged{}
	case protocol.WatchTurns:
		l.watching = action.On
	case protocol.Compact:
		w.ask = &ask{id: action.ID, link: l}
	case protocol.Release:
		l.held, l.released = false, action
	case protocol.LowerWindow:
		l.lowered, w.selecting = action.To, true
	case protocol.Trim:
		l.trim = action
	case protocol.Overlay:
		l.overlay = action
	case protocol.Edit:
		w.openEditor(action)
	case protocol.Tell:
		w.tell(action)
	case protocol.BuildRecord:
		return w.buildRecord(action)
	case protocol.SetTimer:
		if l.wakeAt = 0; action.AfterMs > 0 {
			l.wakeAt = w.now + action.AfterMs
		}
	case protocol.Warm:
		w.warms = action.On
	case protocol.DropRecord:
		l.record = nil
	case protocol.FindModel:
		window := l.config.Summarizer
		return protocol.ModelFound{Model: action.Model, Known: window > 0, Authorized: window > 0, Window: max(window, 0)}
	case protocol.OfferRecall:
		l.noRecall = !action.On
	}
	return nil
}

func (w *world) buildRecord(action protocol.BuildRecord) protocol.Event {
	spec := action.Spec
	if spec.Survey {
		// Other extensions' state is never the same twice.
		spec.Survey, spec.Options.Coordination = false, coordination.Snapshot{PlanPath: strconv.FormatInt(w.now, 10)}
	}
	built := protocol.RecordBuilt{ID: action.ID, Coordination: spec.Options.Coordination}
	said := 100
	var quotes []piece
	firstKept := w.find(spec.FirstKept)
	w.check.require(firstKept != nil, contract, "BuildRecord names no entry of the branch")
	for _, e := range w.quotable(firstKept.depth) {
		said, quotes = said+e.size(), append(quotes, piece{message: e, edit: e.edit})
	}
	built.Stats.Tokens = min(said, spec.Options.BudgetTokens)
	w.link.record = &record{spec: spec, tokens: built.Stats.Tokens, quotes: quotes}
	w.link.outcomes = append(w.link.outcomes, built)
	return built
}

func (w *world) configured() protocol.Configured {
	c, l := w.config, w.link
	w.check.configuring()
	if l.config != c {
		l.file = c.file()
	}
	l.config, l.model = c, w.model
	data := l.file
	event := protocol.Configured{
		Host:  protocol.Host{Drafts: w.drafts(), LowersWindow: !w.model.Virtual, Bills: w.bills(), UI: w.ui},
		Model: w.model.ref(), Prices: w.model.prices(),
		Pi: protocol.PiSettings{Enabled: !c.PiOff, ReserveTokens: c.reserve(), KeepRecentTokens: c.keep()},
	}
	if data != nil {
		event.Files = []protocol.ConfigFile{{Path: "auto-compact.json", Format: protocol.OwnConfig, Size: int64(len(data)), Data: data}}
	}
	if !l.noRecall {
		event.Tools = []string{recall.ToolName}
	}
	if c.Rival {
		event.Packages = []string{"npm:@agimon-ai/doompi-autocompact"}
	}
	return event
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
	set(c.Summarizer != 0, "model", "sim/summarizer"+strconv.Itoa(c.Summarizer))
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
