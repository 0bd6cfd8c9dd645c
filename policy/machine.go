package policy

import (
	"pi-compact-ahead/policy/branch"
	"pi-compact-ahead/policy/config"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/stored"
)

// Machine is the policy's state for one conversation.
type Machine struct {
	// config is what files say.
	files  []protocol.ConfigFile
	config config.Config

	setup  setup
	branch *branch.State

	now    int64
	window int
	// tokens is the context's size, or unknown.
	tokens int
	// pending is the size of the prompts that are on their way to the branch.
	pending int
	running bool
	// quietEnd says that this turn is a run's last, and commits nothing.
	quietEnd bool
	closed   bool

	cycle    cycle
	job      *job
	pi       piState
	crossing crossing
	// cancelled holds the jobs whose requests have yet to end.
	cancelled map[int]stored.Discarded
	// unbilled is usage that no checkpoint carries yet, on a Pi that cannot be told of it directly.
	unbilled *protocol.Usage

	carry carry
	shown shown
	said  map[string]bool

	lastID int

	// actions and persisted belong to the step under way.
	actions   []protocol.Action
	persisted bool
}

const unknown = -1

// New returns a machine that does nothing until it is configured.
func New() *Machine {
	return &Machine{
		branch:    branch.New(),
		tokens:    unknown,
		cancelled: map[int]stored.Discarded{},
		said:      map[string]bool{},
		shown:     shown{recall: true},
	}
}

// Step takes in one event, and returns what the host must do about it.
func (m *Machine) Step(in protocol.Input) []protocol.Action {
	m.actions, m.persisted = nil, false
	m.observe(in)
	m.handle(in.Event)
	// A checkpoint that covers the whole branch needs its own entry back, to have one to keep.
	if m.pi.phase == piHeld && !m.persisted {
		m.answerPi()
	}
	if m.setup.done && !m.closed {
		m.updateRecord()
		m.updateHost()
	}
	return m.actions
}

func (m *Machine) handle(event protocol.Event) {
	switch event := event.(type) {
	case protocol.Configured:
		m.configure(event)
	case protocol.ModelFound:
		m.modelFound(event)
	case protocol.Prompted:
		m.pending += protocol.Bounded(event.Tokens)
		m.giveWay()
	case protocol.TurnStarted:
		m.running, m.quietEnd = true, false
		m.piMovedOn()
		m.carry.noteDue, m.carry.receiptDue = true, true
		m.noteRecall()
		m.giveWay()
		m.prepare()
	case protocol.Replied:
		m.replied(event.Reply)
	case protocol.TurnEnded:
		m.turnEnded(event)
	case protocol.Settled:
		m.settled(event)
	case protocol.PiCompacting:
		m.holdPi(event)
	case protocol.PiCompactionFailed:
		m.piFailed(event)
	case protocol.WaitAborted:
		m.waitAborted()
	case protocol.CompactReturned:
		m.compactReturned(event)
	case protocol.Summarized:
		m.summarized(event)
	case protocol.RecordBuilt:
		m.recordBuilt(event)
	case protocol.Commanded:
		m.command(event.Args)
	case protocol.Completing:
		m.emit(protocol.Suggest{Items: m.suggestions(event.Prefix)})
	case protocol.Closing:
		m.close()
	}
}

func (m *Machine) settled(event protocol.Settled) {
	m.running, m.pending = !event.Idle, 0
	m.piMovedOn()
	m.carry.receiptDue = true
	// An abort is Escape, or the start of /compact or /new: the user has taken over.
	if !event.Idle || event.Aborted || m.branch.LastStop == protocol.StopAborted || m.askPi() {
		return
	}
	// Without a UI the process usually exits now, and the summary would be wasted.
	if m.setup.host.UI {
		m.prepare()
	}
}

func (m *Machine) close() {
	m.cancelJob(stored.Closed)
	m.release(nil)
	if m.carry.witnessed() {
		m.writeNote()
	}
	m.closed = true
}

func (m *Machine) emit(action protocol.Action) { m.actions = append(m.actions, action) }

func (m *Machine) nextID() int {
	m.lastID++
	return m.lastID
}

func (m *Machine) persist(entry stored.Entry) {
	m.branch.Apply(entry)
	m.persisted = true
	m.emit(protocol.Persist{Data: entry.Encode()})
}
