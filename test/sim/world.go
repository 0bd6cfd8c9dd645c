package sim

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"pi-compact-ahead/policy/protocol"
)

// Tally counts the situations that scenarios have reached.
type Tally map[string]int

// Violation is a broken promise.
type Violation struct{ Checker, Detail string }

func (v *Violation) Error() string { return v.Checker + ": " + v.Detail }

// exit unwinds the model of Pi when its process ends.
type exit struct{}

// world is everything around the machine.
type world struct {
	session
	process

	pi        Version
	ui        bool
	model     Model
	config    Config
	neighbour Neighbour
	cancelled Ending
	now       int64
	// touchedAt is when the provider last had the conversation's request.
	touchedAt int64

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

// process is what ends with Pi.
type process struct {
	link *link
	// queued holds the sizes of the prompts that will steer the run.
	queued []int
	// told holds those of the messages that wait for a turn's end or, on old Pi, for a prompt.
	told     []int
	running  bool
	aborting bool
	// unannounced says that an older Pi is preparing a run, and still calls itself idle.
	unannounced bool
	// starting says that a run has yet to add its prompt.
	starting bool
	// looping says that the agent is taking turns, and navigating that Pi summarizes a branch that it leaves.
	looping, navigating bool
	// selecting says that the loader has asked Pi to select a lowered copy of the model.
	selecting bool
	// streaming and summarizing say that one of Pi's own requests is in flight.
	streaming, summarizing bool
	// recovering says that Pi has used its one retry after an overflow.
	recovering bool
	compaction *compaction
	// ask is our call for a compaction, until it returns.
	ask *ask
	// warms is what Pi's warmer is about to do.
	warmer *warmer
	warms  bool
}

// Run plays a scenario, and returns the first [Violation]. It narrates to log, which may be nil.
func Run(scenario Scenario, tally Tally, log io.Writer) (err error) {
	w := &world{
		pi: scenario.Pi, ui: !scenario.NoUI, config: scenario.Config, neighbour: scenario.Neighbour,
		cancelled: scenario.Cancelled, script: scenario.Steps,
		summaries: map[string]*summary{}, tally: tally, log: log,
	}
	w.check.world = w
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
		w.process = process{}
	}
	w.calmDown()
	return nil
}

// live is one life of Pi's process. It says whether that ended before the script did.
func (w *world) live() (exited bool) {
	defer func() {
		cause := recover()
		if _, exited = cause.(exit); !exited && cause != nil {
			panic(cause)
		}
	}()
	if _, promptsAtOnce := w.peek().(Prompt); w.ui && !promptsAtOnce {
		w.send(protocol.Opened{})
	}
	w.converse()
	return false
}

func (w *world) choose(model Model) {
	w.model = model
	w.model.Virtual = model.Virtual && w.pi == ""
}

func (w *world) converse() {
	for {
		switch step := w.next().(type) {
		case nil:
			return
		case Prompt:
			w.take()
			w.run(step.Tokens)
		case Reply:
			steps := len(w.script)
			if w.run(shortMessage); len(w.script) == steps {
				w.take() // the provider refused, so its turn never came
			}
		case Compact:
			w.take()
			w.compact(&compaction{reason: protocol.ReasonManual, focused: step.Focused})
		case Tree:
			w.take()
			w.navigate(step)
		case Bash:
			w.take()
			w.add(protocol.EntryMessage, step.Tokens)
		case Escape:
			w.take()
		}
	}
}

func (w *world) navigate(step Tree) {
	if len(w.all) == 0 {
		return
	}
	target := w.all[len(w.all)-1-step.Back%len(w.all)]
	if target.Kind == protocol.EntryUser {
		target = target.parent // its text goes to the editor
	}
	w.guarded(func() bool { return true }) // session_before_tree starts the machine
	if step.Summarize {
		w.navigating = true
		w.configure()
		w.send(protocol.Prompted{})
		w.check.piRequests()
		w.navigating = false
	}
	left, witness := w.branch, w.link
	w.moveTo(target)
	if step.Summarize {
		w.add(protocol.EntryMessage, 300)
	}
	w.check.moved()
	if w.restoreWindow(); w.link != nil {
		w.link.synced = false
	}
	var survivor *link // stays nil if Pi crashes meanwhile
	defer func() { w.check.leaving(left, survivor) }()
	w.send(protocol.BranchChanged{})
	survivor = witness
}

func (w *world) peek() Step {
	if len(w.script) == 0 {
		return nil
	}
	return w.script[0]
}

func (w *world) take() {
	w.narrateStep(w.script[0])
	w.check.stepping(w.script[0])
	w.script = w.script[1:]
	w.now += 1000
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
		if !w.running {
			return false
		}
	}
	w.take()
	switch step := step.(type) {
	case Prompt:
		w.prompted(step.Tokens)
		w.queued = append(w.queued, step.Tokens)
	case Swallowed:
		w.prompted(step.Tokens)
	case TogglePi:
		w.config.PiOff = !w.config.PiOff
	case Answer:
		w.answer(step)
	case Repeat:
		w.repeat(step.Back)
	case Wait:
		w.wait(step)
	case Command:
		w.command(step.Args)
	case Rewrite:
		w.rewrite(step)
	case Switch:
		w.choose(step.Model)
		w.add(protocol.EntryOther, 0)
		w.configure()
	case Configure:
		w.config = step.Config
	case Edit:
		w.edits = append(w.edits, step)
	case Foreign:
		w.foreign = step.By
	case Trap:
		w.trap = &step
	case Reopen:
		if w.link != nil {
			w.send(protocol.Closing{})
		}
		w.exit()
	}
	return true
}

func (w *world) exit() {
	w.check.restarting()
	panic(exit{})
}

// draftEdits turns the waiting Edit steps into entries that are not on the branch yet.
func (w *world) draftEdits() (drafts []*entry) {
	if len(w.edits) == 0 {
		return nil
	}
	for _, edit := range w.edits {
		editable := slices.DeleteFunc(slices.Clone(w.context()), func(e *entry) bool { return !e.visible() || e.Calls > 0 })
		if edit.Old {
			editable = w.quotable(w.start())
		}
		if len(editable) > 0 {
			draft := &entry{Entry: protocol.Entry{Kind: protocol.EntryEdit}, omits: edit.Omit}
			draft.target = editable[len(editable)-1-edit.Back%len(editable)]
			if !edit.Omit {
				draft.Tokens = draft.target.Tokens/4 + 1
			}
			drafts = append(drafts, draft)
		}
	}
	w.edits = nil
	return drafts
}

func (w *world) drafts() bool { return w.pi != NoDrafts }
func (w *world) bills() bool  { return w.pi == "" }

func (c Config) keep() int    { return cmp.Or(c.Keep, 20_000) }
func (c Config) reserve() int { return max(cmp.Or(c.Reserve, 16_384), 0) }

func (w *world) reach(situation string) { w.tally[situation]++ }

func (w *world) narrateStep(step Step) {
	if w.log != nil {
		fmt.Fprintln(w.log, describe(step))
	}
}

// narrate costs a test for nil unless a failure is being replayed.
func (w *world) narrate(line func() string) {
	if w.log != nil {
		fmt.Fprintln(w.log, "    "+line())
	}
}
