package sim

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// entry is a session entry: its outline, and what only Pi and the checkers know.
type entry struct {
	protocol.Entry
	parent *entry
	depth  int

	standing *standing
	// told marks a message that Tell added.
	told bool

	// edit is a message's newest edit on the current branch.
	edit *entry
	// target is an edit's message, a result's call, or a compaction's first kept entry.
	target *entry
	omits  bool

	// These belong to a reply. sent is its request's size, if the provider says, and record the one in it.
	sent     int
	model    Model
	overflow bool
	record   *record
	// since is the entry that had put the request's summary in force.
	since *entry
	// afterTrap says that the machine was lost between the start of a virtual model's turn and its request.
	afterTrap bool

	// text is a compaction's summary, and commits the summary of ours that it is, if any.
	text    string
	commits *summary
	// usage is what a compaction adds to Pi's totals for our requests.
	usage *protocol.Usage
	// enabled is set on the entry that /auto-compact on or off wrote.
	enabled *bool
}

func (e *entry) isMessage() bool {
	switch e.Kind {
	case protocol.EntryUser, protocol.EntryAssistant, protocol.EntryToolResult, protocol.EntryMessage:
		return true
	default:
		return false
	}
}

func (e *entry) visible() bool { return e.isMessage() && (e.edit == nil || !e.edit.omits) }

// size is Pi's estimate of what the model sees of a message.
func (e *entry) size() int {
	switch {
	case !e.isMessage():
		return 0
	case e.edit != nil:
		return e.edit.Tokens
	default:
		return e.Tokens
	}
}

// input is how much of a message Pi's summarizer reads.
func (e *entry) input() int {
	if e.Kind == protocol.EntryToolResult {
		return min(e.size(), 508)
	}
	return e.size()
}

func (e *entry) measured() bool {
	return e.Reported > 0 && e.visible() && e.Stop != protocol.StopError && e.Stop != protocol.StopAborted
}

// session is Pi's SessionManager.
type session struct {
	all    []*entry
	branch []*entry
	// base is the branch's last compaction.
	base *entry
	// system is the size of the system prompt, as far as the branch tells.
	system int
}

func (s *session) leaf() *entry {
	if len(s.branch) == 0 {
		return nil
	}
	return s.branch[len(s.branch)-1]
}

func (s *session) append(e *entry) *entry {
	e.ID, e.parent, e.depth = strconv.Itoa(len(s.all)), s.leaf(), len(s.branch)
	e.standing = s.standing()
	if e.target != nil && e.Kind != protocol.EntryToolResult {
		e.Ref = e.target.ID
	}
	s.all = append(s.all, e)
	s.follow(e)
	return e
}

func (s *session) add(kind protocol.EntryKind, tokens int) {
	s.append(&entry{Entry: protocol.Entry{Kind: kind, Tokens: tokens}})
}

func (s *session) omit(message *entry) {
	s.append(&entry{Entry: protocol.Entry{Kind: protocol.EntryEdit}, target: message, omits: true})
}

func (s *session) follow(e *entry) {
	s.branch = append(s.branch, e)
	e.edit = nil
	switch e.Kind {
	case protocol.EntryEdit:
		e.target.edit = e
	case protocol.EntryCompaction:
		s.base = e
	case protocol.EntrySystem:
		s.system += e.Tokens
	default:
	}
}

func (s *session) moveTo(leaf *entry) {
	var path []*entry
	for ; leaf != nil; leaf = leaf.parent {
		path = append(path, leaf)
	}
	s.branch, s.base, s.system = nil, nil, 0
	for _, e := range slices.Backward(path) {
		s.follow(e)
	}
}

// find returns nil for an id that is not on the branch.
func (s *session) find(id string) *entry {
	i, err := strconv.Atoi(id)
	if err != nil || i >= len(s.all) || !s.has(s.all[i]) {
		return nil
	}
	return s.all[i]
}

func (s *session) has(e *entry) bool { return e.depth < len(s.branch) && s.branch[e.depth] == e }

// start is the depth at which the context begins.
func (s *session) start() int {
	if s.base == nil {
		return 0
	}
	return s.base.target.depth
}

func (s *session) context() []*entry { return s.branch[s.start():] }

// quotable is the user's messages before a depth, which is what a record quotes.
func (s *session) quotable(depth int) (messages []*entry) {
	for _, e := range s.branch[:depth] {
		if e.Kind == protocol.EntryUser {
			messages = append(messages, e)
		}
	}
	return messages
}

func (s *session) summaryTokens() int {
	if s.base == nil {
		return 0
	}
	return s.base.Tokens
}

func (s *session) sinceCompaction() []*entry {
	if s.base == nil {
		return s.branch
	}
	return s.branch[s.base.depth+1:]
}

// lastReply is the newest reply in the context, unless a compaction has come since.
func (s *session) lastReply() *entry {
	for _, e := range slices.Backward(s.sinceCompaction()) {
		if e.Kind == protocol.EntryAssistant && e.visible() {
			return e
		}
	}
	return nil
}

// estimate is Pi's estimateProjectedContextTokens: the last usage that still holds, and a guess at the rest.
func (s *session) estimate() int {
	total, stale := 0, false
	for _, e := range slices.Backward(s.context()) {
		stale = stale || e.Kind == protocol.EntryEdit || e.Kind == protocol.EntryCompaction
		if !stale && e.measured() {
			return e.Reported + total
		}
		total += e.size()
	}
	return s.system + s.summaryTokens() + total
}

// usage is getContextUsage().tokens.
func (s *session) usage() *int {
	if s.base != nil && !slices.ContainsFunc(s.sinceCompaction(), (*entry).measured) {
		return nil
	}
	return new(s.estimate())
}

// cut is prepareCompaction's first kept entry, or nil if there is nothing to compact.
func (s *session) cut(keep int) *entry {
	if leaf := s.leaf(); leaf == nil || leaf.Kind == protocol.EntryCompaction {
		return nil
	}
	context := s.context()
	isCutPoint := func(e *entry) bool { return e.visible() && e.Kind != protocol.EntryToolResult }
	cut, kept := len(context), 0
	for cut > 0 && kept < keep {
		cut--
		kept += context[cut].size()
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
	for cut > 0 && !context[cut-1].visible() && context[cut-1].Kind != protocol.EntryCompaction {
		cut--
	}
	if !slices.ContainsFunc(context[:cut], (*entry).visible) {
		return nil
	}
	return context[cut]
}

// onlyOmittedAttempts is when Pi summarizes even the message that made the request overflow.
func onlyOmittedAttempts(suffix []*entry) bool {
	attempts := 0
	for _, e := range suffix {
		if e.visible() || e.Kind == protocol.EntryCompaction || (e.Kind == protocol.EntryEdit && !e.omits) {
			return false
		}
		if e.Kind == protocol.EntryAssistant {
			attempts++
		}
	}
	return attempts > 0
}
