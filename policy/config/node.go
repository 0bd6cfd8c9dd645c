package config

import "strconv"

type kind int

const (
	nullNode kind = iota
	stringNode
	literalNode // a number or a boolean
	listNode
	objectNode
)

// node is a value of a JSON or YAML file. The zero node is null.
type node struct {
	kind kind
	line int
	// text is a string's content, or a literal as it was written.
	text    string
	items   []*node
	members []member // in the file's order, duplicates included
}

type member struct {
	key   string
	line  int
	value *node
}

func (n *node) sameScalar(other *node) bool {
	return n.kind == other.kind && n.kind != listNode && n.kind != objectNode && n.text == other.text
}

// describe shows the value in a message.
func (n *node) describe() string {
	switch n.kind {
	case stringNode:
		return strconv.Quote(clip(n.text, maxQuoted))
	case literalNode:
		return clip(n.text, maxQuoted)
	case listNode:
		return "a list"
	case objectNode:
		return "an object"
	default:
		return "null"
	}
}
