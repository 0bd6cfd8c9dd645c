package protocol

// Overlay changes every request while the user's undo, redo or edit is pending. The zero Overlay ends that.
type Overlay struct {
	// Summary takes the place of the request's. Without it, Base names the compaction that has the text.
	Summary string `json:"summary,omitempty"`
	Base    string `json:"base,omitempty"`
	// The messages From one entry Until another come back after the summary, as they were first sent.
	From  string `json:"from,omitempty"`
	Until string `json:"until,omitempty"`
}

func (Overlay) isAction() {}

// Edit opens a summary in Pi's editor. The host owes one Edited.
type Edit struct {
	Title string `json:"title"`
	// Text is the summary. Without it, Base names the compaction that has it.
	Text string `json:"text,omitempty"`
	Base string `json:"base,omitempty"`
	// Target identifies the summary, and comes back with the answer.
	Target string `json:"target"`
	// Prepared says that it is not in force yet.
	Prepared bool `json:"prepared,omitempty"`
}

func (Edit) isAction() {}

// Edited answers Edit. Text is empty if the user cancelled.
type Edited struct {
	Target   string `json:"target"`
	Original string `json:"original"`
	Text     string `json:"text,omitempty"`
}

func (Edited) isEvent() {}
