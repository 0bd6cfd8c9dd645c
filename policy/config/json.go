package config

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"pi-compact-ahead/policy/protocol"
)

// parseJSON reads JSON as people type it. A bare value such as 75,000 or openai/* reaches its setting whole, which
// accepts or rejects it alone. The libraries for loose JSON refuse those, or cut them short in silence.
func parseJSON(text string) (*yaml.Node, *protocol.Refusal) {
	return (&jsonParser{rest: text, line: 1}).whole()
}

// parsePatterns reads a list in which a bracket begins a pattern, as in [{opus,sonnet}*], and never a list or an object.
func parsePatterns(text string) (list *yaml.Node, ok bool) {
	list, refusal := (&jsonParser{rest: text, line: 1, flat: true}).whole()
	return list, refusal == nil && list.Kind == yaml.SequenceNode
}

func (p *jsonParser) whole() (*yaml.Node, *protocol.Refusal) {
	root := null()
	if p.skip("") != 0 {
		root = p.value(0, inList)
	}
	if p.skip("") != 0 || p.err == nil && root.Kind == yaml.ScalarNode && strings.Contains(root.Value, ":") {
		p.fail("all settings must be inside one pair of braces")
	}
	return root, p.err
}

// jsonParser keeps its first error, and from then on sees the end of the text.
type jsonParser struct {
	rest         string
	line, values int
	flat         bool
	// hidden is the line of a comment that follows a bare value and holds a closing bracket.
	hidden int
	err    *protocol.Refusal
}

// role says what may end a bare word.
type role int

const (
	asKey role = iota
	afterColon
	inList
)

func (p *jsonParser) fail(format string, args ...any) {
	p.rest, p.err = "", cmp.Or(p.err, refuse(p.line, format, args...))
}

func (p *jsonParser) take(size int) string {
	taken := p.rest[:size]
	if p.rest = p.rest[size:]; p.rest != "" { // The end of the text is on the last line that holds something.
		p.line += strings.Count(taken, "\n")
	}
	return taken
}

// skip passes spaces, comments and the characters in also. It returns the next byte, or 0 at the end.
func (p *jsonParser) skip(also string) byte {
	for {
		trimmed := strings.TrimLeftFunc(p.rest, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(also, r) })
		switch p.take(len(p.rest) - len(trimmed)); {
		case p.rest == "":
			return 0
		case !startsComment(p.rest):
			return p.rest[0]
		case !strings.HasPrefix(p.rest, "/*"):
			comment, _, _ := strings.Cut(p.rest, "\n")
			p.take(len(comment))
		case strings.Contains(p.rest[2:], "*/"):
			p.take(strings.Index(p.rest[2:], "*/") + len("/**/"))
		default:
			p.fail("a comment has no closing */")
		}
	}
}

func (p *jsonParser) value(depth int, as role) *yaml.Node {
	if p.values++; p.values > maxValues {
		p.fail(tooMany, maxValues)
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Line: p.line}
	nests := as != asKey && (depth == 0 || !p.flat)
	switch first, size := utf8.DecodeRuneInString(p.rest); {
	case first == '{' && nests:
		n.Kind, n.Content = yaml.MappingNode, p.content(depth, '}')
	case first == '[' && nests:
		n.Kind, n.Content = yaml.SequenceNode, p.content(depth, ']')
	case closingQuotes[first] != "":
		p.take(size)
		n.Value, n.Style = p.quoted(closingQuotes[first]), yaml.DoubleQuotedStyle
	default:
		if n.Value = p.take(len(bareWord(p.rest, as))); n.Value == "null" {
			n.Tag = "!!null"
		} else if json.Valid([]byte(n.Value)) {
			n.Tag = "!!float" // It may be a boolean, which is read and shown alike.
		}
		if next := strings.TrimLeft(p.rest, " \t"); startsComment(next) {
			n.LineComment = next[:1]
			if end := strings.IndexAny(next, "}]\n"); end >= 0 && next[end] != '\n' {
				p.hidden = p.line
			}
		}
	}
	return n
}

// content reads a list's entries, or an object's keys and values in turn. A space will do for a comma.
func (p *jsonParser) content(depth int, closer byte) (content []*yaml.Node) {
	if p.take(1); depth == maxDepth {
		p.fail(tooDeep, maxDepth)
	}
	for {
		switch next := p.skip(","); {
		case next == closer:
			p.take(1)
			return content
		case next == 0 && p.hidden > 0:
			p.line = p.hidden
			p.fail("a # or // begins a comment, which hides a closing %c (put the text in quotes)", closer)
			return nil
		case next == 0, next == '}', next == ']', next == ':' && closer == ']':
			p.fail("a closing %c is missing", closer)
			return nil
		case next == ':':
			p.fail("a key or a value is missing before a colon")
		case closer == ']':
			content = append(content, p.value(depth+1, inList))
		default:
			key := p.value(depth+1, asKey)
			if p.skip("") != ':' {
				p.line = key.Line
				p.fail("a key must be followed by a colon (put a list in [ ], and text with commas or braces in quotes)")
				return nil
			}
			p.take(1)
			p.skip("")
			content = append(content, key, p.value(depth+1, afterColon))
		}
		next, _ := utf8.DecodeRuneInString(p.rest)
		if p.rest != "" && !unicode.IsSpace(next) && !strings.ContainsRune(",:]}", next) && !startsComment(p.rest) {
			p.fail("a comma is missing, or a value with quotes or brackets in it is not in quotes itself")
		}
	}
}

// closingQuotes lists what may end a string, for each quote that may begin one.
var closingQuotes = map[rune]string{'"': `"`, '“': `“”"`, '”': `“”"`, '„': `“”"`, '\'': "'‘’", '‘': "'‘’", '’': "'‘’"}

// quoted reads the rest of a string. One that is not valid JSON, such as a Windows path, is taken as it stands.
func (p *jsonParser) quoted(closers string) string {
	escaped := false
	for i, r := range p.rest {
		if r == '\n' {
			break
		}
		if !escaped && strings.ContainsRune(closers, r) {
			text := p.take(i + utf8.RuneLen(r))[:i]
			_ = json.Unmarshal([]byte(`"`+text+`"`), &text)
			return text
		}
		escaped = !escaped && r == '\\'
	}
	p.fail("a string has no closing quote")
	return ""
}

func startsComment(text string) bool {
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "#")
}

// bareWord returns the unquoted key or value that starts text.
func bareWord(text string, as role) string {
	open, slashed := 0, false // open counts the word's own brackets, as in claude-{opus,sonnet}-4-[6-9].
	for i, r := range text {
		after, stop := text[i+utf8.RuneLen(r):], r == '"' || r == '\n'
		switch {
		case r == '[' || r == '{':
			open++
			stop = as == asKey || i > 0 && text[i-1] == ' '
		case r == ']' || r == '}':
			open--
			stop = open < 0
		case r == ':':
			stop = as == asKey // A value may hold one, as in ollama/qwen3:8b.
		case r == ',':
			stop = open == 0 && (as != afterColon || !startsWithDigit(strings.TrimPrefix(after, " "))) // No key starts with a digit.
		case unicode.IsSpace(r):
			stop = stop || startsComment(after) || as != asKey && startsKey(after)
		case r == '/' && !slashed:
			// A comment may touch true or 1, but openai/* is a pattern.
			stop, slashed = startsComment(text[i:]) && json.Valid([]byte(text[:i])), true
		}
		if stop {
			text = text[:i]
			break
		}
	}
	return strings.TrimRightFunc(text, unicode.IsSpace)
}

// startsKey says that text begins with a word, a colon and a space.
func startsKey(text string) bool {
	end := strings.IndexFunc(text, unicode.IsSpace)
	return end > 1 && text[end-1] == ':'
}
