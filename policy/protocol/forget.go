package protocol

// LeastForgotten is the fewest characters of a text that can be forgotten. A shorter one would be hidden within other words.
const LeastForgotten = 8

// Forget takes back a Text, or else the user's message with that number. The host stores
// where it is, hides it in all that it quotes from then on, and owes one Forgot.
type Forget struct {
	Text string `json:"text,omitempty"`
	User int    `json:"user,omitempty"`
}

func (Forget) isAction() {}

// Forgot answers Forget.
type Forgot struct {
	User  int  `json:"user,omitempty"`
	Found bool `json:"found"`
	// TooShort says that the user's message has under LeastForgotten characters.
	TooShort bool `json:"tooShort,omitempty"`
	// InContext counts the messages that Pi still sends with the text in them.
	InContext int `json:"inContext"`
}

func (Forgot) isEvent() {}
