package record

import (
	"cmp"
	"strconv"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

// Builder is a [transcript.Reader] that builds one record. Its memory depends
// on the budget, not on how much it reads.
type Builder struct {
	options protocol.RecordOptions
	budget  excerpt.Cost

	users    transcript.UserCounter
	messages messages
	calls    calls
	files    files
	skills   skills
	state    workingState

	// part is being read into text, unless it belongs to the draft.
	part transcript.Part
	text *capture
	// draft is the user's message being read, if any.
	draft *draft
}

// noText stands for the text of a part that was not read. Nothing writes to it.
var noText capture

// New starts a record.
func New(options protocol.RecordOptions) *Builder {
	budget := excerpt.Cost(min(max(options.BudgetTokens, 0), maxBudgetTokens)) * excerpt.Token
	return &Builder{
		options: options, budget: budget, messages: newMessages(budget),
		calls: calls{answerTools: newTools(options.AnswerTools), stateTools: newTools(options.StateTools), waiting: map[string][]argument{}},
	}
}

// Wants implements [transcript.Reader]. Of what is still in the context, it reads just enough not to repeat it.
func (b *Builder) Wants(part transcript.Part) transcript.Want {
	switch part.Kind {
	case transcript.User:
		return transcript.Want{Part: !part.Live, Text: !part.Live}
	case transcript.Image:
		return transcript.Want{Part: !part.Live}
	case transcript.Skill:
		return transcript.Want{Part: true, Text: !part.Live}
	case transcript.Answered:
		length, _ := strconv.Atoi(part.Key)
		return transcript.Want{Part: length <= maxReplyChars, Text: length <= maxReplyChars}
	case transcript.Other:
		task := !part.Live && part.Entry == b.options.Task
		return transcript.Want{Part: task, Text: task, Varies: !part.Live && b.options.Task != ""}
	case transcript.ToolCall:
		return transcript.Want{Part: b.calls.keepsAll(part.Name) || (part.Nested && isFileTool(part.Name))}
	case transcript.Argument:
		wanted := b.calls.wantsArgument(part)
		return transcript.Want{Part: wanted, Text: wanted}
	case transcript.ToolResult:
		if b.calls.keepsAll(part.Name) {
			return transcript.Want{Part: true, Text: !part.Live}
		}
		isFile, isSkill := isFileTool(part.Name) && part.Key != "" && !part.Failed, skillReadIn(part) != ""
		return transcript.Want{Part: isFile, Text: isSkill && !part.Live}
	default:
		return transcript.Want{}
	}
}

// Open implements [transcript.Reader].
func (b *Builder) Open(part transcript.Part) {
	b.closePart()
	if b.draft != nil && b.draft.entry != part.Entry {
		b.closeMessage()
	}
	want := b.Wants(part)
	if !want.Part {
		return
	}
	b.part, b.text = part, nil
	switch {
	case part.Kind == transcript.User && b.draft == nil:
		b.draft = newDraft(part.Entry, b.users.Count(part), b.budget)
	case part.Kind == transcript.User || !want.Text:
	case part.Kind == transcript.Argument:
		b.text = &capture{limit: maxPathBytes}
	case part.Kind == transcript.Answered:
		b.text = newCapture(2 * questionCost)
	default:
		b.text = newCapture(b.budget)
	}
	if b.draft != nil {
		b.draft.open(part)
	}
}

// Write implements [transcript.Reader].
func (b *Builder) Write(piece []byte) {
	switch {
	case b.part.Kind == transcript.User:
		b.draft.write(piece)
	case b.text != nil:
		b.text.write(piece)
	}
}

// Finish ends the transcript and returns its record.
func (b *Builder) Finish() Record {
	b.closePart()
	b.closeMessage()
	b.skills.keepBodiesWithin(b.budget*3/4 - b.messages.shortCost())
	modified, read := b.files.lists(b.budget)
	c := contents{
		budget: b.budget, pins: b.options.Pins, recall: b.options.Recall,
		messages: b.messages.kept(), replies: b.messages.replies, forgotten: b.messages.forgotten,
		messageCount: b.messages.count, answerCount: b.messages.answers, skills: b.skills, state: b.state,
		modified: modified, read: read, coordination: b.options.Coordination.ForRecord(),
	}
	record := c.record()
	if b.options.Readable {
		record.Text = readable(record.Text)
	}
	return record
}

func (b *Builder) closeMessage() {
	if b.draft != nil {
		m := b.draft.finish()
		m.task = b.draft.entry == b.options.Task
		b.messages.add(m, b.draft.answered)
		b.draft = nil
	}
}

func (b *Builder) closePart() {
	part, text := b.part, cmp.Or(b.text, &noText)
	b.part, b.text = transcript.Part{}, nil
	switch part.Kind {
	case transcript.Skill:
		b.addSkill(part, part.Name, part.Key, text)
	case transcript.Answered:
		if _, end, _ := text.ends(); b.draft != nil && mayBeReply(b.draft.start()) {
			b.draft.answered = answeredBy(b.draft.start(), end)
		}
	case transcript.Other:
		m := messageOf(text, part.Entry)
		m.kind, m.task = fromExtension, true
		b.messages.add(m, "")
	case transcript.Argument:
		b.addArgument(part, text)
	case transcript.ToolResult:
		b.addResult(part, text)
	default:
	}
}

func (b *Builder) addArgument(part transcript.Part, text *capture) {
	switch {
	case !part.Nested:
		b.calls.addArgument(part, text.abridged())
	case !part.JSON && !part.Failed && !part.Live:
		b.files.add(part.Name, pathLine(text.abridged()))
	}
}

func (b *Builder) addResult(part transcript.Part, text *capture) {
	arguments := b.calls.waiting[part.Call]
	switch name := skillReadIn(part); {
	case part.Failed:
	case name != "":
		b.addSkill(part, name, part.Key, text)
	case part.Live:
		if b.calls.stateTools.has(part.Name) && !reportsOneChange(arguments) {
			b.state.remove(part.Name)
		}
	case b.calls.answerTools.has(part.Name):
		if m := messageOf(text, part.Entry); isAnswer(m.head) {
			m.kind, m.question = answer, questionIn(arguments)
			b.messages.add(m, "")
		}
	case b.calls.stateTools.has(part.Name):
		b.state.add(part.Name, arguments, text.abridged())
	default:
		b.files.add(part.Name, pathLine(part.Key))
	}
}

func (b *Builder) addSkill(part transcript.Part, name, file string, text *capture) {
	switch body, _, whole := text.ends(); {
	case part.Live:
		b.skills.remove(file)
	case whole:
		b.skills.add(name, file, body)
	default:
		b.skills.add(name, file, "")
	}
}
