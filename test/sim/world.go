package sim

import (
	"cmp"
	"fmt"
	"io"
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
	w.Setup.Host = protocol.Host{Drafts: scenario.Pi != NoDrafts, Bills: scenario.Pi == "", UI: !scenario.NoUI}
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
			w.compact(fakepi.Compaction{Reason: protocol.ReasonManual, Focused: step.Focused}, false)
		case Tree:
			w.take()
			w.navigate(step)
		case Bash:
			w.take()
			w.Add(protocol.EntryMessage, step.Tokens)
		case Escape:
			w.take()
		}
	}
}

func (w *world) navigate(step Tree) {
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
	w.narrateStep(w.script[0])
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
	switch step := step.(type) {
	case Prompt:
		w.Prompted(step.Tokens)
		w.queued = append(w.queued, step.Tokens)
	case Swallowed:
		w.Prompted(step.Tokens)
	case TogglePi:
		w.config.PiOff = !w.config.PiOff
		w.install()
	case Answer:
		w.answer(step)
	case Repeat:
		w.repeat(step.Back)
	case Wait:
		w.wait(step)
	case Command:
		w.Command(step.Args)
	case Rewrite:
		w.rewrite(step)
	case Switch:
		w.choose(step.Model)
		w.Selected()
	case Configure:
		w.config = step.Config
		w.install()
	case Edit:
		w.edits = append(w.edits, step)
	case Foreign:
		w.foreign = step.By
	case Trap:
		w.trap = &step
	case Reopen:
		w.Close()
		w.exit()
	}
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
