package sim

import (
	"cmp"
	"io"
	"reflect"
	"slices"

	"pi-compact-ahead/policy/memory/recall"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/test/fakepi"
)

// Tally counts the situations that scenarios have reached.
type Tally map[string]int

// Violation is a broken promise.
type Violation struct{ Checker, Detail string }

func (v *Violation) Error() string { return v.Checker + ": " + v.Detail }

// exit unwinds the model of Pi when its process ends.
type exit struct{}

// world is the user, the provider and the other extensions around Pi. It is a [fakepi.World].
type world struct {
	fakepi.Pi
	process

	model     Model
	config    Config
	cancelled Ending
	facts     []*facts

	// script is the steps still to come.
	script []Step
	// edits, foreign and trap are steps that wait for their moment.
	edits   []Edit
	foreign Means
	trap    *Trap
	// calm says that the faults have stopped.
	calm bool

	summaries map[string]*summary
	requests  int
	// rewriting is the newest Rewrite, and rewrites counts the texts that the user has written.
	rewriting Rewrite
	rewrites  int

	check checker
	tally Tally
	log   io.Writer
}

// process is what ends with Pi, besides [fakepi.Process].
type process struct {
	link *link
	// queued holds the sizes of the prompts that will steer the run.
	queued []int
	// streaming and summarizing say that one of Pi's own requests is in flight.
	streaming, summarizing bool
	// recovering says that Pi has used its one retry after an overflow.
	recovering bool
}

// Run plays a scenario, and returns the first [Violation]. It narrates to log, which may be nil.
func Run(scenario Scenario, tally Tally, log io.Writer) (err error) {
	w := &world{
		config: scenario.Config, cancelled: scenario.Cancelled, script: scenario.Steps,
		summaries: map[string]*summary{}, tally: tally, log: log,
	}
	w.Pi = fakepi.Pi{World: w, Neighbour: scenario.Neighbour, SystemPrompt: systemTokens, Registry: map[protocol.ModelRef]protocol.ModelFound{}}
	w.Setup.Host = protocol.Host{Drafts: scenario.Pi != NoDrafts, Bills: scenario.Pi == "", IdleBeforeRun: scenario.Pi != "", UI: true, Mode: protocol.TUI}
	if scenario.NoUI {
		w.Setup.Host.UI, w.Setup.Host.Mode = false, protocol.Print
	}
	w.check.world = w
	w.restart()
	w.choose(scenario.Model)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Violation:
			err = cause
		default:
			panic(cause)
		}
	}()
	for w.live() {
		w.restart()
	}
	w.calmDown()
	return nil
}

func (w *world) restart() {
	w.Process, w.process, w.Setup.Tools = fakepi.Process{}, process{}, []string{recall.ToolName}
}

// live is one life of Pi's process. It says whether that ended before the script did.
func (w *world) live() (exited bool) {
	defer func() {
		cause := recover()
		if _, exited = cause.(exit); !exited && cause != nil {
			panic(cause)
		}
	}()
	if _, promptsAtOnce := w.peek().(Prompt); w.Setup.Host.UI && !promptsAtOnce {
		w.Send(protocol.Opened{})
	}
	w.converse()
	return false
}

func (w *world) choose(model Model) {
	w.model = model
	w.model.Virtual = model.Virtual && w.Bills()
	w.install()
}

func (w *world) converse() {
	for step := w.next(); step != nil; step = w.next() {
		if _, replies := step.(Reply); !replies { // a run takes its replies itself
			w.take()
		}
		step.play(w)
	}
}

func (s Prompt) play(w *world) {
	if w.Prompted(s.Tokens); w.Running {
		w.queued = append(w.queued, s.Tokens)
	} else {
		w.run(s.Tokens)
	}
}

func (Reply) play(w *world) {
	steps := len(w.script)
	if (Prompt{Tokens: shortMessage}).play(w); len(w.script) == steps {
		w.take() // the provider refused, so its turn never came
	}
}

func (s Compact) play(w *world) {
	w.compact(fakepi.Compaction{Reason: protocol.ReasonManual, Focused: s.Focused}, false)
}

func (Escape) play(*world)        {}
func (s Bash) play(w *world)      { w.Add(protocol.EntryMessage, s.Tokens) }
func (s Swallowed) play(w *world) { w.Prompted(s.Tokens) }
func (s Command) play(w *world)   { w.Command(s.Args) }
func (s Edit) play(w *world)      { w.edits = append(w.edits, s) }
func (s Foreign) play(w *world)   { w.foreign = s.By }
func (s Trap) play(w *world)      { w.trap = &s }

func (s Switch) play(w *world) {
	w.choose(s.Model)
	w.Selected()
}

func (s Configure) play(w *world) {
	w.config = s.Config
	w.install()
}

func (TogglePi) play(w *world) {
	w.config.PiOff = !w.config.PiOff
	w.install()
}

func (Reopen) play(w *world) {
	if !w.Setup.Host.UI && w.link != nil {
		w.Send(protocol.Exiting{})
	}
	if w.check.exitWaits {
		Answer{All: true}.play(w)
		w.check.require(!w.check.exitWaits, boundedWait, "the exit still waits after the summary has ended")
	}
	w.Close()
	w.exit()
}

func (step Tree) play(w *world) {
	if len(w.All) == 0 {
		return
	}
	target := w.All[len(w.All)-1-step.Back%len(w.All)]
	if target.Kind == protocol.EntryUser {
		target = target.Parent // its text goes to the editor
	}
	if step.Summarize {
		w.Navigating = true
		w.Configure()
		w.Send(protocol.Prompted{})
		w.check.piRequests()
		w.Navigating = false
	}
	left, witness := w.Branch, w.link
	w.MoveTo(target)
	if step.Summarize {
		w.Add(protocol.EntryMessage, 300)
	}
	w.check.moved()
	var survivor *link // stays nil if Pi crashes meanwhile
	defer func() { w.check.leaving(left, survivor) }()
	w.Moved()
	survivor = witness
}

func (w *world) peek() Step {
	if len(w.script) == 0 {
		return nil
	}
	return w.script[0]
}

func (w *world) take() {
	w.narrate(func() string { return literal(reflect.ValueOf(w.script[0])) })
	w.check.stepping(w.script[0])
	w.script = w.script[1:]
	w.Now += 1000
}

// next returns the next step that needs Pi to be ready, having played those before it.
func (w *world) next() Step {
	for w.meanwhile() {
		continue
	}
	return w.peek()
}

// meanwhile plays the next step if it can happen whatever Pi is doing, and says whether it did.
func (w *world) meanwhile() bool {
	if w.closeEditor() {
		return true
	}
	step := w.peek()
	switch step.(type) {
	case nil, Reply, Escape, Compact, Tree, Bash:
		return false
	case Prompt:
		if !w.Running {
			return false
		}
	}
	w.take()
	step.play(w)
	return true
}

func (w *world) exit() {
	w.check.restarting()
	panic(exit{})
}

// edit is another extension's draft, which gives a message this size.
type edit struct {
	message *entry
	tokens  int
}

// draftEdits finds the messages for the waiting Edit steps.
func (w *world) draftEdits() (drafts []edit) {
	for _, step := range w.edits {
		editable := slices.DeleteFunc(slices.Clone(w.Context()), func(e *entry) bool { return !e.Visible() || e.Calls > 0 })
		if step.Old {
			editable = w.Said(w.Start())
		}
		if len(editable) > 0 {
			draft := edit{message: editable[len(editable)-1-step.Back%len(editable)]}
			if !step.Omit {
				draft.tokens = draft.message.Tokens/4 + 1
			}
			drafts = append(drafts, draft)
		}
	}
	w.edits = nil
	return drafts
}

// intrudes says, once, that another extension is to compact by these means.
func (w *world) intrudes(means Means) bool {
	if w.foreign != means {
		return false
	}
	w.foreign = ""
	return true
}

func (c Config) keep() int    { return cmp.Or(c.Keep, 20_000) }
func (c Config) reserve() int { return max(cmp.Or(c.Reserve, 16_384), 0) }

func (w *world) reach(situation string) { w.tally[situation]++ }
