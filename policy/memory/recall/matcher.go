package recall

import (
	"unicode"
	"unicode/utf8"
)

// matcher finds all of a query's terms in one pass: an Aho-Corasick automaton
// over classes of characters. All cases of a letter share a class, so the text
// is never folded, and a character costs two lookups however many terms there
// are. That matters in wasm, where bytes.Index has no vector instructions.
type matcher struct {
	// basic and astral give the class of the characters below and above U+FFFF.
	basic   [1 << 16]uint16
	astral  map[rune]uint16
	classes int

	// steps has a row for each state and a column for each class.
	steps []state
	// ending holds the terms that end at each state.
	ending []termSet
}

// state is the index of a row's first cell, plus termEnds if a term ends there.
type state uint32

const termEnds state = 1 << 31

// The classes that every matcher has.
const (
	_ = iota // any character that is not in the query
	spaceClass
	fixedClasses
)

func newMatcher(terms []string) *matcher {
	m := &matcher{classes: fixedClasses}
	for _, r := range " \t\n\v\f\r\u00A0\u2028\u2029\u202F\u3000" {
		m.basic[r] = spaceClass
	}
	for _, term := range terms {
		for _, r := range term {
			m.classify(r)
		}
	}
	m.link(m.buildTrie(terms))
	return m
}

func (m *matcher) class(r rune) uint16 {
	if int(r) < len(m.basic) {
		return m.basic[r]
	}
	return m.astral[r]
}

// classify gives r and its other cases a class, unless they have one.
func (m *matcher) classify(r rune) {
	if m.class(r) != 0 {
		return
	}
	cases := []rune{r}
	for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
		cases = append(cases, other)
	}
	// Unicode's folding leaves out the Turkish pairs.
	if unicode.ToLower(unicode.ToUpper(r)) == 'i' {
		cases = []rune("iIıİ")
	}
	class := uint16(m.classes)
	m.classes++
	for _, c := range cases {
		if int(c) < len(m.basic) {
			m.basic[c] = class
			continue
		}
		if m.astral == nil {
			m.astral = map[rune]uint16{}
		}
		m.astral[c] = class
	}
}

// buildTrie returns each state's children by class. The root is state 0.
func (m *matcher) buildTrie(terms []string) []map[int]int {
	trie := []map[int]int{{}}
	m.ending = []termSet{0}
	for i, term := range terms {
		node := 0
		for _, r := range term {
			class := int(m.class(r))
			if trie[node][class] == 0 {
				trie[node][class] = len(trie)
				trie, m.ending = append(trie, map[int]int{}), append(m.ending, 0)
			}
			node = trie[node][class]
		}
		m.ending[node] |= 1 << i
	}
	return trie
}

// link fills in the steps breadth first. Where the trie has none, a state
// steps as its fallback does: the state of its longest proper suffix.
func (m *matcher) link(trie []map[int]int) {
	type visit struct {
		node, fallback int
		afterSpace     bool
	}
	m.steps = make([]state, len(trie)*m.classes)
	row := func(node int) []state { return m.steps[node*m.classes:][:m.classes] }
	for queue := []visit{{}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		steps := row(v.node)
		copy(steps, row(v.fallback))
		for class, child := range trie[v.node] {
			fallback := m.node(steps[class])
			m.ending[child] |= m.ending[fallback]
			steps[class] = m.state(child)
			queue = append(queue, visit{node: child, fallback: fallback, afterSpace: class == spaceClass})
		}
		// A run of white space counts as one, so a phrase matches across wrapped lines.
		if v.afterSpace {
			steps[spaceClass] = m.state(v.node)
		}
	}
}

func (m *matcher) node(s state) int { return int(s&^termEnds) / m.classes }

func (m *matcher) state(node int) state {
	s := state(node * m.classes)
	if m.ending[node] != 0 {
		s |= termEnds
	}
	return s
}

// advance reads the characters that start in text[at:limit], and stops early
// after one that ends any terms.
func (m *matcher) advance(s state, text []byte, at, limit int) (next state, end int, ended termSet) {
	steps, basic := m.steps, &m.basic
	for at < limit {
		var class uint16
		if b := text[at]; b < utf8.RuneSelf {
			class = basic[b]
			at++
		} else {
			r, size := utf8.DecodeRune(text[at:])
			class = m.class(r)
			at += size
		}
		if s = steps[s+state(class)]; s >= termEnds {
			return s &^ termEnds, at, m.ending[m.node(s)]
		}
	}
	return s, at, 0
}
