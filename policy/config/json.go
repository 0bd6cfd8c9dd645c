package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/pretty"
)

// parseJSON reads JSON that may have comments and trailing commas.
func parseJSON(text []byte) (*node, error) {
	text = pretty.Spec(text) // blanks those out, so lines keep their numbers
	if len(bytes.TrimSpace(text)) == 0 {
		return &node{}, nil
	}
	// Unmarshal says exactly where a mistake is, which Decoder.Token does not.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, explainJSON(text, syntax)
	}
	r := jsonReader{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	r.decoder.UseNumber()
	return r.value(0)
}

// explainJSON adds the line and, for the usual slips, the cure.
func explainJSON(text []byte, syntax *json.SyntaxError) error {
	at := max(int(syntax.Offset)-1, 0)
	line := 1 + bytes.Count(text[:at], []byte("\n"))
	found, _ := utf8.DecodeRune(text[at:])
	// The library quotes only the first byte of a character.
	cause := strings.Replace(syntax.Error(), fmt.Sprintf("%q", rune(text[at])), fmt.Sprintf("%q", found), 1)
	switch {
	case strings.HasSuffix(cause, "exceeded max depth"):
		cause = tooDeep
	case found == 0:
		cause += " (save the file as UTF-8)"
	case strings.ContainsRune("'‘’“”", found):
		cause += " (JSON needs straight double quotes)"
	case at >= 2 && text[at-1] == ',' && isDigits(string(text[at-2])+string(found)):
		cause += " (write numbers without commas, such as 75000 or 0.5)"
	case at >= 1 && isDigits(string(text[at-1])) && strings.ContainsRune("kKmM%_", found):
		cause += ` (put a value such as "150k" or "40%" in quotes)`
	}
	return &syntaxError{line: line, cause: cause}
}

// jsonReader builds the tree from tokens, which unlike Unmarshal keep lines and duplicate keys.
type jsonReader struct {
	text    []byte
	decoder *json.Decoder
	line    int // of the last token
}

func (r *jsonReader) token() (json.Token, error) {
	from := r.decoder.InputOffset()
	token, err := r.decoder.Token()
	r.line += bytes.Count(r.text[from:r.decoder.InputOffset()], []byte("\n"))
	return token, err
}

func (r *jsonReader) value(depth int) (*node, error) {
	token, err := r.token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case nil:
		return &node{line: r.line}, nil
	case string:
		return &node{kind: stringNode, line: r.line, text: token}, nil
	case json.Delim:
		return r.container(token, depth+1)
	default:
		return &node{kind: literalNode, line: r.line, text: fmt.Sprint(token)}, nil
	}
}

func (r *jsonReader) container(open json.Delim, depth int) (*node, error) {
	if depth > maxDepth {
		return nil, &syntaxError{line: r.line, cause: tooDeep}
	}
	n := &node{kind: listNode, line: r.line}
	for r.decoder.More() {
		item, err := r.value(depth)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	if open == '{' {
		for i := 0; i < len(n.items); i += 2 {
			key := n.items[i]
			n.members = append(n.members, member{key: key.text, line: key.line, value: n.items[i+1]})
		}
		n.kind, n.items = objectNode, nil
	}
	_, err := r.token()
	return n, err
}
