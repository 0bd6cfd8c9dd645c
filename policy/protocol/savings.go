package protocol

// ReadConversations reads the project's conversation files, and changes none.
// The host owes ConversationRead for each, and then one ReadingEnded.
type ReadConversations struct{}

func (ReadConversations) isAction() {}

// StopReading ends a ReadConversations early.
type StopReading struct{}

func (StopReading) isAction() {}

// ShowProgress says how far a ReadConversations has come.
type ShowProgress struct {
	Text string `json:"text"`
}

func (ShowProgress) isAction() {}

// ConversationRead is the next part of a file's current branch. It has no entries while the host is still looking for that.
type ConversationRead struct {
	Name    string  `json:"name"`
	Entries []Entry `json:"entries,omitempty"`
	// Inherited says that a fork shares the entries with a file that was read before.
	Inherited bool `json:"inherited,omitempty"`

	// Last ends the file. The three after it say what was wrong with it.
	Last         bool   `json:"last,omitempty"`
	DamagedLines int    `json:"damagedLines,omitempty"`
	NoHeader     bool   `json:"noHeader,omitempty"`
	Error        string `json:"error,omitempty"`

	// File counts from 1 to Files, and Share is the part of all their bytes that has been read.
	File  int     `json:"file"`
	Files int     `json:"files"`
	Share float64 `json:"share"`
}

func (ConversationRead) isEvent() {}

// ReadingEnded answers ReadConversations.
type ReadingEnded struct {
	// Folder is empty if Pi keeps no files.
	Folder    string `json:"folder"`
	Cancelled bool   `json:"cancelled,omitempty"`
	// Error says why the folder could not be listed.
	Error string `json:"error,omitempty"`
}

func (ReadingEnded) isEvent() {}
