package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// field is a value, never an alias, together with where it stands, so that it can report its own mistakes.
type field struct {
	*yaml.Node
	source *source
	path   string // such as overrides[0].tokens; empty for the whole file
}

// member is a key of an object, and its value.
type member struct {
	name  string
	key   *yaml.Node
	value field
}

func null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"} }

func resolve(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

func isLiteral(n *yaml.Node) bool { return n.Tag == "!!int" || n.Tag == "!!float" || n.Tag == "!!bool" }

func isText(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && !isNull(n) && !isLiteral(n) }

func sameScalar(a, b *yaml.Node) bool {
	return a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode && (a.Value == b.Value || isNull(a) && isNull(b))
}

// word is a scalar without the case and the padding that make no difference to it.
func (f field) word() string { return strings.ToLower(strings.TrimSpace(f.Value)) }

// members lists an object's members, duplicates included, and then those that its merge keys add. Null has none.
func (f field) members(allowed string) (members []member) {
	if !f.accepts(allowedIf(f.Kind == yaml.MappingNode || isNull(f.Node)), allowed) {
		return nil
	}
	takenBy, objects := map[string]int{}, []*yaml.Node{f.Node}
	for turn := 1; len(objects) > 0; turn++ {
		object := objects[len(objects)-1]
		var parents []*yaml.Node
		for rest := object.Content; object.Kind == yaml.MappingNode && len(rest) > 0; {
			key, value := rest[0], resolve(rest[1])
			if rest = rest[2:]; object.Style&yaml.FlowStyle != 0 {
				value, rest = rejoinDigits(value, rest)
			}
			switch name := resolve(key).Value; {
			case key.Tag == "!!merge" && value.Kind == yaml.MappingNode:
				parents = append(parents, value)
			case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
				for _, parent := range value.Content {
					parents = append(parents, resolve(parent))
				}
			case takenBy[name] == 0 || takenBy[name] == turn:
				takenBy[name] = turn
				members = append(members, member{name, key, field{value, f.source, strings.TrimPrefix(f.path+"."+name, ".")}})
			}
		}
		slices.Reverse(parents)
		objects = append(objects[:len(objects)-1], parents...)
	}
	return members
}

// rejoinDigits mends { pass1: 75,000 }, which YAML reads as 75 and a key 000. The keys and values after it are rest.
func rejoinDigits(value *yaml.Node, rest []*yaml.Node) (*yaml.Node, []*yaml.Node) {
	groups := []string{value.Value}
	for ; isLiteral(value) && len(rest) > 0 && startsWithDigit(rest[0].Value) && isNull(rest[1]); rest = rest[2:] {
		groups = append(groups, rest[0].Value)
	}
	joined := *value
	joined.Value = strings.Join(groups, ",")
	return &joined, rest
}

// section picks one key from an object that other packages share. If the key is absent, it is null and has no path.
func (f field) section(name string) field {
	for _, m := range latest(slices.DeleteFunc(f.members("an object"), func(m member) bool { return m.name != name })) {
		return m.value
	}
	return field{Node: null(), source: f.source}
}

// list returns the entries of a list, or a list of one if the value is a lone entry.
func (f field) list(lone bool) (entries []field, err error) {
	if lone {
		return []field{f}, nil
	}
	if f.Kind != yaml.SequenceNode {
		return nil, errNotAllowed
	}
	if len(f.Content) > maxListEntries {
		return nil, fmt.Errorf("within the limit of %d entries", maxListEntries)
	}
	for i, item := range f.Content {
		entries = append(entries, field{resolve(item), f.source, fmt.Sprintf("%s[%d]", f.path, i)})
	}
	return entries, nil
}

// accepts says that reading the value gave no error, or else reports what the value must be.
func (f field) accepts(err error, allowed string) bool {
	if strings.ContainsRune(f.Value, notText) {
		err = errors.New("valid text")
	}
	if err == nil {
		return true
	}
	if !errors.Is(err, errNotAllowed) {
		allowed = err.Error()
	}
	is := "is " + f.describe() + ", but "
	if f.source.shared() {
		is = ""
	}
	f.report(is + "must be " + allowed + ". It is ignored.")
	return false
}

func (f field) describe() string {
	switch {
	case f.Kind == yaml.SequenceNode:
		return "a list"
	case f.Kind == yaml.MappingNode:
		return "an object"
	case isText(f.Node):
		return strconv.Quote(clip(f.Value, maxQuoted))
	default:
		return clip(f.Value, maxQuoted)
	}
}

func (f field) report(text string) {
	f.source.report(f.Line, "%s %s", cmp.Or(f.path, "the file"), text)
}

func (f field) reportUnknown(m member, names []string) {
	which, hint := strconv.Quote(clip(m.value.path, maxQuoted)), ""
	// An alias or a stray comma can make a key of a value.
	if f.source.shared() && (m.key.Alias != nil || isNull(m.value.Node)) {
		which = "in " + f.path
	}
	if !f.source.full() {
		hint = suggest(m.name, names)
	}
	f.source.report(m.key.Line, "unknown key %s is ignored.%s The keys are %s.", which, hint, join(names, "and"))
}
