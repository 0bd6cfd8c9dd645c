package config

import (
	"cmp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// valueBytes is what a value counts for besides its text, so that empty ones use up the aliases' budget too.
const valueBytes = 16

// yamlExpander builds the tree from the library's nodes, which unlike decoded values keep lines and duplicate keys.
type yamlExpander struct {
	// budget is how many more bytes aliases and merge keys may add.
	budget int
	// alias is the outermost alias being expanded, if any.
	alias *yaml.Node
}

func (e *yamlExpander) value(from *yaml.Node, depth int) (*node, error) {
	if e.alias != nil {
		if err := e.spend(valueBytes+len(from.Value), e.alias.Line); err != nil {
			return nil, err
		}
	}
	switch {
	case from.Kind == yaml.AliasNode:
		if e.alias == nil {
			e.alias = from
			defer func() { e.alias = nil }()
		}
		return e.value(from.Alias, depth)
	case from.Kind == yaml.ScalarNode:
		return yamlScalar(from), nil
	case depth == maxDepth:
		return nil, tooDeep(cmp.Or(e.alias, from).Line)
	}

	content := make([]*node, len(from.Content))
	for i, child := range from.Content {
		var err error
		if content[i], err = e.value(child, depth+1); err != nil {
			return nil, err
		}
	}
	if from.Kind == yaml.SequenceNode {
		return &node{kind: listNode, line: from.Line, items: content}, nil
	}
	mapping := yamlMapping(from, content)
	inherited := max(len(mapping.members)-len(content)/2, 0)
	return mapping, e.spend(inherited*valueBytes, from.Line)
}

func (e *yamlExpander) spend(size, line int) error {
	if e.budget -= size; e.budget < 0 {
		return &syntaxError{line: line, cause: "aliases and merge keys expand beyond the limit of 1 MB"}
	}
	return nil
}

func yamlScalar(from *yaml.Node) *node {
	switch from.ShortTag() {
	case "!!null":
		return &node{line: from.Line}
	case "!!int", "!!float", "!!bool":
		return &node{kind: literalNode, line: from.Line, text: from.Value}
	default:
		return &node{kind: stringNode, line: from.Line, text: from.Value}
	}
}

// yamlMapping pairs up content, the expanded keys and values of from.
func yamlMapping(from *yaml.Node, content []*node) *node {
	n := &node{kind: objectNode, line: from.Line}
	var merged []*node
	for i := 0; i < len(content); {
		key, value := content[i], content[i+1]
		isMerge := from.Content[i].ShortTag() == "!!merge"
		i += 2

		// YAML reads { pass1: 75,000 } as 75 and a key 000. Put the number together again.
		var groups []string
		for ; from.Style&yaml.FlowStyle != 0 && value.kind == literalNode && i < len(content) && isStrayDigits(content[i], content[i+1]); i += 2 {
			groups = append(groups, content[i].text)
		}
		if groups != nil {
			value.text += "," + strings.Join(groups, ",")
		}

		switch {
		case isMerge && value.kind == listNode:
			merged = append(merged, value.items...)
		case isMerge && value.kind == objectNode:
			merged = append(merged, value)
		default:
			n.members = append(n.members, member{key: key.text, line: key.line, value: value})
		}
	}
	if merged != nil {
		n.inherit(merged)
	}
	return n
}

func isStrayDigits(key, value *node) bool { return value.kind == nullNode && startsWithDigit(key.text) }

// inherit adds the members of each parent in turn, unless their key is taken.
func (n *node) inherit(parents []*node) {
	takenBy := map[string]*node{}
	for _, m := range n.members {
		takenBy[m.key] = n
	}
	for _, parent := range parents {
		for _, m := range parent.members {
			// A parent's own duplicates come along, to be reported like any other.
			if owner, taken := takenBy[m.key]; !taken || owner == parent {
				takenBy[m.key] = parent
				n.members = append(n.members, m)
			}
		}
	}
}
