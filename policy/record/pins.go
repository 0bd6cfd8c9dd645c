package record

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pi-compact-ahead/policy/stored"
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

// Pin adds a pin, if it is new and within the limits.
func (k *Keeper) Pin(text string) PinResult {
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
	k.out.Store(stored.Entry{Pins: &pins})
	return PinResult{Outcome: Pinned, Number: len(pins)}
}

// Unpin removes a pin by its number, counted from 1, and returns its text.
func (k *Keeper) Unpin(number int) (text string, found bool) {
	pins := k.branch.Pins
	if number < 1 || number > len(pins) {
		return "", false
	}
	k.out.Store(stored.Entry{Pins: new(slices.Delete(slices.Clone(pins), number-1, number))})
	return pins[number-1], true
}
