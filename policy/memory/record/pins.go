package record

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/base/excerpt"
	"pi-compact-ahead/policy/protocol"
	"pi-compact-ahead/policy/protocol/stored"
)

// PinOutcome is what came of a wish to pin a text.
type PinOutcome int

// The outcomes.
const (
	Pinned PinOutcome = iota
	AlreadyPinned
	PinTooLong
	PinsTooLong
)

// PinResult is an outcome with its figure: the pin's number, or the characters that are over a limit.
type PinResult struct {
	Outcome       PinOutcome
	Number, Chars int
}

// Pin adds a pin, if it is new and within the limits. While there is a record, the model is told at once.
func (k *Keeper) Pin(text string, hasRecord bool) PinResult {
	pins := append(slices.Clone(k.branch.Pins), text)
	length, total := utf8.RuneCountInString(text), utf8.RuneCountInString(strings.Join(pins, ""))
	switch existing := slices.Index(k.branch.Pins, text); {
	case existing >= 0:
		return PinResult{Outcome: AlreadyPinned, Number: existing + 1}
	case length > MaxPinChars:
		return PinResult{Outcome: PinTooLong, Chars: length}
	case total > MaxPinsChars:
		return PinResult{Outcome: PinsTooLong, Chars: total}
	}
	k.replacePins(pins, hasRecord)
	return PinResult{Outcome: Pinned, Number: len(pins)}
}

// Unpin removes a pin by its number, counted from 1, and returns its text.
func (k *Keeper) Unpin(number int, hasRecord bool) (text string, found bool) {
	pins := k.branch.Pins
	if number < 1 || number > len(pins) {
		return "", false
	}
	k.replacePins(slices.Delete(slices.Clone(pins), number-1, number), hasRecord)
	return pins[number-1], true
}

// Arrived keeps in force the pins of the branch that the user has left. It says whether this one had others.
func (k *Keeper) Arrived(event protocol.Arrived, hasRecord bool) (replaced bool) {
	pins := []string{}
	if event.Pins != nil {
		left, err := stored.Decode(event.Pins)
		if err != nil || left.Pins == nil {
			return false
		}
		pins = *left.Pins
	}
	if slices.Equal(pins, k.branch.Pins) {
		return false
	}
	k.replacePins(pins, hasRecord)
	return true
}

func (k *Keeper) replacePins(pins []string, hasRecord bool) {
	k.out.Store(stored.Entry{Pins: &pins})
	if !hasRecord {
		return
	}
	for _, pin := range k.branch.Pins {
		if !slices.Contains(pins, pin) {
			// The pin is quoted whole, since a hook would not know half of a text that it masks.
			k.tell("The user has removed this pin. It is no longer in force:", pin)
		}
	}
	for _, pin := range pins {
		if !slices.Contains(k.branch.Pins, pin) {
			k.tell("The user has pinned this. It is in force from now on. Do not reply to it, and go on with any work in hand:", pin)
		}
	}
}

// tell adds a message at the end of the context, since a change to the record would void the prompt cache.
// It has the record's frame, which a summary is told not to copy.
func (k *Keeper) tell(heading, quotation string) {
	k.out.Add(protocol.Tell{Text: strings.TrimSpace(excerpt.Marked(func(mark string) string {
		p := &page{mark: mark}
		p.say(heading)
		p.quote(excerpt.Valid(quotation))
		return p.String()
	}))})
}
