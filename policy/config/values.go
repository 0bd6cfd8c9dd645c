package config

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A parser reads one kind of value. When it cannot, it says what the value must be.
type parser[T any] func(*node) (value T, must string)

// maxNameLength bounds model references and patterns, in characters.
const maxNameLength = 200

var thinkingLevels = []string{"off", "minimal", "low", "medium", "high", "xhigh", "max"}

// word is a scalar without the case and the padding that make no difference to it.
func (n *node) word() string { return strings.ToLower(strings.TrimSpace(n.text)) }

func boolean(n *node) (bool, string) {
	switch n.word() {
	case "true", "yes", "on":
		return true, ""
	case "false", "no", "off":
		return false, ""
	default:
		return false, "true or false"
	}
}

func oneOf[T ~string](choices ...T) parser[T] {
	return func(n *node) (T, string) {
		if word := T(n.word()); slices.Contains(choices, word) {
			return word, ""
		}
		return "", join(choices, "or")
	}
}

// reference is a model as written: provider/id, and perhaps :level.
type reference struct{ provider, id, level string }

func modelReference(n *node) (reference, string) {
	var ref reference
	name := strings.TrimSpace(n.text)
	// Other colons belong to the id, as in ollama/qwen3:8b.
	if i := strings.LastIndexByte(name, ':'); i >= 0 {
		if level := strings.ToLower(name[i+1:]); slices.Contains(thinkingLevels, level) {
			name, ref.level = name[:i], level
		}
	}
	provider, id, _ := strings.Cut(name, "/")
	ref.provider, ref.id = strings.TrimSpace(provider), strings.TrimSpace(id)
	if ref.provider == "" || ref.id == "" || strings.ContainsFunc(name, unprintable) {
		return reference{}, `"provider/id" or "provider/id:level"`
	}
	return ref, withinNameLimit(name)
}

// withinNameLimit says what a name must be, if it is too long.
func withinNameLimit(name string) (must string) {
	if utf8.RuneCountInString(name) > maxNameLength {
		return "within the limit of 200 characters"
	}
	return ""
}
