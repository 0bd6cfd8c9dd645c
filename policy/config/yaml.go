package config

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"go.yaml.in/yaml/v4/plugin/tabindent"
)

// valueBytes is what a value counts for besides its text, so that empty ones use up the aliases' budget too.
const valueBytes = 16

// parseYAML reads one YAML document, with its aliases and merge keys expanded.
func parseYAML(text []byte) (*node, error) {
	limits := loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > maxDepth {
			return errors.New(tooDeep)
		}
		return nil
	}))
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(limits, tabindent.New()))
	if err != nil {
		return nil, err
	}
	root, expander := &node{}, yamlExpander{budget: MaxFileBytes}
	for {
		var document yaml.Node
		if err := loader.Load(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, explainYAML(err)
		}
		switch content, err := expander.value(document.Content[0], 0); {
		case err != nil:
			return nil, err
		case root.kind == nullNode:
			root = content
		case content.kind != nullNode:
			return nil, &syntaxError{line: document.Line, cause: "a second YAML document begins, but only one is allowed"}
		}
	}
}

func explainYAML(err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	cause := failure.Message
	if strings.Contains(failure.ContextMsg, "alias") || strings.HasPrefix(cause, "unknown anchor") {
		cause += " (put a pattern that begins with * in quotes)"
	}
	return &syntaxError{line: failure.Mark.Line, cause: cause}
}

// yamlExpander builds the tree from the library's nodes, which unlike decoded values keep lines and duplicate keys.
type yamlExpander struct {
	// budget is how many more bytes aliases may add.
	budget int
	// alias is the outermost alias being expanded, if any.
	alias *yaml.Node
}

func (e *yamlExpander) value(from *yaml.Node, depth int) (*node, error) {
	if e.alias != nil {
		if e.budget -= valueBytes + len(from.Value); e.budget < 0 {
			return nil, &syntaxError{line: e.alias.Line, cause: "aliases expand beyond the limit of 1 MB"}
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
	case depth == maxDepth && e.alias != nil:
		return nil, &syntaxError{line: e.alias.Line, cause: "once aliases are expanded, " + tooDeep}
	case depth == maxDepth:
		return nil, &syntaxError{line: from.Line, cause: tooDeep}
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
	return yamlMapping(from, content), nil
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

func isStrayDigits(key, value *node) bool { return value.kind == nullNode && isDigits(key.text) }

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
