package scenario

import (
	"slices"
	"strconv"

	"pi-compact-ahead/policy/protocol"
)

// session is Pi's tree of entries. It shares no code with the policy's own view of a branch.
type session struct {
	branch  []protocol.Entry
	entries map[string]protocol.Entry
	parents map[string]string
	counts  map[string]int
	// sent is how much of the branch the machine has, or -1 if it needs all of it again.
	sent int
}

func newSession() *session {
	return &session{entries: map[string]protocol.Entry{}, parents: map[string]string{}, counts: map[string]int{}, sent: -1}
}

func (s *session) nextID(letter string) string {
	s.counts[letter]++
	return letter + strconv.Itoa(s.counts[letter])
}

func (s *session) append(entry protocol.Entry) {
	if len(s.branch) > 0 {
		s.parents[entry.ID] = s.branch[len(s.branch)-1].ID
	}
	s.entries[entry.ID] = entry
	s.branch = append(s.branch, entry)
}

func (s *session) moveTo(leaf string) {
	var branch []protocol.Entry
	for id := leaf; id != ""; id = s.parents[id] {
		branch = append(branch, s.entries[id])
	}
	slices.Reverse(branch)
	s.branch, s.sent = branch, -1
}

// news is what the machine has yet to see.
func (s *session) news() (entries []protocol.Entry, whole bool) {
	entries, whole = s.branch[max(s.sent, 0):], s.sent < 0
	s.sent = len(s.branch)
	return entries, whole
}

// index finds an entry on the branch, or returns -1.
func (s *session) index(id string) int {
	for i, entry := range slices.Backward(s.branch) {
		if entry.ID == id {
			return i
		}
	}
	return -1
}

// compaction is the index of the last compaction, or -1.
func (s *session) compaction() int {
	for i, entry := range slices.Backward(s.branch) {
		if entry.Kind == protocol.EntryCompaction {
			return i
		}
	}
	return -1
}

// context returns the messages that the model sees, as edited, and the size of what comes before them.
func (s *session) context() (messages []protocol.Entry, fixed int) {
	first, last := 0, s.compaction()
	if last >= 0 {
		compaction := s.branch[last]
		first, fixed = s.index(compaction.Ref), compaction.System+compaction.Tokens
	}
	for _, entry := range s.branch[first:] {
		switch entry.Kind {
		case protocol.EntryCompaction, protocol.EntryStored, protocol.EntryWarming, protocol.EntryOther:
		case protocol.EntrySystem:
			fixed += entry.Tokens
		case protocol.EntryEdit:
			if i := slices.IndexFunc(messages, func(m protocol.Entry) bool { return m.ID == entry.Ref }); i >= 0 {
				messages[i].Tokens = entry.Tokens
			}
		default:
			messages = append(messages, entry)
		}
	}
	return messages, fixed
}

// size is Pi's estimate of the context.
func (s *session) size() int {
	messages, total := s.context()
	for _, message := range messages {
		total += message.Tokens
	}
	return total
}

// estimate is Pi's estimateProjectedContextTokens: the last usage that no edit
// or compaction has followed, and an estimate of what came since.
func (s *session) estimate() int {
	since := 0
	for _, entry := range slices.Backward(s.branch) {
		if entry.Kind == protocol.EntryEdit || entry.Kind == protocol.EntryCompaction {
			break
		}
		if entry.Reported > 0 {
			return entry.Reported + since
		}
		since += entry.Tokens
	}
	return s.size()
}

// measured says whether Pi has a figure for the context: it has none from a compaction until a reply reports usage.
func (s *session) measured() bool {
	last := s.compaction()
	return last < 0 || slices.ContainsFunc(s.branch[last:], func(entry protocol.Entry) bool { return entry.Reported > 0 })
}

// firstKept is where Pi would cut to keep this much, or "" if that leaves nothing to compact.
func (s *session) firstKept(keep int) string {
	messages, _ := s.context()
	cut := ""
	for i, kept := len(messages)-1, 0; i > 0; i-- {
		if messages[i].Kind != protocol.EntryToolResult {
			cut = messages[i].ID
		}
		if kept += messages[i].Tokens; kept >= keep && cut != "" {
			return cut
		}
	}
	return ""
}
