package protocol

// PreloadPrompt ends a [Preload], since a template may spell earlier messages otherwise once a user's follows.
const PreloadPrompt = "Wait for my next message."

// Preload asks a local server for one token, so that it has read a compacted context before the next prompt.
// It takes its turn among the requests for summaries, and Cancel aborts it. The host owes one Preloaded.
//
// No other extension sees the request. So the host sends it only if none has changed a message.
type Preload struct {
	ID int `json:"id"`
	// Summary is followed by the messages from FirstKept on. Without it, Base names the compaction that has it.
	Summary   string `json:"summary,omitempty"`
	Base      string `json:"base,omitempty"`
	FirstKept string `json:"firstKept"`
	// Record is the one that Summary will get. Without it, the request has the record in force, if it has Base.
	Record    *RecordSpec `json:"record,omitempty"`
	TimeoutMs int         `json:"timeoutMs"`
}

func (Preload) isAction() {}

// Preloaded answers Preload, even after Cancel.
type Preloaded struct {
	ID int `json:"id"`
	// Read says that the server has answered.
	Read bool `json:"read,omitempty"`
}

func (Preloaded) isEvent() {}
