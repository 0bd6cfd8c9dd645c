package fakepi

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// Entry is a session entry: its outline, and what only Pi knows.
type Entry struct {
	protocol.Entry
	Parent *Entry
	// Depth is its index in a branch, and Number in the whole tree.
	Depth, Number int
	// Target is an edit's message, a result's call, or a compaction's first kept entry.
	Target *Entry
	// Edit is a message's newest edit on the current branch. One of no tokens omits it.
	Edit *Entry
	// Text is a compaction's summary.
	Text string
	// Told marks a message of ours.
	Told bool
}

// IsMessage is true also for one that an edit omits.
func (e *Entry) IsMessage() bool {
	switch e.Kind {
	case protocol.EntryUser, protocol.EntryAssistant, protocol.EntryToolResult, protocol.EntryMessage, protocol.EntryDoomMarker:
		return true
	default:
		return false
	}
}

// Visible says that it is a message which no edit omits.
func (e *Entry) Visible() bool { return e.IsMessage() && (e.Edit == nil || e.Edit.Tokens > 0) }

// Size is Pi's estimate of what the model sees of a message.
func (e *Entry) Size() int {
	switch {
	case !e.IsMessage():
		return 0
	case e.Edit != nil:
		return e.Edit.Tokens
	default:
		return e.Tokens
	}
}

// Measured says that it is a reply whose usage Pi goes by.
func (e *Entry) Measured() bool {
	return e.Reported > 0 && e.Visible() && e.Stop != protocol.StopError && e.Stop != protocol.StopAborted
}

// Session is Pi's SessionManager.
type Session struct {
	All, Branch []*Entry
	// Base is the branch's last compaction.
	Base *Entry
	// System is the size of the system prompt, as far as the branch tells.
	System int

	byID   map[string]*Entry
	counts map[string]int
}

// Append gives an entry its id, and makes it the leaf.
func (s *Session) Append(e *Entry) *Entry {
	if s.byID == nil {
		s.byID, s.counts = make(map[string]*Entry, 64), map[string]int{}
	}
	e.ID, e.Parent, e.Depth, e.Number = s.newID(e), s.Leaf(), len(s.Branch), len(s.All)
	if e.Target != nil && e.Kind != protocol.EntryToolResult {
		e.Ref = e.Target.ID
	}
	s.All, s.byID[e.ID] = append(s.All, e), e
	s.follow(e)
	return e
}

func (s *Session) newID(e *Entry) string {
	letter := string(e.Kind[:1])
	switch e.Kind {
	case protocol.EntryToolResult:
		id := "r" + e.Target.ID[1:]
		for s.byID[id] != nil {
			id += "+"
		}
		return id
	case protocol.EntryDoomMarker:
		letter = "m"
	case protocol.EntryWarming:
		letter = "o"
	case protocol.EntrySystem:
		letter = "system"
	default:
	}
	s.counts[letter]++
	return letter + strconv.Itoa(s.counts[letter])
}

// Add appends an entry that has no more than a size.
func (s *Session) Add(kind protocol.EntryKind, tokens int) *Entry {
	return s.Append(&Entry{Entry: protocol.Entry{Kind: kind, Tokens: tokens}})
}

// AddResult appends the result of one of a reply's calls.
func (s *Session) AddResult(call *Entry, tokens int) {
	s.Append(&Entry{Entry: protocol.Entry{Kind: protocol.EntryToolResult, Tokens: tokens}, Target: call})
}

// AddEdit gives a message another size. With 0 it omits it.
func (p *Pi) AddEdit(message *Entry, tokens int) {
	p.Append(&Entry{Entry: protocol.Entry{Kind: protocol.EntryEdit, Tokens: tokens, At: p.Now}, Target: message})
}

func (s *Session) follow(e *Entry) {
	s.Branch = append(s.Branch, e)
	e.Edit = nil
	switch e.Kind {
	case protocol.EntryEdit:
		e.Target.Edit = e
	case protocol.EntryCompaction:
		s.Base = e
	case protocol.EntrySystem:
		s.System += e.Tokens
	default:
	}
}

// MoveTo changes the leaf. The loader hears of it with [Pi.Moved].
func (s *Session) MoveTo(leaf *Entry) {
	var path []*Entry
	for ; leaf != nil; leaf = leaf.Parent {
		path = append(path, leaf)
	}
	s.Branch, s.Base, s.System = nil, nil, 0
	for _, e := range slices.Backward(path) {
		s.follow(e)
	}
}

// Leaf is nil for an empty branch.
func (s *Session) Leaf() *Entry {
	if len(s.Branch) == 0 {
		return nil
	}
	return s.Branch[len(s.Branch)-1]
}

// Get looks in the whole tree.
func (s *Session) Get(id string) *Entry { return s.byID[id] }

// Find returns nil for an id that is not on the branch.
func (s *Session) Find(id string) *Entry {
	if e := s.byID[id]; e != nil && s.Has(e) {
		return e
	}
	return nil
}

// Has says whether an entry is on the branch.
func (s *Session) Has(e *Entry) bool { return e.Depth < len(s.Branch) && s.Branch[e.Depth] == e }

// Start is the depth at which the context begins.
func (s *Session) Start() int {
	if s.Base == nil {
		return 0
	}
	return s.Base.Target.Depth
}

// Context is the entries that follow the summary in a request.
func (s *Session) Context() []*Entry { return s.Branch[s.Start():] }

// Said is the user's messages before a depth.
func (s *Session) Said(depth int) (messages []*Entry) {
	for _, e := range s.Branch[:depth] {
		if e.Kind == protocol.EntryUser {
			messages = append(messages, e)
		}
	}
	return messages
}

// SummaryTokens is the size of the last compaction's summary.
func (s *Session) SummaryTokens() int {
	if s.Base == nil {
		return 0
	}
	return s.Base.Tokens
}

// SinceCompaction is the entries after the last compaction.
func (s *Session) SinceCompaction() []*Entry {
	if s.Base == nil {
		return s.Branch
	}
	return s.Branch[s.Base.Depth+1:]
}

// LastReply is the newest reply in the context, unless a compaction has come since.
func (s *Session) LastReply() *Entry {
	for _, e := range slices.Backward(s.SinceCompaction()) {
		if e.Kind == protocol.EntryAssistant && e.Visible() {
			return e
		}
	}
	return nil
}

// Estimate is Pi's estimateProjectedContextTokens: the last usage that still holds, and a guess at the rest.
func (s *Session) Estimate() int {
	total, system, stale := 0, 0, false
	for _, e := range slices.Backward(s.Context()) {
		stale = stale || e.Kind == protocol.EntryEdit || e.Kind == protocol.EntryCompaction
		if !stale && e.Measured() {
			return e.Reported + total + system
		}
		if total += e.Size(); e.Kind == protocol.EntrySystem {
			system += e.Tokens
		}
	}
	return s.System + s.SummaryTokens() + total
}

// Usage is getContextUsage().tokens. Pi has no figure from a compaction until a reply reports usage.
func (p *Pi) Usage() *int {
	if p.Window == 0 || (p.Base != nil && !slices.ContainsFunc(p.SinceCompaction(), (*Entry).Measured)) {
		return nil
	}
	return new(p.Estimate())
}

// Cut is prepareCompaction's first kept entry, or nil if there is nothing to compact.
func (s *Session) Cut(keep int) *Entry {
	if leaf := s.Leaf(); leaf == nil || leaf.Kind == protocol.EntryCompaction {
		return nil
	}
	context := s.Context()
	isCutPoint := func(e *Entry) bool { return e.Visible() && e.Kind != protocol.EntryToolResult }
	cut, kept, keep := len(context), 0, max(keep, 1)
	for cut > 0 && kept < keep {
		cut--
		kept += context[cut].Size()
	}
	if next := slices.IndexFunc(context[cut:], isCutPoint); next >= 0 {
		cut += next
	}
	for cut > 0 && !isCutPoint(context[cut]) {
		cut--
	}
	if kept >= keep && onlyOmittedAttempts(context[cut+1:]) {
		cut++
	}
	for cut > 0 && !context[cut-1].Visible() && context[cut-1].Kind != protocol.EntryCompaction {
		cut--
	}
	if !slices.ContainsFunc(context[:cut], (*Entry).Visible) {
		return nil
	}
	return context[cut]
}

// onlyOmittedAttempts is when Pi summarizes even the message that made the request overflow.
func onlyOmittedAttempts(suffix []*Entry) bool {
	attempts := 0
	for _, e := range suffix {
		if e.Visible() || e.Kind == protocol.EntryCompaction || (e.Kind == protocol.EntryEdit && e.Tokens > 0) {
			return false
		}
		if e.Kind == protocol.EntryAssistant {
			attempts++
		}
	}
	return attempts > 0
}
