package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Keys lists the settings that commands can change.
func Keys() (settable []Key) {
	for _, k := range keys {
		if k.Help != "" {
			settable = append(settable, k.Key)
		}
	}
	return settable
}

// FindKey finds one of [Keys] by any of its names, in any case.
func FindKey(name string) (Key, error) {
	if strings.EqualFold(name, "overrides") {
		return Key{}, errors.New("overrides is a list of objects, so edit it by hand in " + ownFileName)
	}
	var names []string
	for _, k := range Keys() {
		if slices.ContainsFunc(k.Spellings(), func(spelling string) bool { return strings.EqualFold(spelling, name) }) {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return Key{}, fmt.Errorf("there is no setting %q.%s The settings are %s", clip(name, maxQuoted), suggest(name, names), join(names, "and"))
}

// Spellings lists the key's names at the top level of a file.
func (k Key) Spellings() []string {
	names := []string{k.Name}
	for _, other := range keys {
		if other.sameAs == k.Name {
			names = append(names, other.Name)
		}
	}
	return names
}

// Value is what was typed for a key, checked and spelled plainly.
type Value struct {
	// Text is for reading, and JSON for a file: a bool, a number, a string or a []string.
	Text string
	JSON any
	// Percent and Tokens are the halves that a lone compactAt stands for.
	Percent float64
	Tokens  int
	// Provider is a summarizer's.
	Provider string
}

// Read checks a typed value by the rules for a file. What a file would only be warned of is refused too.
func (k Key) Read(text string) (Value, error) {
	if text == "" {
		return Value{}, fmt.Errorf("%s needs a value: %s", k.Name, k.Allowed)
	}
	if len(text) > maxTypedBytes {
		return Value{}, fmt.Errorf("the value has %d bytes, over the limit of %d", len(text), maxTypedBytes)
	}
	values, row, typed := layer{}, mustKey(k.Name), &source{typed: true}
	values.readKey(row, field{Node: row.typedValue(text), source: typed, path: k.Name}, inFile)
	if len(typed.problems) > 0 {
		return Value{}, errors.New(strings.TrimSuffix(typed.problems[0], "."))
	}
	switch value := values[k.Name].value.(type) {
	case nil:
		v := Value{Percent: values[percentKey].value.(float64), Tokens: values[tokensKey].value.(int)}
		if v.Text, v.JSON = showThreshold(v.Percent, v.Tokens), v.Tokens; v.Tokens == NoCap {
			v.JSON = v.Text
		}
		return v, nil
	case *Summarizer:
		return Value{Text: show(value), JSON: show(value), Provider: value.Provider}, nil
	case *int:
		return Value{Text: show(value), JSON: *value}, nil
	default:
		return Value{Text: cmp.Or(show(value), `""`), JSON: value}, nil
	}
}

// typedValue takes text as it stands, unless all of it is in quotes. A list needs no brackets.
func (k key) typedValue(text string) *yaml.Node {
	if _, isList := k.valueIn(new(defaults())).([]string); isList {
		for _, spelling := range []string{text, "[" + text + "]"} {
			if list, ok := parsePatterns(spelling); ok {
				return list
			}
		}
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: text} // No list accepts this.
	}
	parsed, err := parseJSON(text)
	if runes := []rune(text); err == nil && parsed.Style == yaml.DoubleQuotedStyle &&
		strings.ContainsRune(closingQuotes[runes[0]], runes[len(runes)-1]) {
		return parsed
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
