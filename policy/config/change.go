package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// change is a key that a command names, and the value that it was given, if any.
type change struct {
	key
	// values holds what the value sets. That is two keys for a lone compactAt.
	values layer
}

// settableKey finds a key by any of its names, in any case.
func settableKey(name string) (key, error) {
	var names []string
	for _, k := range keys {
		if k.in&inFile != 0 && strings.EqualFold(k.name, name) {
			if k, _ = keyIn(inFile, k.name); k.settable() {
				return k, nil
			} else if k.entries != 0 {
				return key{}, fmt.Errorf("%s is a list of objects, so edit it by hand in %s", k.name, ownFileName)
			}
		}
		if k.settable() {
			names = append(names, k.name)
		}
	}
	return key{}, fmt.Errorf("there is no setting %q.%s The settings are %s", clip(name, maxQuoted), suggest(name, names), join(names, "and"))
}

// readChange checks a typed value by the rules for a file. What a file would only be warned of is refused too.
func readChange(k key, text string) (change, error) {
	if text == "" {
		return change{}, fmt.Errorf("%s needs a value: %s", k.name, k.allowed)
	}
	if len(text) > maxTypedBytes {
		return change{}, fmt.Errorf("the value has %d bytes, over the limit of %d", len(text), maxTypedBytes)
	}
	c, typed := change{key: k}, &source{typed: true}
	c.values.readKey(k, field{Node: k.typedValue(text), source: typed, path: k.name}, inFile)
	if len(typed.problems) > 0 {
		return change{}, errors.New(strings.TrimSuffix(typed.problems[0], "."))
	}
	return c, nil
}

// typedValue takes text as it stands, unless all of it is in quotes. A list needs no brackets.
func (k key) typedValue(text string) *yaml.Node {
	parsed, err := parseJSON(text)
	if _, isList := k.valueIn(new(defaults())).([]string); isList {
		if err != nil || parsed.Kind != yaml.SequenceNode {
			parsed, err = parseJSON("[" + text + "]")
		}
		if err != nil {
			return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!float", Value: text} // No list accepts this.
		}
		return parsed
	}
	if runes := []rune(text); err == nil && parsed.Style == yaml.DoubleQuotedStyle &&
		strings.ContainsRune(closingQuotes[runes[0]], runes[len(runes)-1]) {
		return parsed
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

// write puts the value into a file. If another file caps the threshold, capped says so.
func (c change) write(root object, capped bool) {
	parent, name, nested := strings.Cut(c.name, ".")
	_, isObject := root.get(parent).(*hujson.Object)
	switch {
	case nested:
		section(root, parent, capped).put(encode(c.values[c.name].value), name)
	case c.alone == nil:
		root.put(encode(c.values[c.name].value), c.spellings()...)
	case isObject: // It may hold minTokens.
		spellOut(section(root, parent, capped), c.values, capped)
	case c.values[tokensKey].value == maxTokens:
		root.put(hujson.String(show(c.values[percentKey].value)+"%"), c.name)
	default:
		root.put(encode(c.values[tokensKey].value), c.name)
	}
}

// erase takes the key out of a file, and says whether it was there.
func (c change) erase(root object) bool {
	parent, name, nested := strings.Cut(c.name, ".")
	names := []string{name}
	if !nested {
		names = []string{"percent", "tokens"}
	}
	members, isObject := root.get(parent).(*hujson.Object)
	switch lone, _ := root.get(parent).(hujson.Literal); {
	case !nested && (c.alone == nil || !isObject):
		return root.remove(c.spellings()...)
	case !isObject:
		half, err := percentOrTokens(field{Node: &yaml.Node{Value: lone.String()}})
		return err == nil && half == c.name && root.remove(parent)
	}
	inner := object{members}
	removed := inner.remove(names...)
	if len(inner.Members) == 0 {
		root.remove(parent)
	}
	return removed
}

// section returns the object under a name. It makes one if need be, which then says what a lone value said.
func section(root object, name string, capped bool) object {
	old := root.get(name)
	if inner, ok := old.(*hujson.Object); ok {
		return object{inner}
	}
	inner := object{&hujson.Object{AfterExtra: hujson.Extra(" ")}}
	if lone, ok := old.(hujson.Literal); ok && mustKey(name).alone != nil {
		if was, err := readChange(mustKey(name), lone.String()); err == nil {
			spellOut(inner, was.values, capped)
		}
	}
	root.put(inner.Object, name)
	return inner
}

// spellOut writes a lone compactAt as the members of an object.
func spellOut(compactAt object, values layer, capped bool) {
	compactAt.put(encode(values[percentKey].value), "percent")
	if tokens := values[tokensKey].value; tokens != maxTokens || capped {
		compactAt.put(encode(tokens), "tokens")
	} else {
		compactAt.remove("tokens")
	}
}

// spellings lists the key's names at the top level of a file.
func (k key) spellings() []string {
	names := []string{k.name}
	for _, other := range keys {
		if other.sameAs == k.name {
			names = append(names, other.name)
		}
	}
	return names
}

func encode(value any) hujson.ValueTrimmed {
	switch v := value.(type) {
	case bool, int, *int, float64:
		return hujson.Literal(show(v))
	case []string:
		list := &hujson.Array{}
		for i, entry := range v {
			list.Elements = append(list.Elements, hujson.Value{BeforeExtra: slices.Repeat(hujson.Extra(" "), min(i, 1)), Value: hujson.String(entry)})
		}
		return list
	default:
		return hujson.String(show(v))
	}
}

// show spells a value as it is typed. It is empty for one that is unset.
func show(value any) string {
	switch v := value.(type) {
	case *int:
		if v == nil {
			return ""
		}
		return fmt.Sprint(*v)
	case []string:
		return cmp.Or(strings.Join(v, ", "), "[]")
	case reference:
		if v.ID == "" {
			return ""
		}
		return strings.TrimSuffix(v.Provider+"/"+v.ID+":"+v.level, ":")
	default:
		return fmt.Sprint(v)
	}
}
