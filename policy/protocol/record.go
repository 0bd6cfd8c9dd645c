package protocol

import (
	"encoding/json"

	"pi-compact-ahead/policy/protocol/coordination"
)

// RecordOptions decide a record's bytes, together with the transcript.
type RecordOptions struct {
	// BudgetTokens bounds everything but the pins.
	BudgetTokens int      `json:"budgetTokens"`
	Pins         []string `json:"pins,omitempty"`
	// Recall says that the recall tool is active, so the record may point to it.
	Recall       bool                  `json:"recall"`
	Coordination coordination.Snapshot `json:"coordination"`
	// AnswerTools and StateTools are patterns of tools' names.
	AnswerTools []string `json:"answerTools,omitempty"`
	StateTools  []string `json:"stateTools,omitempty"`
	// Task is the entry that started the run which was under way at the compaction, if one was.
	Task string `json:"task,omitempty"`
	// Readable asks for the same contents as plain sections, for a person.
	Readable bool `json:"readable,omitempty"`
}

// FileList asks for the modified files of a transcript, as the text that ends a summary.
type FileList struct {
	Tokens int `json:"tokens"`
}

// RecordStats count what a record holds.
type RecordStats struct {
	// Messages counts the user's messages that left the context. Those that
	// are neither Verbatim nor Clipped were left out.
	Messages int `json:"messages"`
	Verbatim int `json:"verbatim"`
	Clipped  int `json:"clipped"`
	Pins     int `json:"pins"`
	// Answers counts what the user said to tools, and AnswersVerbatim those that are held whole.
	Answers         int `json:"answers,omitempty"`
	AnswersVerbatim int `json:"answersVerbatim,omitempty"`
	// Skills counts the skills that are named, and SkillsWhole those whose body is held too.
	Skills      int `json:"skills,omitempty"`
	SkillsWhole int `json:"skillsWhole,omitempty"`
	// Tokens is what counts against the budget.
	Tokens int `json:"tokens"`
}

// RecordSpec says how to build a record of what lies before FirstKept.
type RecordSpec struct {
	// AsOf is the compaction whose view of the branch counts; the present one if empty.
	AsOf      string        `json:"asOf,omitempty"`
	FirstKept string        `json:"firstKept,omitempty"`
	Options   RecordOptions `json:"options"`
	// Summary is the one that the record follows. Without it, Base names the compaction that has it.
	Summary string `json:"summary,omitempty"`
	Base    string `json:"base,omitempty"`
	// Survey asks for a fresh coordination snapshot in place of the one in Options.
	Survey bool `json:"survey,omitempty"`
}

// BuildRecord replaces the record that follows the summary in every request. The host owes one RecordBuilt.
type BuildRecord struct {
	ID   int        `json:"id"`
	Spec RecordSpec `json:"spec"`
}

func (BuildRecord) isAction() {}

// TellType is the customType of the messages that Tell adds.
const TellType = "auto-compact-pin"

// Tell adds a hidden message for the model to the conversation, without starting a turn.
// During a turn, Pi adds it after the tools' results. Summaries and recall leave it out, or a pin would outlive its removal.
type Tell struct {
	Text string `json:"text"`
}

func (Tell) isAction() {}

// Arrived says that the user has come to this branch from another, by /tree or /fork.
type Arrived struct {
	// Pins is the data of that branch's last entry with pins, if it had one.
	Pins json.RawMessage `json:"pins,omitempty"`
}

func (Arrived) isEvent() {}

// DropRecord stops sending a record.
type DropRecord struct{}

func (DropRecord) isAction() {}

// RecordBuilt answers BuildRecord.
type RecordBuilt struct {
	ID    int         `json:"id"`
	Stats RecordStats `json:"stats"`
	// Coordination is the snapshot that the record was built with.
	Coordination coordination.Snapshot `json:"coordination"`
}

func (RecordBuilt) isEvent() {}

// OfferRecall adds the recall tool to the active ones, or removes it.
type OfferRecall struct {
	On bool `json:"on"`
}

func (OfferRecall) isAction() {}
