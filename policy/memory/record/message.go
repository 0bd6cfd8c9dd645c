package record

import (
	"slices"
	"strconv"
	"strings"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol/transcript"
)

const (
	nameCost            = 40 * excerpt.Token
	maxNamedAttachments = 4
)

// kind says how a message came about.
type kind int

const (
	typed  kind = iota // a message in the user's role
	answer             // what the user said to a tool
	// The others are carried only with the task in hand.
	fromExtension
	fromAssistant
)

// role is a message's part in the task in hand.
type role int

const (
	history role = iota
	startsTask
	inTask
)

// message is something that was said to the model.
type message struct {
	text
	kind  kind
	role  role
	entry string
	// source is Pi's name for a message that is not the user's or the assistant's.
	source string
	// place orders all messages, and number counts the typed ones.
	place, number int
	// times counts the equal messages that it stands for. It is 0 once a later one stands for it.
	times int

	// attachments are the skills and images that came with it, by name.
	attachments []string
	// follows is the last thing that the assistant had said, and question what it asked through a tool.
	follows  *message
	question string
	// isReply says that the message means little without the one that it follows.
	isReply bool
	// midRun says that the assistant was already at work.
	midRun bool

	wording *wording
}

func (m *message) isUsers() bool { return m.kind == typed || m.kind == answer }

func (m *message) hasImage() bool {
	return slices.ContainsFunc(m.attachments, func(name string) bool { return strings.HasPrefix(name, string(transcript.Image)) })
}

func (m *message) attach(part transcript.Part) {
	m.attachments = append(m.attachments, excerpt.Line(string(part.Kind)+" "+part.Name, nameCost))
}

// heading says whose words follow. The id is named if there is more to see than words.
func (m *message) heading(id string) string {
	heading := m.speaker() + m.describeAttachments()
	if m.hasImage() && id != "" {
		heading += " in id " + id
	}
	if m.times > 1 {
		heading += ", the last of " + strconv.Itoa(m.times) + " equal ones"
	}
	switch {
	case m.role == startsTask:
		heading += ", the task in hand at this compaction"
	case m.role == inTask && m.isUsers():
		heading += ", which adds to or changes the task in hand at this compaction"
	case m.role == inTask && m.kind == fromExtension:
		heading += ", only for the task in hand at this compaction"
	}
	return heading
}

func (m *message) speaker() string {
	switch {
	case m.kind == typed:
		return transcript.UserLabel(m.number)
	case m.kind == answer:
		return "the user's answer"
	case m.kind == fromAssistant:
		return "the assistant had said"
	case m.source == transcript.UserCommand:
		return "a command that the user ran, and its output"
	default:
		return "a message from an extension, not the user"
	}
}

func (m *message) describeAttachments() string {
	var names []string
	counts := map[string]int{}
	for _, name := range m.attachments {
		if counts[name]++; counts[name] == 1 {
			names = append(names, name)
		}
	}
	for i, name := range names {
		if counts[name] > 1 {
			names[i] += " ×" + strconv.Itoa(counts[name])
		}
	}
	if len(names) > maxNamedAttachments {
		names = append(names[:maxNamedAttachments], strconv.Itoa(len(names)-maxNamedAttachments)+" more")
	}
	if names == nil {
		return ""
	}
	return ", with " + strings.Join(names, ", ")
}

// held is about the memory that the message takes, in bytes.
func (m *message) held() int {
	if m == nil {
		return 0
	}
	const fields = 200
	size := fields + len(m.head) + len(m.question) + m.follows.held()
	if !m.isWhole() {
		size += len(m.tail)
	}
	return size
}
