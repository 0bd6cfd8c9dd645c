package protocol

// InputLimits are what Pi's catalogue says that a request may hold, besides its tokens. Each is 0 if it says nothing.
type InputLimits struct {
	Bytes  int `json:"bytes,omitempty"`
	Images int `json:"images,omitempty"`
	// PerMessage counts the images between two replies, which some APIs take as one message.
	PerMessage int `json:"perMessage,omitempty"`
}

// ImagesComing says that a tool has returned images, which are not on the branch yet.
type ImagesComing struct{}

func (ImagesComing) isEvent() {}

// Refused comes with a reply that is an error, and is not on the branch yet.
type Refused struct {
	Error string `json:"error"`
	// Model has given it.
	Model ModelRef `json:"model"`
	// Overflow says that Pi takes the request to have been too long.
	Overflow bool `json:"overflow,omitempty"`
}

func (Refused) isEvent() {}

// DropImages answers TurnEnded with edits that put a line in the place of images.
type DropImages struct {
	From []Drop `json:"from"`
	// Recall says that the line may name the recall tool.
	Recall bool `json:"recall,omitempty"`
	// Retry also omits the turn's reply, and has the run go on if it would end here.
	Retry bool `json:"retry,omitempty"`
}

func (DropImages) isAction() {}

// Drop names the first Count of the images that an entry has left.
type Drop struct {
	Entry string `json:"entry"`
	Count int    `json:"count"`
}
