package record

import (
	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/transcript"
)

// leastCapture is how many bytes are read of each end of a text, whatever the budget. A summary's list of files fits it.
const leastCapture = 16 << 10

// Builder is a [transcript.Reader] that builds one record. Its memory depends
// on the budget, not on how much it reads.
type Builder struct {
	options protocol.RecordOptions
	budget  excerpt.Cost

	messages  messages
	calls     calls
	state     workingState
	guides    guides
	files     *Files
	summaries summaries
	names     names
	// summary is the one that the record follows.
	summary string

	// part is open, and reading says that its text is wanted.
	part    transcript.Part
	reading bool
	text    capture
	// message began with opener, and may still gain attachments.
	message *message
	opener  transcript.Part
}

// New starts a record.
func New(options protocol.RecordOptions) *Builder {
	tokens := min(max(options.BudgetTokens, 0), maxBudgetTokens)
	budget := excerpt.Cost(tokens) * excerpt.Token
	return &Builder{
		options: options, budget: budget,
		messages: messages{budget: budget, task: options.Task, equal: map[sameness]*message{}},
		calls:    calls{answerTools: newTools(options.AnswerTools), stateTools: newTools(options.StateTools), waiting: map[string][]argument{}},
		files:    NewFiles(protocol.FileList{Tokens: MaxFilesTokens}),
		names:    names{used: map[string]*usage{}},
		text:     capture{limit: max(tokens*excerpt.MaxBytesPerToken+2*excerpt.Reach, leastCapture)},
	}
}

// Wants implements [transcript.Reader]. It reads what is still in the context so as not to repeat it.
// Of the distant past it skips the model's work, which is most of a long conversation.
func (b *Builder) Wants(part transcript.Part) transcript.Want {
	var text bool
	switch part.Kind {
	case transcript.User, transcript.Skill, transcript.Summary:
		text = true
	case transcript.Assistant:
		text = !part.Distant || part.Key != transcript.CallsTools
	case transcript.Other:
		text = part.Live || b.options.Task != "" && part.Key != protocol.TellType
	case transcript.Image:
		return transcript.Want{Part: !part.Live}
	case transcript.ToolCall:
		return transcript.Want{Part: b.readsCall(part) || modifiesFile(part) || readsGuide(part)}
	case transcript.Argument:
		text = b.readsCall(part)
	case transcript.ToolResult:
		text = part.Live || b.calls.keepsAll(part.Name) || readsGuide(part)
	default:
	}
	return transcript.Want{Part: text || modifiesFile(part), Text: text}
}

func (b *Builder) readsCall(part transcript.Part) bool {
	if part.Nested {
		return b.calls.stateTools.has(part.Name)
	}
	return !part.Distant || b.calls.keepsAll(part.Name)
}

// Open implements [transcript.Reader].
func (b *Builder) Open(part transcript.Part) {
	want := b.Wants(part)
	if b.closePart(); !want.Part {
		return
	}
	if part.Kind != transcript.Argument {
		b.closeNestedCall()
	}
	if part.Entry != b.opener.Entry {
		b.closeMessage()
	}
	b.part, b.reading = part, want.Text
}

// Write implements [transcript.Reader].
func (b *Builder) Write(piece []byte) {
	if b.reading {
		b.text.write(piece)
	}
}

// Finish ends the transcript and returns its record.
func (b *Builder) Finish() Record {
	b.closePart()
	b.closeNestedCall()
	b.closeMessage()
	record := b.compose()
	if b.options.Readable {
		record.Text = readable(record.Text)
	}
	return record
}

func (b *Builder) closeMessage() {
	if b.message != nil {
		b.messages.add(b.message, b.opener)
		b.message = nil
	}
}

func (b *Builder) openMessage(part transcript.Part, m *message) {
	b.closeMessage()
	m.entry, m.source = part.Entry, part.Name
	b.message, b.opener = m, part
}

func (b *Builder) closePart() {
	part := b.part
	if part.Kind == "" {
		return
	}
	t := b.text.text()
	b.part, b.reading = transcript.Part{}, false
	b.text.reset()
	if part.Live && !part.Nested {
		b.names.dropThoseIn(t.abridged())
	} else if part.Kind == transcript.Assistant && !part.Distant || part.Kind == transcript.Argument && !part.Distant && !part.Nested {
		b.names.add(part.Entry, part.Key, t.abridged())
	}
	b.take(part, t)
}

// take gives a part to whoever collects its kind.
func (b *Builder) take(part transcript.Part, t text) {
	switch part.Kind {
	case transcript.User:
		b.openMessage(part, &message{kind: typed, text: t})
	case transcript.Other:
		b.openMessage(part, &message{kind: fromExtension, text: t})
	case transcript.Skill:
		b.guides.load(guide{skill: part.Name, path: part.Key}, t, part.Live)
		b.attach(part)
	case transcript.Image:
		b.attach(part)
	case transcript.Assistant:
		b.messages.assistantSaid(part, t)
	case transcript.Summary:
		if part.Live {
			b.summary = t.abridged()
		} else {
			b.summaries.add(t.head, b.messages.typed)
		}
	case transcript.Argument:
		if b.calls.keepsAll(part.Name) {
			b.calls.addArgument(part, t.ends(maxArgumentCost).abridged())
		}
	default:
		b.takeCall(part, t)
	}
}

func (b *Builder) attach(part transcript.Part) {
	if b.message != nil {
		b.message.attach(part)
	}
}

// takeCall takes a call or its result.
func (b *Builder) takeCall(part transcript.Part, output text) {
	switch {
	case !worked(part):
		b.messages.phase = callingTools
	case modifiesFile(part):
		b.files.Open(part)
		b.guides.modified(part.Key)
	case readsGuide(part):
		b.guides.read(part, output)
	case part.Nested:
		b.calls.nested = part
	case b.calls.answerTools.has(part.Name):
		if isAnswer(output.head) {
			b.openMessage(part, &message{kind: answer, text: output, question: questionIn(b.calls.waiting[part.Call])})
		}
	case b.calls.stateTools.has(part.Name):
		b.state.update(part, b.calls.waiting[part.Call], output.abridged())
	}
}

// closeNestedCall ends a script's call of a tool that holds state. Pi stores its arguments, but not its output.
func (b *Builder) closeNestedCall() {
	if call := b.calls.nested; call.Nested {
		b.state.update(call, b.calls.waiting[call.Call], "")
		b.calls.nested = transcript.Part{}
	}
}
