package recall

import (
	"strings"
	"time"

	"pi-compact-ahead/policy/protocol/transcript"
)

// source is a part, and its place in the conversation.
type source struct {
	transcript.Part
	// offset is where its text begins. An entry's text is that of its parts with
	// one byte between them, so that each has an offset of its own.
	offset int
	// image counts the images before it in its entry.
	image int
	// user is the number of the user's latest message.
	user int
	// summary is its number, if it is one.
	summary int
	// isTarget says that its entry is the one that the request named.
	isTarget bool
}

func (s source) startsEntry() bool { return s.offset == 0 }

func (s source) isOfTool() bool {
	return s.Kind == transcript.ToolCall || s.Kind == transcript.ToolResult
}

// speaker says whose text the part is.
func (s source) speaker() string {
	switch s.Kind {
	case transcript.User:
		return transcript.UserLabel(s.user)
	case transcript.Summary:
		return transcript.SummaryLabel(s.summary)
	case transcript.Assistant:
		return string(s.Kind)
	case transcript.ToolCall:
		return "assistant's call of " + name(s.Name)
	case transcript.ToolResult:
		return s.outcome() + " of " + name(s.Name)
	case transcript.Skill, transcript.Image:
		return string(s.Kind) + " " + name(s.Name)
	default:
		return "other message (" + name(s.Name+" "+s.Key) + ")"
	}
}

func (s source) outcome() string {
	if s.Failed {
		return "error output"
	}
	return "output"
}

// when continues a line with the time, and with the place among the user's messages, which a model can relate to.
func (s source) when() string {
	var text string
	if s.At > 0 {
		text = ", " + time.UnixMilli(s.At).UTC().Format("2006-01-02 15:04")
	}
	if s.user > 0 && s.Kind != transcript.User {
		text += ", after " + transcript.UserLabel(s.user)
	}
	return text
}

// target is the entry that a request names, if it names one.
type target struct {
	// id is as the model wrote it, and entry is the id that it stands for once it is found.
	id, entry   string
	found, live bool
}

func (t *target) is(part transcript.Part) bool {
	if t.found {
		return part.Entry == t.entry
	}
	return t.id != "" && part.Entry == t.id
}

// observe takes each part in turn, and reports whether it is of the target.
func (t *target) observe(from source) bool {
	part := from.Part
	if t.id == "" || t.found {
		return t.is(part)
	}
	squeeze := func(label string) string { return strings.ToLower(strings.ReplaceAll(label, " ", "")) }
	hasLabel := part.Kind == transcript.User || part.Kind == transcript.Summary
	if t.is(part) || hasLabel && squeeze(t.id) == squeeze(from.speaker()) {
		t.entry, t.found, t.live = part.Entry, true, part.Live
	}
	return t.found
}

// scope is what a search is held to.
type scope struct {
	// within names the only entry searched, and from the only speaker or tool.
	within, from string
}

func (s scope) admits(from source) bool {
	switch {
	case s.from == "":
		return true
	case from.isOfTool():
		return strings.EqualFold(s.from, from.Name) || strings.EqualFold(s.from, "tool")
	default:
		return strings.EqualFold(s.from, string(from.Kind))
	}
}
