package fakepi

import (
	"pi-compact-ahead/policy/protocol"
)

// Trap is the panic with which a [World] loses the machine.
type Trap struct{}

// Link is all that the loader throws away with a machine.
type Link struct {
	// Synced is the last entry that the machine has had. Until synced, it is owed the whole branch.
	Synced *Entry
	synced bool
	// Owed counts the answers that wait for their turn.
	Owed int
	// piEnabled is Pi's setting as the machine last heard it.
	piEnabled bool

	// Held says that Pi's compaction waits for the machine, and released is what has ended the wait.
	Held     bool
	released protocol.Release
	// Lowered is the window that Pi is shown, or 0.
	Lowered int
	Trim    protocol.Trim
	// Kept is the last request that was answered.
	Kept *Request
	// Preloading is the id of the preload that is open, or 0.
	Preloading int
	watching   bool
	overlay    protocol.Overlay
	// wakeAt is when the timer fires, or 0.
	wakeAt int64
}

// Send is Bridge.send. After a trap, the next machine gets an event that had no answer, and any turn's start.
func (p *Pi) Send(event protocol.Event) {
	_, starts := event.(protocol.TurnStarted)
	_, ends := event.(protocol.TurnEnded)
	answered := false
	p.guarded(func() {
		if answered && !starts {
			return
		}
		if (starts || ends) && p.Link.piEnabled != p.Setup.Pi.Enabled {
			p.deliver(p.Setup)
		}
		actions := p.step(event)
		answered = true
		p.carryOut(event, actions)
	})
	if p.selecting {
		p.selecting = false
		p.Add(protocol.EntryOther, 0) // the change of model
	}
	p.World.Awaited()
}

// Configure starts a machine if need be, or else has it read the configuration again.
func (p *Pi) Configure() {
	running := p.Link
	p.guarded(func() {
		if p.Link == running {
			p.deliver(p.Setup)
		}
	})
}

// Command is /auto-compact.
func (p *Pi) Command(args string) {
	if p.Idle() {
		p.Configure()
	}
	p.Send(protocol.Commanded{Args: args})
}

// Summarized ends a summary request of ours.
func (p *Pi) Summarized(outcome protocol.Summarized) {
	if outcome.Usage != nil && p.Bills() {
		p.Add(protocol.EntryOther, 0)
	}
	p.Send(outcome)
}

// Preloaded ends the preload that is open.
func (p *Pi) Preloaded(read bool) {
	id := p.Link.Preloading
	p.Link.Preloading = 0
	p.Send(protocol.Preloaded{ID: id, Read: read})
}

// Selected follows the user's choice of the model in Setup.
func (p *Pi) Selected() {
	p.Add(protocol.EntryOther, 0)
	p.Configure()
}

// Moved is session_tree.
func (p *Pi) Moved() {
	if l := p.Link; l != nil {
		l.Lowered, l.synced = 0, false
	}
	p.Send(protocol.BranchChanged{})
}

// Close is session_shutdown. The machine hears nothing after it.
func (p *Pi) Close() {
	if p.Link != nil {
		p.Send(protocol.Closing{})
	}
	p.closed = true
}

// guarded does work, and does it again on a new machine for as long as it traps.
func (p *Pi) guarded(work func()) {
	for !p.closed && p.traps(work) {
		p.Link.Held = false
		p.Link = nil
	}
}

func (p *Pi) traps(work func()) (trapped bool) {
	defer func() {
		cause := recover()
		if _, trapped = cause.(Trap); !trapped && cause != nil {
			panic(cause)
		}
	}()
	if p.Link == nil {
		p.Link = &Link{}
		p.World.Connect()
		p.deliver(p.Setup)
	}
	work()
	return false
}

func (p *Pi) deliver(event protocol.Event) { p.carryOut(event, p.step(event)) }

func (p *Pi) step(event protocol.Event) []protocol.Action {
	l := p.Link
	if setup, ok := event.(protocol.Configured); ok {
		l.piEnabled = setup.Pi.Enabled
	}
	if l.Lowered > 0 && protocol.RestoresWindow(event) {
		l.Lowered = 0
	}
	in := protocol.Input{Now: p.Now, Window: p.Window, Event: event}
	if p.Virtual || protocol.AsksPi(event) {
		in.Tokens = p.Usage()
	}
	in.Whole, in.Entries = p.advance()
	return p.World.Step(in)
}

// advance is BranchCursor.advance.
func (p *Pi) advance() (whole bool, entries []protocol.Entry) {
	l, gained := p.Link, p.Branch
	whole = !l.synced || (l.Synced != nil && !p.Has(l.Synced))
	if !whole && l.Synced != nil {
		gained = gained[l.Synced.Depth+1:]
	}
	l.synced, l.Synced = true, p.Leaf()
	entries = make([]protocol.Entry, len(gained))
	for i, e := range gained {
		entries[i] = e.Entry
	}
	return whole, entries
}

func (p *Pi) carryOut(event protocol.Event, actions []protocol.Action) {
	var answers []protocol.Event
	for _, action := range actions {
		if answer := p.World.Act(event, action); answer != nil {
			answers = append(answers, answer)
		}
	}
	p.Link.Owed += len(answers)
	for _, answer := range answers {
		p.Link.Owed--
		p.deliver(answer)
	}
	p.World.Handled(event)
}
