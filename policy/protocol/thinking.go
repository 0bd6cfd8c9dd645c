package protocol

// Wire says how Pi talks to the active model.
type Wire struct {
	// API is Pi's name for it.
	API string `json:"api,omitempty"`
	// ManagedEffort is the model's supportsMidConvoEffort, with which Pi asks the provider to drop void thinking.
	ManagedEffort bool `json:"managedEffort,omitempty"`
	// ThinkingOptional says that the model's thinking can be turned off.
	ThinkingOptional bool `json:"thinkingOptional,omitempty"`
	// Thinking is the conversation's level.
	Thinking string `json:"thinking,omitempty"`
	// NoResend says that the host keeps no [KeptRequest] on this API.
	NoResend bool `json:"noResend,omitempty"`
	// Port is the one that the model's address names, if it names one.
	Port int `json:"port,omitempty"`
	// Server is that header of the last answer from the address, or nil before the first.
	Server *string `json:"server,omitempty"`
}

// Completions is the API that local servers speak.
const Completions = "openai-completions"

// GuardThinking turns Requesting on or off.
type GuardThinking struct {
	On bool `json:"on"`
	// DropBefore is an entry. Requests leave out the thinking of the replies that came before it.
	DropBefore string `json:"dropBefore,omitempty"`
}

func (GuardThinking) isAction() {}

// Requesting comes as a request is about to go out, while GuardThinking is on.
type Requesting struct {
	// Changes is a digest of how the host has changed the request's messages.
	Changes string `json:"changes"`
	// BeforeLastReply is the same digest of those that precede the newest reply.
	BeforeLastReply string `json:"beforeLastReply"`
}

func (Requesting) isEvent() {}
