// Package hidden finds the words that must not be quoted or stored, because of what
// other extensions' hooks did to a request. It says where they are, and never copies them.
//
// Every rule takes time in proportion to its texts, and hides more when in doubt.
package hidden

import (
	"slices"
	"strings"
)

// Message is all that can be quoted of a message. [Separator] stands between its texts.
type Message struct {
	// Key is the same for a stored message and for what a hook made of it, unless the hook built it anew.
	Key, Text string
}

// Mark is quoted in place of each span.
const Mark = "[hidden]"

// Separator parts a message's texts.
const Separator = "\x00"

// Verdict is what is hidden of a text.
type Verdict struct {
	// LeftOut says that the model was not sent the message at all.
	LeftOut bool `json:"leftOut,omitempty"`
	// Spans holds a start and an end for each stretch, in UTF-16 code units as Pi's strings count.
	Spans []int `json:"spans,omitempty"`
}

// Unsent compares a stored message with all the messages that hooks added to its request or changed there.
func Unsent(message Message, changed []Message) Verdict {
	var own, others []string
	for _, m := range changed {
		if m.Key == message.Key {
			own = append(own, m.Text)
		} else {
			others = append(others, m.Text)
		}
	}
	holdsIt := func(sent string) bool { return holdsWhole(sent, message.Text) }
	if slices.ContainsFunc(own, holdsIt) || slices.ContainsFunc(others, holdsIt) {
		return Verdict{}
	}

	best := locate(message.Text, strings.Join(own, Separator))
	// A hook may have moved a passage, or merged the message into another.
	if others != nil && (own == nil || best.lostRun) {
		moved := locate(message.Text, strings.Join(slices.Concat(own, others), Separator))
		if (moved.hasRun && moved.found() > best.found()) || (own == nil && moved.foundHalf()) {
			return moved.verdict()
		}
	}
	if own == nil {
		return Verdict{LeftOut: true}
	}
	return best.verdict()
}

// Unheard is for a text that Pi never sends, and that no hook can mask, such as an argument of a script's call.
// It hides each word that the model was not sent in heard.
func Unheard(text, heard string) Verdict {
	if holdsWhole(heard, text) {
		return Verdict{}
	}
	known := map[uint64]bool{}
	for _, w := range wordsOf(heard) {
		known[w.hash] = true
	}
	var hidden stretches
	for _, w := range wordsOf(text) {
		if known[w.hash] {
			hidden.end()
		} else {
			hidden.add(w.start, w.end)
		}
	}
	return Verdict{Spans: hidden.in(text)}
}
