package savings

import (
	"cmp"

	"pi-compact-ahead/policy/plan/whatif"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/state/branch"
	"pi-compact-ahead/policy/state/outbox"
)

// Totals is the report on a project's conversations.
type Totals struct {
	Report
	Terms         whatif.Terms
	Conversations int
	// DamagedLines and Unreadable count what was left out, and FirstProblem names a file with its cause.
	DamagedLines, Unreadable int
	FirstProblem             string
}

// Project owns the reading of a project's conversation files. It holds one conversation at a time.
type Project struct {
	out *outbox.Box
	// totals is nil unless the host is reading.
	totals *Totals
	file   *file
}

type file struct {
	branch branch.Writer
	replay *replay
	// inherited is the part that a fork shares with a file that was read before, and so is counted there.
	inherited Report
}

// NewProject returns a project that is not being read.
func NewProject(out *outbox.Box) *Project { return &Project{out: out} }

// Reading says that the host has yet to finish.
func (p *Project) Reading() bool { return p.totals != nil }

// Start has the host read the files.
func (p *Project) Start(terms whatif.Terms) {
	p.totals, p.file = &Totals{Report: Of(branch.New().State, terms), Terms: terms}, nil
	p.out.Add(protocol.ReadConversations{})
}

// Stop has the host end the reading early.
func (p *Project) Stop() { p.out.Add(protocol.StopReading{}) }

// Read takes in the next part of a file.
func (p *Project) Read(part protocol.ConversationRead) {
	t := p.totals
	if t == nil {
		return
	}
	if p.file == nil {
		p.file = &file{branch: branch.New(), replay: newReplay(t.Terms, all...)}
	}
	for _, entry := range part.Entries {
		p.file.branch.Add(entry)
	}
	report := p.file.replay.catchUp(p.file.branch.State)
	if part.Inherited {
		p.file.inherited = report
	}
	if !part.Last {
		return
	}

	report.add(p.file.inherited, -1)
	p.file, t.DamagedLines = nil, t.DamagedLines+part.DamagedLines
	switch {
	case part.Error != "" || part.NoHeader:
		if t.Unreadable++; t.FirstProblem == "" {
			t.FirstProblem = part.Name + ": " + cmp.Or(part.Error, "not a conversation")
		}
	case report.Requests > 0:
		t.Conversations++
		t.add(report, 1)
	}
}

// Finish returns what has been read, or nil if no reading was under way.
func (p *Project) Finish() *Totals {
	totals := p.totals
	p.totals, p.file = nil, nil
	return totals
}
