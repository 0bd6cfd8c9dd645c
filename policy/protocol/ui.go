package protocol

// Commanded is /auto-compact with its arguments.
type Commanded struct {
	Args string `json:"args"`
}

func (Commanded) isEvent() {}

// Wait keeps the host from returning to Pi from the present event, until a Wait that is not On.
type Wait struct {
	On bool `json:"on"`
}

func (Wait) isAction() {}

// Completing asks how the arguments of /auto-compact might go on.
type Completing struct {
	Prefix string `json:"prefix"`
	// Models names those that Pi has credentials for, as provider/id.
	Models []string `json:"models,omitempty"`
}

func (Completing) isEvent() {}

// Suggest answers Completing.
type Suggest struct {
	Items []Suggestion `json:"items"`
}

func (Suggest) isAction() {}

// Suggestion is one completion, in Pi's shape.
type Suggestion struct {
	Value       string `json:"value"`
	Label       string `json:"label"`
	Description string `json:"description"`
}

// Level is a notice's weight.
type Level string

// Pi's levels.
const (
	Info    Level = "info"
	Warning Level = "warning"
	Error   Level = "error"
)

// Notify shows a notice, on stderr where there is no UI.
type Notify struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
}

func (Notify) isAction() {}

// SetFooter replaces our part of the footer. Empty text clears it.
type SetFooter struct {
	Text string `json:"text"`
}

func (SetFooter) isAction() {}

// KeepTranscript leaves the terminal's transcript as it was at each compaction. The zero value leaves it to Pi.
type KeepTranscript struct {
	// Rows and FullscreenRows are how many stay beyond those that Pi would show. Note takes the place of older ones.
	Rows           int    `json:"rows"`
	FullscreenRows int    `json:"fullscreenRows"`
	Note           string `json:"note"`
}

func (KeepTranscript) isAction() {}

// Preview shows Text, followed by a record if one is specified.
type Preview struct {
	Title  string      `json:"title"`
	Text   string      `json:"text"`
	Record *RecordSpec `json:"record,omitempty"`
	// Base, without a Text, names the compaction whose summary to show.
	Base string `json:"base,omitempty"`
	// Raw shows Text as it is. Otherwise it is Markdown.
	Raw bool `json:"raw,omitempty"`
}

func (Preview) isAction() {}
